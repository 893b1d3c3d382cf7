"""Polishing: improve a redescription one condition at a time, with the other queries held still.

A start may lack queries, which are then fitted first. It sees a random share of each view's columns, so
that different starts end in different places.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import ONE, copy_into, count, intersect_into, lowest_bit, popcount
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.randomness import shuffle_front, uniform
from sqlmine.udfs.redescriptions.intervals import (
    FIELD,
    JOINS_QUERY,
    JOINS_SUPPORT,
    JOINS_UNION,
    Aim,
    Choice,
    Slot,
    accumulate,
    best_category,
    best_range,
    counting_unknowns,
    list_useful,
    literal_merit,
    may_beat,
    merit_of,
)
from sqlmine.udfs.redescriptions.literals import (
    column_of,
    copy_query,
    in_term,
    is_complete,
    length_of,
    opens_term,
    term_of,
    unused_term,
)
from sqlmine.udfs.redescriptions.measures import sizes
from sqlmine.udfs.redescriptions.queries import (
    EVERYONE,
    NO_TERM,
    Index,
    clear,
    select_query,
    select_term,
    unite,
)
from sqlmine.udfs.redescriptions.space import Limits, Space, Views

ROUNDS, EARLY_ROUNDS = 4, 2
MOST_COLUMNS, LEAST_COLUMN_SHARE = 40, 0.3
# Each start draws its own charges from these ranges, so that selection has a choice of styles.
CHANCE_WEIGHTS = 0.6, 2.0
SHORTFALL_WEIGHT = 2.0
PRICES = 0.005, 0.05  # Up to what a condition costs in the score, against the Jaccard index.

# The bench's bitmaps: where all and any of the other queries hold, where the query's other terms hold,
# and where the rest of the slot's term holds.
ALL_OTHERS, ANY_OTHER, OTHER_TERMS, OWN_TERM, SPARE = range(5)


class Bench(NamedTuple):
    """Room to polish one redescription."""

    bitmaps: Words
    rows: Int32s  # Those that the open condition decides,
    tallies: Int64s  # and what each would add.
    upto: Int64s  # [code]
    useful: Int64s
    columns: Int32s  # Those to try in the slot.


def polished(space: Space, starts: Int64s, random: np.random.Generator, stop: Stop) -> Int64s:
    """Every complete redescription that a round of polishing leads to."""
    rows, words, codes = space.limits.rows, space.bitmaps.at_most.shape[1], space.bitmaps.last_code.max() + 1
    bench = Bench(
        np.empty((SPARE + 1, words), np.uint64),
        np.empty(rows, np.int32),
        np.empty(rows, np.int64),
        np.empty(codes, np.int64),
        np.empty(codes, np.int64),
        np.empty(space.views.columns.shape[1] + 1, np.int32),
    )
    least, most = np.log([CHANCE_WEIGHTS, PRICES]).T
    charges = np.exp(random.uniform(least, most, (len(starts), 2)))
    views = space.views._replace(columns=space.views.columns.copy())
    found = np.zeros((len(starts), ROUNDS, *starts.shape[1:]), np.int64)
    stream, offered = random.integers(2**63, size=1, dtype=np.uint64), np.empty_like(views.sizes)
    scene = Scene(space.codes, space.bitmaps, sizes(space.bitmaps.at_most), views, offered, space.limits)
    polish_each(scene, bench, starts.copy(), charges, stream, found, stop)
    return found[is_complete(found)]


class Scene(NamedTuple):
    codes: Codes
    bitmaps: Index
    counts: Int64s  # The size of each of those bitmaps.
    views: Views  # Shuffled for each start,
    offered: Int64s  # which sees this many columns of each view.
    limits: Limits


@lean
def offer_columns(views: Views, offered: Int64s, stream: Words) -> None:
    for view in range(len(offered)):
        required, size = views.required[view], views.sizes[view]
        share = LEAST_COLUMN_SHARE + (1 - LEAST_COLUMN_SHARE) * uniform(stream)
        drawn = min(int(share * min(size, MOST_COLUMNS)) + 1, size - required)
        shuffle_front(stream, views.columns[view][required:size], drawn)
        offered[view] = required + drawn


@lean
def hold_others(index: Index, queries: Int64s, view: int, rows: int, bitmaps: Words) -> tuple[float, float]:
    """Fill in the other queries' bitmaps. Returns the chances that all of them hold, and that none does."""
    copy_into(bitmaps[ALL_OTHERS], index.at_most[EVERYONE])
    clear(bitmaps[ANY_OTHER])
    all_share = none_share = 1.0
    for other in range(len(queries)):
        if other != view and length_of(queries[other]):
            selected = bitmaps[OWN_TERM]
            select_query(index, queries[other], NO_TERM, False, selected, bitmaps[SPARE])
            intersect_into(bitmaps[ALL_OTHERS], bitmaps[ALL_OTHERS], selected)
            unite(bitmaps[ANY_OTHER], selected)
            share = count(selected) / rows
            all_share, none_share = all_share * share, none_share * (1 - share)
    return all_share, none_share


