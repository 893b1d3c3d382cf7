"""Ways to extend and improve redescriptions with rules and with one another (Algorithm 3)."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import count, count_both, is_subset
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.redescriptions.literals import conjoin, copy_query, unused_term
from sqlmine.udfs.redescriptions.measures import sizes
from sqlmine.udfs.redescriptions.pool import Pool, pool_of
from sqlmine.udfs.redescriptions.queries import clear, disjoined, rows_of, unite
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
def fill_others(rows: Words, view: int, others: Words) -> None:
    clear(others)
    for other in range(len(rows)):
        if other != view:
            unite(others, rows[other])


@lean
def sheds_rows(own: Words, added: Words, others: Words) -> bool:
    """Whether `own AND added` takes any row out of the union."""
    for word in range(len(own)):  # noqa: SIM110
        if own[word] & ~added[word] & ~others[word]:
            return True
    return False


@lean
def conjoin_all(query: Int64s, added: Int64s, room: int, trial: Int64s) -> bool:
    """AND one conjunction onto another, if the result fits."""
    copy_query(trial, query)
    for literal in added:
        if literal and not conjoin(trial, literal, room):
            return False
    copy_query(query, trial)
    return True


@kernel
def tighten(own: Operands, wider: Operands, room: int, trial: Int64s, others: Words, stop: Stop) -> None:
    for number in range(len(own.queries)):
        if stopped(stop):
            return
        for donor in range(len(wider.queries)):
            if not is_subset(own.support[number], wider.support[donor]):
                continue
            for view in range(own.queries.shape[1]):
                query, added = own.queries[number, view], wider.queries[donor, view]
                if unused_term(query) != 1 or unused_term(added) != 1:
                    continue
                rows, added_rows = own.rows[number, view], wider.rows[donor, view]
                fill_others(own.rows[number], view, others)
                if sheds_rows(rows, added_rows, others) and conjoin_all(query, added, room, trial):
                    for word in range(len(rows)):
                        rows[word] &= added_rows[word]


def tightened(space: Space, pool: Pool, donors: Pool, stop: Stop) -> Pool:
    """Conjunctive refinement: AND onto each redescription the queries of those whose support holds its own.

    The support stays and the union shrinks. Only conjunctions take part, and only where they shed a row.
    """
    own = Operands(pool.queries.copy(), rows_of(space.bitmaps, pool.queries), pool.support)
    wider = Operands(donors.queries, rows_of(space.bitmaps, donors.queries), donors.support)
    trial, others = np.empty(space.limits.max_conditions, np.int64), np.empty(pool.union.shape[1], np.uint64)
    tighten(own, wider, space.limits.term_room, trial, others, stop)
    return pool_of(space, own.queries)
