"""Polishing: improve a redescription one condition at a time, with the other queries held still.

A start may lack queries, which are then fitted first. It sees a random share of each view's columns, so
that different starts end in different places.
"""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop, Words
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.randomness import shuffle_front, uniform
from sqlmine.udfs.redescriptions.intervals import (
    Aim,
    Slot,
)
from sqlmine.udfs.redescriptions.literals import (
    copy_query,
    is_complete,
    length_of,
    opens_term,
    term_of,
    unused_term,
)
from sqlmine.udfs.redescriptions.slots import Bench, Scene, bench_for, hold_others, refit, scene_for
from sqlmine.udfs.redescriptions.space import Space, Views

ROUNDS, EARLY_ROUNDS = 4, 2
MOST_COLUMNS, LEAST_COLUMN_SHARE = 40, 0.3
SHORTFALL_WEIGHT = 2.0
# Each start draws its own charges from these ranges, so that selection has a choice of styles.
CHANCE_WEIGHTS = 0.6, 2.0
PRICES = 0.005, 0.05  # Up to what a condition costs in the score, against the Jaccard index.


def polished(space: Space, starts: Int64s, random: np.random.Generator, stop: Stop) -> Int64s:
    """Every complete redescription that a round of polishing leads to."""
    least, most = np.log([CHANCE_WEIGHTS, PRICES]).T
    charges = np.exp(random.uniform(least, most, (len(starts), 2)))
    stream = random.integers(2**63, size=1, dtype=np.uint64)
    found = np.zeros((len(starts), ROUNDS, *starts.shape[1:]), np.int64)
    polish_each(scene_for(space), bench_for(space), starts.copy(), charges, stream, found, stop)
    return found[is_complete(found)]


@lean
def offer_columns(views: Views, offered: Int64s, stream: Words) -> None:
    for view in range(len(offered)):
        required, size = views.required[view], views.sizes[view]
        share = LEAST_COLUMN_SHARE + (1 - LEAST_COLUMN_SHARE) * uniform(stream)
        drawn = min(int(share * min(size, MOST_COLUMNS)) + 1, size - required)
        shuffle_front(stream, views.columns[view][required:size], drawn)
        offered[view] = required + drawn


@lean
def extend(scene: Scene, bench: Bench, queries: Int64s, view: int, term: int, frame: Slot) -> bool:
    """Add a condition to a term, if the query has room and one is worth its price."""
    for place in range(queries.shape[1]):
        if queries[view, place] == 0:
            return refit(scene, bench, queries, view, place, term, frame)
    return False


@lean
def fit(scene: Scene, bench: Bench, queries: Int64s, view: int, frame: Slot) -> bool:
    """Grow a first query, as one conjunction."""
    while extend(scene, bench, queries, view, 0, frame) and frame.limits.use_and:
        pass
    return length_of(queries[view]) > 0


@lean
def improve(scene: Scene, bench: Bench, queries: Int64s, view: int, frame: Slot) -> bool:
    """Refit each condition, then try AND on each term, then OR."""
    query, changed = queries[view], False
    for place in range(len(query)):
        if query[place]:
            changed |= refit(scene, bench, queries, view, place, term_of(query[place]), frame)
    for place in range(len(query)):
        if frame.limits.use_and and opens_term(query, place):
            changed |= extend(scene, bench, queries, view, term_of(query[place]), frame)
    if frame.limits.use_or:
        changed |= extend(scene, bench, queries, view, unused_term(query), frame)
    return changed


@lean
def polish_query(scene: Scene, bench: Bench, queries: Int64s, view: int, aim: Aim) -> bool:
    """Returns whether the query changed."""
    all_share, none_share = hold_others(scene.bitmaps, queries, view, scene.limits.rows, bench.bitmaps)
    if all_share == 1.0:  # No other query gives anything to match.
        return False
    frame = Slot(0, all_share, none_share, aim, scene.limits)
    if length_of(queries[view]) == 0:
        return fit(scene, bench, queries, view, frame)
    return improve(scene, bench, queries, view, frame)


@lean
def polish(scene: Scene, bench: Bench, queries: Int64s, first_view: int, aim: Aim, found: Int64s) -> None:
    """Fill found[round] for each round that changes the redescription.

    Early rounds ignore `min_jaccard`, which would pull every weak start towards the largest supports.
    """
    settled = 0  # Queries polished in a row without a change.
    for turn in range(ROUNDS):
        now = aim if turn >= EARLY_ROUNDS else Aim(aim.chance_weight, 0.0, aim.price)
        settled = 0 if turn == EARLY_ROUNDS else settled
        changed = False
        for view in range(first_view, first_view + len(queries)):
            if settled < len(queries):
                moved = polish_query(scene, bench, queries, view % len(queries), now)
                settled = 0 if moved else settled + 1
                changed |= moved
        for view in range(len(queries) if changed else 0):
            copy_query(found[turn, view], queries[view])


@kernel
def polish_each(
    scene: Scene, bench: Bench, starts: Int64s, charges: Floats, stream: Words, found: Int64s, stop: Stop
) -> None:
    for start in range(len(starts)):
        if stopped(stop):
            return
        offer_columns(scene.views, scene.offered, stream)
        aim = Aim(charges[start, 0], SHORTFALL_WEIGHT, charges[start, 1])
        polish(scene, bench, starts[start], start % starts.shape[1], aim, found[start])