class Listing(NamedTuple):
    """The rows that a slot decides, as those on the bench that differ from the usual."""

    usual: int
    listed: int
    total: int  # The tally of all that it decides,
    fixed: int  # and of those that count in any case.


@lean
def tally_of(rows: np.uint64, agreed: np.uint64, covered: np.uint64) -> int:
    """What the rows of one word add, given those where all and any of the other queries hold."""
    joining = popcount(rows & agreed) * JOINS_SUPPORT + popcount(rows & ~covered) * JOINS_UNION
    return joining + popcount(rows) * JOINS_QUERY


@lean
def list_rows(bench: Bench, is_whole_term: bool) -> Listing:
    """A slot that is a whole term decides nearly all rows, and most are in no query: list only the rest."""
    usual = JOINS_QUERY + JOINS_UNION if is_whole_term else 0
    listed = total = fixed = 0
    for word in range(bench.bitmaps.shape[1]):
        agreed, covered = bench.bitmaps[ALL_OTHERS, word], bench.bitmaps[ANY_OTHER, word]
        settled = bench.bitmaps[OTHER_TERMS, word]
        decided = bench.bitmaps[OWN_TERM, word] & ~settled
        fixed += tally_of(settled, agreed, covered) + popcount(covered) * JOINS_UNION
        total += tally_of(decided, agreed, covered)
        unusual = settled | covered if is_whole_term else decided
        while unusual:
            rest = unusual & unusual - ONE
            bench.rows[listed] = (word << 6) + lowest_bit(unusual)
            bench.tallies[listed] = tally_of(decided & (unusual ^ rest), agreed, covered) - usual
            listed, unusual = listed + 1, rest
    return Listing(usual, listed, total, fixed)


@lean
def is_barred(scene: Scene, queries: Int64s, view: int, term: int, column: int) -> bool:
    """Whether the slot's term has a range on this column already, or another view a near copy of it."""
    for other in range(len(queries)):
        for literal in queries[other]:
            if literal and scene.views.family[column_of(literal)] == scene.views.family[column]:
                same_range = column_of(literal) == column and term_of(literal) == term
                if other != view or (same_range and scene.bitmaps.ordered[column]):
                    return True
    return False


@lean
def absent_required(views: Views, view: int, query: Int64s) -> int:
    """A column that must take part and does not, or -1."""
    for number in range(views.required[view]):
        present = False
        for literal in query:
            present |= literal != 0 and column_of(literal) == views.columns[view, number]
        if not present:
            return int(views.columns[view, number])
    return -1


@lean
def list_columns(scene: Scene, queries: Int64s, view: int, term: int, old: int, columns: Int32s) -> int:
    """List the columns to try: a required one alone, else that of the `old` literal and those offered."""
    columns[0] = absent_required(scene.views, view, queries[view])
    if columns[0] >= 0:
        return 1
    columns[0], listed = column_of(old), int(old != 0)
    for column in scene.views.columns[view][: scene.offered[view]]:
        if not (old and column == columns[0]) and not is_barred(scene, queries, view, term, int(column)):
            columns[listed] = column
            listed += 1
    return int(listed)


