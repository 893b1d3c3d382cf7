"""Terms, the conjunctions of literals, and what every search does with them.

A term is one flag a literal. Its cover is the bitmap of the rows that satisfy it. The covered rows
of its own class are its coverage (the paper's Cov), and those of other classes are its errors.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Words
from sqlmine.udfs.bitmaps import copy_into, count_both, has_bit, intersect_into, popcount
from sqlmine.udfs.jit import lean

NONE = -1


class Side(NamedTuple):
    """One class against all the others."""

    bitmaps: Words  # [literal, word]
    everyone: Words
    allowed: Flags  # [literal]: those that this class's patterns may use
    own: Words
    other: Words
    budget: int  # The errors that a pattern may make.


@lean
def cover_into(cover: Words, side: Side, term: Flags) -> None:
    copy_into(cover, side.everyone)
    for literal in range(len(term)):
        if term[literal]:
            intersect_into(cover, cover, side.bitmaps[literal])


@lean
def count_all_three(first: Words, second: Words, third: Words) -> int:
    total = 0
    for word in range(len(first)):
        total += popcount(first[word] & second[word] & third[word])
    return total


@lean
def implies(cover: Words, among: Words, bitmap: Words) -> bool:
    """Whether the rows of `among` that lie under the cover are all in the bitmap."""
    for word in range(len(cover)):  # noqa: SIM110
        if cover[word] & among[word] & ~bitmap[word]:
            return False
    return True


@lean
def dominates(side: Side, cover: Words, rival: Words) -> bool:
    """Whether a cover has all of its rival's coverage, and no error that the rival avoids."""
    return implies(rival, side.own, cover) and implies(cover, side.other, rival)


@lean
def length(term: Flags) -> int:
    total = 0
    for literal in range(len(term)):
        total += term[literal]
    return total


@lean
def most_informative(side: Side, base_row: int, cover: Words) -> int:
    """The literal true of the base row that sheds errors with the most information gain, or NONE."""
    coverage, errors = count_both(cover, side.own), count_both(cover, side.other)
    purity = np.log(coverage / (coverage + errors))
    best, best_gain = NONE, -np.inf
    for literal in range(len(side.allowed)):
        bitmap = side.bitmaps[literal]
        if not (side.allowed[literal] and has_bit(bitmap, base_row)):
            continue
        errors_left = count_all_three(cover, bitmap, side.other)
        if errors_left < errors:
            kept = count_all_three(cover, bitmap, side.own)
            gain = kept * (np.log(kept / (kept + errors_left)) - purity)
            if gain > best_gain:
                best, best_gain = literal, gain
    return best


@lean
def tighten(side: Side, base_row: int, term: Flags, cover: Words) -> None:
    """Add literals true of the base row until the errors are within budget, or none can be shed."""
    while count_both(cover, side.other) > side.budget:
        literal = most_informative(side, base_row, cover)
        if literal == NONE:
            return
        term[literal] = True
        intersect_into(cover, cover, side.bitmaps[literal])


@lean
def make_prime(side: Side, term: Flags, cover: Words, tolerated: int) -> None:
    """Drop each literal without which the errors stay at most `tolerated`. Leaves the new cover."""
    for literal in range(len(term)):
        if term[literal]:
            term[literal] = False
            cover_into(cover, side, term)
            term[literal] = count_both(cover, side.other) > tolerated
    cover_into(cover, side, term)


@lean
def is_pattern(side: Side, term: Flags, cover: Words, max_conditions: int) -> bool:
    return 0 < length(term) <= max_conditions and count_both(cover, side.other) <= side.budget
