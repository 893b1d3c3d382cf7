"""The sequences as one array, and finding an episode's windows in it."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s
from sqlmine.udfs.jit import lean

BORDER = -1  # Stands before, between and after the sequences.
NOWHERE = -1


class Text(NamedTuple):
    events: Int32s  # By place.
    offsets: Int64s  # Event e is at places[offsets[e]:offsets[e + 1]], in order.
    places: Int64s
    max_gaps: int  # In one window.


def new_text(places: Int32s, codes: Int32s, max_gaps: int) -> Text:
    """From (place, event) pairs in any order. Places that are left out are borders."""
    events = np.full(places.max() + 2, BORDER, np.int32)
    events[places] = codes
    return Text(events, *places_by_code(events, codes.max() + 1), max_gaps)


def places_by_code(codes: Int32s, size: int) -> tuple[Int64s, Int64s]:
    """The offsets and places of `Text`, for codes from -1 up to, but without, `size`."""
    keys = (codes + 1).astype(np.min_scalar_type(size))  # Narrow keys get NumPy's radix sort.
    return np.bincount(keys, minlength=size + 1).cumsum(), np.argsort(keys, kind="stable")


@lean
def match(events: Int32s, word: Int64s, index: int, place: int, direction: int, max_gaps: int) -> int:
    """With word[index] at `place`, match on to one end of the word, and give the place of that end."""
    final = len(word) - 1 if direction > 0 else 0
    while index != final:
        place += direction
        if events[place] == word[index + direction]:
            index += direction
        elif max_gaps == 0 or events[place] == BORDER:
            return NOWHERE
        else:
            max_gaps -= 1
    return place


@lean
def rarest_index(text: Text, word: Int64s) -> int:
    """The index in the word of its event with the fewest places: the quickest one to find it by."""
    best, fewest = 0, len(text.events)
    for index in range(len(word)):
        support = text.offsets[word[index] + 1] - text.offsets[word[index]]
        if support < fewest:
            best, fewest = index, support
    return best


@lean
def window_around(events: Int32s, word: Int64s, index: int, place: int, max_gaps: int) -> tuple[int, int]:
    """The tightest window with word[index] at `place`, or NOWHERE twice."""
    start = match(events, word, index, place, -1, max_gaps)
    if start == NOWHERE:
        return NOWHERE, NOWHERE
    last = match(events, word, index, place, 1, max_gaps - (place - start - index))
    return (NOWHERE, NOWHERE) if last == NOWHERE else (start, last + 1)
