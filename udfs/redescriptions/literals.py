"""A condition packed into one integer, a literal, so that redescriptions are plain arrays.

A query is a row of literals, with 0 in unused places. Literals with the same `term` are joined by AND, and
the terms by OR. Redescriptions are an array [redescription, view, place].
The accessors serve both for one literal in a kernel and for whole arrays in NumPy.
"""

from typing import TypeVar

import numpy as np

from sqlmine.udfs.arrays import Flags, Int64s
from sqlmine.udfs.jit import lean

Packed = TypeVar("Packed", int, Int64s)

HIGH_SHIFT, LOW_SHIFT, COLUMN_SHIFT, TERM_SHIFT = 1, 17, 33, 55
CODE_MASK, COLUMN_MASK = 2**16 - 1, 2**22 - 1
NEGATED = 1


@lean
def literal_for(column: Packed, low: Packed, high: Packed) -> Packed:
    """The literal `low <= code <= high`, in term 0. Adding NEGATED turns it into its opposite."""
    return (column << COLUMN_SHIFT) | (low << LOW_SHIFT) | (high << HIGH_SHIFT)


@lean
def column_of(literal: Packed) -> Packed:
    return (literal >> COLUMN_SHIFT) & COLUMN_MASK


@lean
def low_of(literal: Packed) -> Packed:
    return (literal >> LOW_SHIFT) & CODE_MASK


@lean
def high_of(literal: Packed) -> Packed:
    return (literal >> HIGH_SHIFT) & CODE_MASK


@lean
def term_of(literal: Packed) -> Packed:
    return literal >> TERM_SHIFT


@lean
def in_term(literal: Packed, term: Packed) -> Packed:
    return (literal & ((1 << TERM_SHIFT) - 1)) | (term << TERM_SHIFT)


def is_complete(redescriptions: Int64s) -> Flags:
    return np.asarray(np.all(np.any(redescriptions, axis=-1), axis=-1))


@lean
def length_of(query: Int64s) -> int:
    length = 0
    for place in range(len(query)):
        length += query[place] != 0
    return length


@lean
def opens_term(query: Int64s, place: int) -> bool:
    """Whether this place holds the first literal of its term."""
    for earlier in range(place):
        if query[earlier] and term_of(query[earlier]) == term_of(query[place]):
            return False
    return bool(query[place] != 0)


@lean
def unused_term(query: Int64s) -> int:
    term = 0
    for place in range(len(query)):
        if query[place]:
            term = max(term, term_of(query[place]) + 1)
    return term


@lean
def copy_query(target: Int64s, source: Int64s) -> None:
    for place in range(len(target)):
        target[place] = source[place]


@lean
def conjoin(rule: Int64s, literal: int, room: int) -> bool:
    """AND a literal onto a conjunction, if it fits in `room` places. Ranges on one column merge."""
    for place in range(room):
        held = rule[place]
        if held in (0, literal):
            rule[place] = literal
            return True
        if column_of(held) == column_of(literal) and not (held | literal) & NEGATED:
            low, high = max(low_of(held), low_of(literal)), min(high_of(held), high_of(literal))
            rule[place] = literal_for(column_of(held), low, high)
            return True
    return False