@lean
def best_literal(
    scene: Scene, bench: Bench, slot: Slot, listing: Listing, columns: int, old: int, best: Choice
) -> int:
    """The best literal on the bench's first `columns`, if any beats `best`. The `old` one wins ties."""
    index, rows = scene.bitmaps, bench.rows[: listing.listed]
    for number in range(columns):
        if not may_beat(slot, listing.total & FIELD, best.merit):
            break  # Not even a perfect condition would do.
        column = int(bench.columns[number])
        upto, ordered = bench.upto[: index.last_code[column] + 1], index.ordered[column]
        counts = scene.counts[index.first[column] :]
        accumulate(scene.codes[column], rows, bench.tallies, listing.usual, counts, upto)
        here = counting_unknowns(slot, upto)
        if old and column == column_of(old):
            merit = literal_merit(here, upto, ordered, old)
            best = Choice(merit, old) if merit > best.merit else best
        if ordered:
            best = best_range(here, upto, bench.useful[: list_useful(upto, bench.useful)], column, best)
        else:
            best = best_category(here, upto, column, best)
    return best.literal


@lean
def refit(scene: Scene, bench: Bench, queries: Int64s, view: int, place: int, term: int, frame: Slot) -> bool:
    """Keep, replace or drop the literal at a place, or fill the place. Returns whether it changed."""
    query, bitmaps = queries[view], bench.bitmaps
    old, query[place] = query[place], 0
    select_query(scene.bitmaps, query, term, False, bitmaps[OTHER_TERMS], bitmaps[SPARE])
    companions = select_term(scene.bitmaps, query, term, False, bitmaps[OWN_TERM])
    listing = list_rows(bench, companions == 0)
    slot = Slot(listing.fixed, frame.all_share, frame.none_share, frame.aim, frame.limits)
    # Left empty, the place lets in all rows of its term; if it was the whole term, none.
    # A term of its own costs double, as OR is the quickest way to fit a few stray rows.
    empty = merit_of(slot, listing.total if companions else 0) + frame.aim.price * (1 if companions else 2)
    columns = list_columns(scene, queries, view, term, old, bench.columns)
    literal = best_literal(scene, bench, slot, listing, columns, old, Choice(empty, 0))
    query[place] = in_term(literal, term) if literal else 0
    return bool(query[place] != old)


@lean
def next_move(query: Int64s, move: int, may_and: bool, may_or: bool) -> tuple[int, int]:
    """The place and term of a query's move, or no place: refit each literal, extend each term, add a term."""
    places = len(query)
    if move < places:
        return move if query[move] else -1, term_of(query[move])
    free = -1
    for place in range(places - 1, -1, -1):
        free = free if query[place] else place
    if move < 2 * places:
        return free if may_and and opens_term(query, move - places) else -1, term_of(query[move - places])
    return free if may_or or length_of(query) == 0 else -1, unused_term(query)


@lean
def polish_query(scene: Scene, bench: Bench, queries: Int64s, view: int, aim: Aim) -> bool:
    query, limits = queries[view], scene.limits
    all_share, none_share = hold_others(scene.bitmaps, queries, view, limits.rows, bench.bitmaps)
    if all_share == 1.0:
        return False
    frame = Slot(0, all_share, none_share, aim, limits)
    changed, is_new, moves = False, length_of(query) == 0, 2 * len(query) + 1
    # A new query starts with the last move, which gives its first literal, and grows by AND alone.
    for step in range(moves):
        move = (len(query) if step else moves - 1) if is_new else step
        place, term = next_move(query, move, limits.use_and, limits.use_or and not is_new)
        if place >= 0:
            moved = refit(scene, bench, queries, view, place, term, frame)
            changed |= moved
            if is_new and not moved:
                break
    return changed


@lean
def polish(scene: Scene, bench: Bench, queries: Int64s, first_view: int, aim: Aim, found: Int64s) -> None:
    """Fill found[round] for each round that changes the redescription.

    Early rounds ignore `min_jaccard`, which would pull every weak start towards the largest supports.
    """
    settled = 0  # Queries polished in a row without a change.
    for turn in range(ROUNDS):
        now = aim if turn >= EARLY_ROUNDS else Aim(aim.chance_weight, 0.0, aim.price)
        changed, settled = False, 0 if turn == EARLY_ROUNDS else settled
        for view in range(first_view, first_view + len(queries)):
            if settled < len(queries):
                moved = polish_query(scene, bench, queries, view % len(queries), now)
                changed, settled = changed or moved, 0 if moved else settled + 1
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
