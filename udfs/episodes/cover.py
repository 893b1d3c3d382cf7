"""The cover, and choosing it anew within regions: stretches whose ends no window crosses."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.episodes.ledger import SETTLEMENTS, Ledger, appraise, book, spelling
from sqlmine.udfs.episodes.text import BORDER, NOWHERE, Text, match
from sqlmine.udfs.jit import lean

NONE = -1  # No episode.


class Windows(NamedTuple):
    """By place: the window that starts there, if any."""

    episode: Int32s
    end: Int32s


class Cover(NamedTuple):
    windows: Windows
    owner: Int32s  # By place: the start of the window that holds it, or NOWHERE.
    kept: Windows  # What `windows` goes back to if a trial fails.
    planned: Windows  # Scratch of `plan`, as are the next two.
    gain_from: Floats
    next_place: Int64s  # By event.
    # The episodes that may be used, as a linked list for each first event.
    first_episode: Int64s
    next_episode: Int64s


def no_windows(places: int) -> Windows:
    return Windows(np.full(places, NONE, np.int32), np.zeros(places, np.int32))


def new_cover(ledger: Ledger, kept: Windows) -> Cover:
    """An empty cover, with windows that `lay` can put down."""
    places = len(kept.end)
    owner = np.full(places, NOWHERE, np.int32)
    by_code = (np.full(size, NONE) for size in (ledger.alphabet, ledger.alphabet, len(ledger.usage)))
    return Cover(no_windows(places), owner, kept, no_windows(places), np.zeros(places + 1), *by_code)


@lean
def allow(cover: Cover, ledger: Ledger, episode: int) -> None:
    event = ledger.letters[ledger.offsets[episode]]
    cover.next_episode[episode], cover.first_episode[event] = cover.first_episode[event], episode


@lean
def forbid(cover: Cover, ledger: Ledger, episode: int) -> None:
    """Undo `allow`."""
    links, index = cover.first_episode, ledger.letters[ledger.offsets[episode]]
    while links[index] != episode:
        links, index = cover.next_episode, links[index]
    links[index] = cover.next_episode[episode]


@lean
def may_start(word: Int64s, place: int, limit: int, next_place: Int64s) -> bool:
    """A quick test with no branches: whether the word's second and last events come before `limit`."""
    second, last = next_place[word[1]], next_place[word[-1]]
    return bool((place < second) & (second < limit - len(word) + 2) & (place < last) & (last < limit))


@lean
def consider(text: Text, ledger: Ledger, cover: Cover, episode: int, place: int, end: int) -> None:
    """Plan a window of the episode from `place`, if it ends by `end` and is the best start yet."""
    word = ledger.letters[spelling(ledger, episode)]
    last = match(text.events, word, 0, place, 1, ledger.affordable_gaps[episode])
    if NOWHERE < last < end:
        gaps = last + 1 - place - len(word)
        gain = ledger.gain[episode] - gaps * ledger.gap_bits[episode] + cover.gain_from[last + 1]
        if gain > cover.gain_from[place]:
            cover.gain_from[place] = gain
            cover.planned.episode[place], cover.planned.end[place] = episode, last + 1


@lean
def plan(text: Text, ledger: Ledger, cover: Cover, start: int, end: int) -> None:
    """Find the windows that save most in a region at the present prices (the paper's Align)."""
    cover.gain_from[end] = 0.0
    for place in range(end - 1, start - 1, -1):
        cover.gain_from[place], cover.planned.episode[place] = cover.gain_from[place + 1], NONE
        event = text.events[place]
        if event == BORDER:
            continue
        episode = cover.first_episode[event]
        while episode != NONE:
            if ledger.appraised_at[episode] != ledger.counts[SETTLEMENTS]:
                appraise(ledger, episode, text.max_gaps)
            word = ledger.letters[spelling(ledger, episode)]
            limit = min(end, place + len(word) + ledger.affordable_gaps[episode])
            if may_start(word, place, limit, cover.next_place):
                consider(text, ledger, cover, episode, place, end)
            episode = cover.next_episode[episode]
        cover.next_place[event] = place


@lean
def clear(ledger: Ledger, cover: Cover, start: int, end: int) -> None:
    windows = cover.windows
    for place in range(start, end):
        if windows.episode[place] != NONE:
            book(ledger, windows.episode[place], windows.end[place] - place, -1)
        windows.episode[place], cover.owner[place] = NONE, NOWHERE


@lean
def lay(ledger: Ledger, cover: Cover, chosen: Windows, start: int, end: int) -> None:
    """Replace a region's windows by those met on a walk through `chosen`."""
    clear(ledger, cover, start, end)
    for place in range(start, end):
        if chosen.episode[place] != NONE and cover.owner[place] == NOWHERE:
            cover.windows.episode[place], cover.windows.end[place] = chosen.episode[place], chosen.end[place]
            book(ledger, chosen.episode[place], chosen.end[place] - place, 1)
            for inside in range(place, chosen.end[place]):
                cover.owner[inside] = place


@lean
def keep(cover: Cover, start: int, end: int) -> None:
    for place in range(start, end):
        cover.kept.episode[place], cover.kept.end[place] = (
            cover.windows.episode[place],
            cover.windows.end[place],
        )


@lean
def add_region(cover: Cover, regions: Int64s, count: int, start: int, end: int) -> int:
    """Widen a stretch to a region and put it after `count` rows of (start, end). Give the new count."""
    if cover.owner[start] != NOWHERE:
        start = cover.owner[start]
    if cover.owner[end - 1] != NOWHERE:
        end = cover.windows.end[cover.owner[end - 1]]
    while count > 0 and start < regions[count - 1, 1]:
        count -= 1
        start, end = min(start, regions[count, 0]), max(end, regions[count, 1])
    regions[count, 0], regions[count, 1] = start, end
    return count + 1
