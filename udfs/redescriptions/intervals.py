"""The best condition on one column for an open slot of a query, from counts of rows by code.

A row that the condition lets in may join the support, join the union, or only enlarge its own query.
The three counts share one integer, a tally, so that one addition a row keeps them all.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Int32s, Int64s
from sqlmine.udfs.jit import lean
from sqlmine.udfs.redescriptions.literals import NEGATED, high_of, literal_for, low_of
from sqlmine.udfs.redescriptions.queries import TWO_CATEGORIES
from sqlmine.udfs.redescriptions.space import Limits
from sqlmine.udfs.table import MISSING

FIELD_BITS = 21
FIELD = (1 << FIELD_BITS) - 1  # Also the most rows that can be searched.
JOINS_SUPPORT, JOINS_UNION, JOINS_QUERY = 1, 1 << FIELD_BITS, 1 << 2 * FIELD_BITS
TIE = 1e-12


class Aim(NamedTuple):
    """What polishing raises: the Jaccard index, less these charges."""

    chance_weight: float  # On the Jaccard index that chance would give. Without it supports only grow.
    shortfall_weight: float  # On the distance below `min_jaccard`.
    price: float  # Of a condition. A second bound costs half as much.


class Slot(NamedTuple):
    """A redescription with one condition left open."""

    fixed: int  # The tally of the rows that count whatever the condition is.
    all_share: float  # The chance that all the other queries hold,
    none_share: float  # and that none does.
    aim: Aim
    limits: Limits


class Choice(NamedTuple):
    merit: float
    literal: int


@lean
def jaccard_of(tally: int) -> float:
    return (tally & FIELD) / (tally >> FIELD_BITS & FIELD)


@lean
def weight_of(tally: int, jaccard: float) -> float:
    """Positive if these rows have a higher Jaccard index than this."""
    return (tally & FIELD) - jaccard * (tally >> FIELD_BITS & FIELD)


@lean
def merit_of(slot: Slot, tally: int) -> float:
    """The merit of a condition that lets in these rows."""
    tally += slot.fixed
    support, limits = tally & FIELD, slot.limits
    if support < limits.min_support or support > limits.max_support:
        return -np.inf
    jaccard, size = jaccard_of(tally), tally >> 2 * FIELD_BITS
    chance = slot.all_share * size / (limits.rows - slot.none_share * (limits.rows - size))
    shortfall = max(0.0, limits.min_jaccard - jaccard)
    return jaccard - slot.aim.chance_weight * chance - slot.aim.shortfall_weight * shortfall


@lean
def may_beat(slot: Slot, tally: int, merit: float) -> bool:
    """A test without division: no merit exceeds the Jaccard index."""
    return weight_of(slot.fixed + tally, merit) > 0


@lean
def accumulate(codes: Codes, rows: Int32s, tallies: Int64s, usual: int, counts: Int64s, upto: Int64s) -> None:
    """Fill `upto[code]` with the tally of the rows that have at most that code; `counts` has their number.

    Every row has the `usual` tally, and the listed `rows` have their `tallies` on top.
    """
    for code in range(len(upto)):
        upto[code] = 0
    for number in range(len(rows)):
        upto[codes[np.uint32(rows[number])]] += tallies[number]
    running = 0
    for code in range(len(upto)):
        running += upto[code]
        upto[code] = running + usual * counts[code]


@lean
def counting_unknowns(slot: Slot, upto: Int64s) -> Slot:
    """The pessimistic index counts rows without a value in the union."""
    unknown = upto[MISSING] & FIELD * JOINS_UNION if slot.limits.pessimistic else 0
    return Slot(slot.fixed + unknown, slot.all_share, slot.none_share, slot.aim, slot.limits)


@lean
def literal_merit(slot: Slot, upto: Int64s, ordered: bool, literal: int) -> float:
    low, high = low_of(literal), high_of(literal)
    inside = upto[high] - upto[low - 1]
    merit = merit_of(slot, upto[-1] - upto[MISSING] - inside if literal & NEGATED else inside)
    return merit - slot.aim.price / 2 if ordered and low > 1 and high < len(upto) - 1 else merit


@lean
def list_useful(upto: Int64s, useful: Int64s) -> int:
    """List the codes with rows that would join the support. The best range starts and ends at such codes."""
    found = 0
    for code in range(1, len(upto)):
        useful[found] = code
        found += (upto[code] - upto[code - 1]) & FIELD != 0
    return found


@lean
def centred(upto: Int64s, column: int, low: int, high: int) -> int:
    """A range's literal, with each bound in the middle of its gap, or open if no row lies beyond it."""
    last, lowest, highest = len(upto) - 1, low, high
    while lowest > 1 and upto[lowest - 2] == upto[low - 1]:
        lowest -= 1
    while highest < last and upto[highest + 1] == upto[high]:
        highest += 1
    low = 1 if lowest == 1 else (low + lowest + 1) // 2
    return literal_for(column, low, last if highest == last else (high + highest) // 2)


@lean
def challenge(slot: Slot, upto: Int64s, column: int, low: int, high: int, best: Choice) -> Choice:
    """The better of `best` and this range, which must leave out some row with a value."""
    bounds = int(upto[low - 1] != upto[MISSING]) + int(upto[high] != upto[-1])
    merit = merit_of(slot, upto[high] - upto[low - 1]) - (slot.aim.price / 2 if bounds == 2 else 0.0)
    return Choice(merit, centred(upto, column, low, high)) if bounds and merit > best.merit + TIE else best


@lean
def heaviest_range(upto: Int64s, useful: Int64s, jaccard: float) -> tuple[int, int]:
    """The range of codes with the largest (rows joining the support) - jaccard * (rows joining the union)."""
    low = high = start = 1
    heaviest, lightest = -np.inf, np.inf
    for code in useful:
        before, after = weight_of(upto[code - 1], jaccard), weight_of(upto[code], jaccard)
        if before < lightest:
            lightest, start = before, code
        if after - lightest > heaviest:
            heaviest, low, high = after - lightest, start, code
    return low, high


@lean
def best_range(slot: Slot, upto: Int64s, useful: Int64s, column: int, best: Choice) -> Choice:
    """The best of all one-sided ranges and of the range with the highest Jaccard index.

    Dinkelbach's method finds that one: some range beats an index only if the heaviest at that index does.
    """
    jaccard, last, climbed = max(best.merit, 0.0), len(upto) - 1, False
    while True:
        low, high = heaviest_range(upto, useful, jaccard)
        reached = jaccard_of(slot.fixed + upto[high] - upto[low - 1])
        if not reached > jaccard:
            break
        jaccard, climbed, best = reached, True, challenge(slot, upto, column, low, high, best)
    # No merit exceeds the Jaccard index, so without a climb no range can win.
    for code in useful[: len(useful) if climbed else 0]:
        if may_beat(slot, upto[code] - upto[MISSING], best.merit):
            best = challenge(slot, upto, column, 1, code, best)
        if may_beat(slot, upto[last] - upto[code - 1], best.merit):
            best = challenge(slot, upto, column, code, last, best)
    return best


@lean
def best_category(slot: Slot, upto: Int64s, column: int, best: Choice) -> Choice:
    """The best of `= category` and, where it says something else, `<> category`."""
    last = len(upto) - 1
    for code in range(1, last):
        for negated in range(2 if slot.limits.use_not and last > TWO_CATEGORIES else 1):
            literal = literal_for(column, code, code) + negated
            merit = literal_merit(slot, upto, False, literal)
            if merit > best.merit + TIE and upto[code] != upto[code - 1]:
                best = Choice(merit, literal)
    return best
