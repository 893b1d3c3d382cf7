"""Ways to extend and improve redescriptions with rules and with one another (Algorithm 3)."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import count, count_both, intersect_into, is_subset
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.redescriptions.literals import conjoin, copy_query, unused_term
from sqlmine.udfs.redescriptions.measures import sizes
from sqlmine.udfs.redescriptions.pool import Pool, pool_of
from sqlmine.udfs.redescriptions.queries import ALL_ROWS, NO_ROWS, disjoined, rows_of
from sqlmine.udfs.redescriptions.rules import Rules
from sqlmine.udfs.redescriptions.space import Limits, Space

NO_RULE = -1


class Gaps(NamedTuple):
    """What a rule can do for each redescription.

    With it the Jaccard index is (support + its rows in `wanted`) / (union + its rows outside `covered`).
    """

    wanted: Words
    covered: Words
    support: Int64s
    room: Int64s  # The most conditions that the rule may have.
    floor: Floats  # The Jaccard index to reach.


class Offer(NamedTuple):
    rows: Words
    sizes: Int64s
    lengths: Int64s


@lean
def rank(rule: int, jaccard: float, rules: Int64s, jaccards: Floats) -> None:
    """Insert into a short list that is sorted best first, and push out the last."""
    place = len(rules) - 1
    while place > 0 and jaccards[place - 1] < jaccard:
        rules[place], jaccards[place] = rules[place - 1], jaccards[place - 1]
        place -= 1
    rules[place], jaccards[place] = rule, jaccard


@kernel
def match(gaps: Gaps, offer: Offer, limits: Limits, best: Int64s, jaccards: Floats, stop: Stop) -> None:
    """Try every rule in every gap, and list each gap's best rules."""
    for gap in range(len(best)):
        if stopped(stop):
            return
        wanted, covered = gaps.wanted[gap], gaps.covered[gap]
        wanted_size, covered_size = count(wanted), count(covered)
        for rule in range(len(offer.rows)):
            size, bar = offer.sizes[rule], max(gaps.floor[gap], jaccards[gap, -1])
            at_best = (gaps.support[gap] + min(size, wanted_size)) / max(size, covered_size)
            if at_best < bar or offer.lengths[rule] > gaps.room[gap]:
                continue
            support = gaps.support[gap] + count_both(offer.rows[rule], wanted)
            if support < limits.min_support or support > limits.max_support or support / covered_size < bar:
                continue
            jaccard = support / (covered_size + size - count_both(offer.rows[rule], covered))
            if jaccard >= gaps.floor[gap] and jaccard > jaccards[gap, -1]:
                rank(rule, jaccard, best[gap], jaccards[gap])


def best_rules(space: Space, gaps: Gaps, rules: Rules, keep: int, stop: Stop) -> tuple[Int64s, Int64s]:
    """Gaps by number, and the rules that fill them: up to `keep` for each."""
    best = np.full((len(gaps.wanted), keep), NO_RULE)
    offer = Offer(rules.rows, sizes(rules.rows), np.count_nonzero(rules.queries, axis=1))
    match(gaps, offer, space.limits, best, np.zeros(best.shape), stop)
    return np.nonzero(best != NO_RULE)[0], rules.queries[best[best != NO_RULE]]


def without_view(space: Space, pool: Pool, view: int) -> Pool:
    queries = pool.queries.copy()
    queries[:, view] = 0
    return pool_of(space, queries)


def completed(
    space: Space, partial: Pool, rules: Rules, floor: Floats | float, keep: int, stop: Stop
) -> Pool:
    """Redescriptions that lack the rules' view, each with the `keep` rules that suit it best."""
    nothing = np.zeros(partial.size, np.int64)
    gaps = Gaps(
        partial.support,
        partial.union,
        nothing,
        nothing + space.limits.max_conditions,
        np.full(partial.size, floor),
    )
    filled, chosen = best_rules(space, gaps, rules, keep, stop)
    queries = partial.queries[filled]
    queries[:, rules.view] = chosen
    return pool_of(space, queries)


