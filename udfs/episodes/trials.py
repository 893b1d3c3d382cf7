"""Changes to the model. Each covers the regions that it bears on anew, and stays if the total is shorter."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop
from sqlmine.udfs.episodes.cover import Cover, add_region, allow, forbid, keep, lay, plan
from sqlmine.udfs.episodes.ledger import Ledger, appraise, set_prices, settle, spelling
from sqlmine.udfs.episodes.text import NOWHERE, Text, places_by_code, rarest_index, window_around
from sqlmine.udfs.jit import kernel, lean, stopped

PASSES = 3  # Of choosing the cover at given prices, and the prices for that cover.
TOLERANCE = 1e-3  # In bits.
BLOCK = 1 << 14  # The places in a region when the whole text is covered anew.
USED_UP = 0.75  # A candidate waits for the next round once one of its parts is down to this share.


class Model(NamedTuple):
    text: Text
    ledger: Ledger
    cover: Cover
    regions: Int64s  # Scratch: rows of (start, end).


@lean
def regions_of_candidate(model: Model, episode: int) -> int:
    """List the regions around the windows that the episode could use, and count them."""
    text, ledger, count = model.text, model.ledger, 0
    appraise(ledger, episode, text.max_gaps)
    word, max_gaps = ledger.letters[spelling(ledger, episode)], ledger.affordable_gaps[episode]
    index = rarest_index(text, word)
    for place in text.places[text.offsets[word[index]] : text.offsets[word[index] + 1]]:
        start, end = window_around(text.events, word, index, place, max_gaps)
        if start != NOWHERE:
            count = add_region(model.cover, model.regions, count, start, end)
    return count


@lean
def regions_of_episode(model: Model, episode: int, starts: Int64s) -> int:
    """List the windows at `starts` that the episode still uses, and count them."""
    count = 0
    for start in starts:
        if model.cover.windows.episode[start] == episode:
            count = add_region(model.cover, model.regions, count, start, start + 1)
    return count


@lean
def regions_of_text(model: Model) -> int:
    count, start, places = 0, 0, len(model.text.events)
    while start < places:
        count = add_region(model.cover, model.regions, count, start, min(start + BLOCK, places))
        start = model.regions[count - 1, 1]
    return count


@lean
def cover_anew(model: Model, count: int, passes: int, stop: Stop) -> float:
    """Cover the listed regions anew, and give the description length."""
    bits = math.inf
    for _ in range(passes):
        for region in range(count):
            start, end = model.regions[region, 0], model.regions[region, 1]
            if not stopped(stop):
                plan(model.text, model.ledger, model.cover, start, end)
                lay(model.ledger, model.cover, model.cover.planned, start, end)
        bits, previous = settle(model.ledger), bits
        if bits > previous - TOLERANCE:
            break
    return bits


@lean
def conclude(model: Model, count: int, accepted: bool) -> None:
    """Keep the new cover of the listed regions, or go back to the old one."""
    for region in range(count):
        start, end = model.regions[region, 0], model.regions[region, 1]
        if accepted:
            keep(model.cover, start, end)
        else:
            lay(model.ledger, model.cover, model.cover.kept, start, end)
    settle(model.ledger)


@lean
def anticipate(ledger: Ledger, episode: int, parts: Int64s, usage: float, gaps: float) -> None:
    """Price a candidate as if the guess had come true, which leaves its parts rarer and so dearer."""
    set_prices(ledger, episode, usage, gaps)
    for part in parts:
        ledger.log_usage[episode] += ledger.log_usage[part] - math.log2(max(ledger.usage[part] - usage, 1.0))


@lean
def try_adding(model: Model, episode: int, parts: Int64s, guess: Floats, stop: Stop) -> None:
    before = settle(model.ledger)
    anticipate(model.ledger, episode, parts, guess[0], guess[1])
    count = regions_of_candidate(model, episode)
    allow(model.cover, model.ledger, episode)
    conclude(model, count, cover_anew(model, count, PASSES, stop) < before - TOLERANCE)
    if model.ledger.usage[episode] == 0:
        forbid(model.cover, model.ledger, episode)


@lean
def try_removing(model: Model, episode: int, starts: Int64s, least_saving: float, stop: Stop) -> float:
    """Give the bits that the episode saves, and remove it if they are under `least_saving`."""
    before, count = settle(model.ledger), regions_of_episode(model, episode, starts)
    forbid(model.cover, model.ledger, episode)
    saving = cover_anew(model, count, 1, stop) - before
    conclude(model, count, saving < least_saving and not stopped(stop))
    if model.ledger.usage[episode] > 0:
        allow(model.cover, model.ledger, episode)
    return saving


@kernel
def restore(model: Model) -> float:
    """Put the kept windows down in a new model, and give the description length."""
    lay(model.ledger, model.cover, model.cover.kept, 0, len(model.text.events))
    for episode in range(model.ledger.alphabet, len(model.ledger.usage)):
        if model.ledger.usage[episode] > 0:
            allow(model.cover, model.ledger, episode)
    return settle(model.ledger)


@kernel
def add_candidates(model: Model, parts: Int64s, guesses: Floats, stop: Stop) -> None:
    """Try the ledger's last codes in turn. Each has a row of two codes, and one of usage and gaps."""
    usage = model.ledger.usage
    at_first = usage.copy()
    for row in range(len(parts)):
        one, other = parts[row, 0], parts[row, 1]
        is_fresh = usage[one] > USED_UP * at_first[one] and usage[other] > USED_UP * at_first[other]
        if is_fresh and not stopped(stop):
            try_adding(model, len(usage) - len(parts) + row, parts[row], guesses[row], stop)
    before, count = settle(model.ledger), regions_of_text(model)
    conclude(model, count, cover_anew(model, count, PASSES, stop) < before - TOLERANCE)


@kernel
def try_removals(
    model: Model, episodes: Int64s, offsets: Int64s, starts: Int64s, least_saving: float, stop: Stop
) -> Floats:
    savings = np.zeros(len(model.ledger.usage))
    for episode in episodes:
        if not stopped(stop):
            own_starts = starts[offsets[episode] : offsets[episode + 1]]
            savings[episode] = try_removing(model, episode, own_starts, least_saving, stop)
    return savings


def prune(model: Model, least_saving: float, stop: Stop) -> Floats:
    """Try removing each episode in use, the least used first. Give the savings, by episode."""
    usage, alphabet = model.ledger.usage, model.ledger.alphabet
    order = np.argsort(usage, kind="stable")
    episodes = order[(order >= alphabet) & (usage[order] > 0)]
    offsets, starts = places_by_code(model.cover.windows.episode, len(usage))
    return try_removals(model, episodes, offsets, starts, least_saving, stop)[alphabet:]