def replaced(space: Space, pool: Pool, rules: Rules, stop: Stop) -> Pool:
    """Query replacement: the redescriptions that gain by taking a rule in place of their query."""
    return completed(space, without_view(space, pool, rules.view), rules, above(pool.jaccard), 1, stop)


def widened(space: Space, pool: Pool, rules: Rules, stop: Stop) -> Pool:
    """Disjunctive refinement: the redescriptions that gain by adding OR a rule to their query."""
    room = space.limits.max_conditions - np.count_nonzero(pool.queries[:, rules.view], axis=1)
    pool, room = pool.take(room > 0), room[room > 0]
    left_out = without_view(space, pool, rules.view).support & ~pool.support
    gaps = Gaps(left_out, pool.union, sizes(pool.support), room, above(pool.jaccard))
    filled, chosen = best_rules(space, gaps, rules, 1, stop)
    queries = pool.queries[filled]
    queries[:, rules.view] = disjoined(queries[:, rules.view], chosen)
    return pool_of(space, queries)


def above(jaccard: Floats) -> Floats:
    return np.nextafter(jaccard, 2)


class Operands(NamedTuple):
    """Redescriptions with the rows of each query."""

    queries: Int64s
    rows: Words  # [redescription, view, word]
    support: Words


@lean
def find_strays(queries: Int64s, rows: Words, strays: Words) -> bool:
    """For each conjunction, the rows that no other query has: only these can leave the union. Any at all?"""
    found = False
    for view in range(len(rows)):
        is_conjunction = unused_term(queries[view]) == 1
        for word in range(rows.shape[1]):
            alone = rows[view, word] if is_conjunction else NO_ROWS
            for other in range(len(rows)):
                alone &= ALL_ROWS if other == view else ~rows[other, word]
            strays[view, word] = alone
            found |= alone != 0
    return found


@lean
def conjoin_all(query: Int64s, added: Int64s, room: int, trial: Int64s) -> bool:
    """AND one conjunction onto another, if the result fits."""
    copy_query(trial, query)
    for literal in added:
        if literal and not conjoin(trial, literal, room):
            return False
    copy_query(query, trial)
    return True


@lean
def tighten_one(
    own: Operands, number: int, donors: Operands, room: int, trial: Int64s, strays: Words
) -> None:
    queries, rows, support = own.queries[number], own.rows[number], own.support[number]
    has_strays = find_strays(queries, rows, strays)
    for donor in range(len(donors.queries)):
        if not has_strays:
            return
        if not is_subset(support, donors.support[donor]):
            continue
        for view in range(len(queries)):
            added, added_rows = donors.queries[donor, view], donors.rows[donor, view]
            sheds = unused_term(added) == 1 and not is_subset(strays[view], added_rows)
            if sheds and conjoin_all(queries[view], added, room, trial):
                intersect_into(rows[view], rows[view], added_rows)
                has_strays = find_strays(queries, rows, strays)


@kernel
def tighten(own: Operands, donors: Operands, room: int, trial: Int64s, strays: Words, stop: Stop) -> None:
    for number in range(len(own.queries)):
        if not stopped(stop):
            tighten_one(own, number, donors, room, trial, strays)


def tightened(space: Space, pool: Pool, donors: Pool, stop: Stop) -> Pool:
    """Conjunctive refinement: AND onto each redescription the queries of those whose support holds its own.

    The support stays and the union shrinks. Only conjunctions take part, and only where they shed a row.
    """
    own = Operands(pool.queries.copy(), rows_of(space.bitmaps, pool.queries), pool.support)
    wider = Operands(donors.queries, rows_of(space.bitmaps, donors.queries), donors.support)
    trial, strays = np.empty(space.limits.max_conditions, np.int64), np.empty(own.rows.shape[1:], np.uint64)
    tighten(own, wider, space.limits.term_room, trial, strays, stop)
    return pool_of(space, own.queries)
