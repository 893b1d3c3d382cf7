"""One step of polishing: open a slot in a query, and find the best condition to put there."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import ONE, clear, copy_into, count, intersect_into, lowest_bit, popcount, unite
from sqlmine.udfs.jit import lean
from sqlmine.udfs.redescriptions.intervals import (
    FIELD,
    JOINS_QUERY,
    JOINS_SUPPORT,
    JOINS_UNION,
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
    in_term,
    length_of,
    term_of,
)
from sqlmine.udfs.redescriptions.measures import sizes
from sqlmine.udfs.redescriptions.queries import (
    EVERYONE,
    NO_TERM,
    Index,
    select_query,
    select_term,
)
from sqlmine.udfs.redescriptions.space import Limits, Space, Views

# The bench's bitmaps: where all and any of the other queries hold, where the query's other terms hold,
# and where the rest of the slot's term holds.
ALL_OTHERS, ANY_OTHER, OTHER_TERMS, OWN_TERM, SPARE = range(5)


class Bench(NamedTuple):
    """Room to polish one redescription."""

    bitmaps: Words
    rows: Int32s  # Those that the open condition decides,
    tallies: Int64s  # and what each would add.
    upto: Int64s  # [code]
    useful: Int64s  # The codes where a range may start or end.
    columns: Int32s  # Those to try in the slot.


class Scene(NamedTuple):
    """The part of the space that kernels can read, and the columns that the current start sees."""

    codes: Codes
    bitmaps: Index
    counts: Int64s  # The size of each of those bitmaps.
    views: Views  # Shuffled for each start,
    offered: Int64s  # which sees this many columns of each view.
    limits: Limits


def bench_for(space: Space) -> Bench:
    rows, codes = space.limits.rows, space.bitmaps.last_code.max() + 1
    return Bench(
        bitmaps=np.empty((SPARE + 1, space.bitmaps.at_most.shape[1]), np.uint64),
        rows=np.empty(rows, np.int32),
        tallies=np.empty(rows, np.int64),
        upto=np.empty(codes, np.int64),
        useful=np.empty(codes, np.int64),
        columns=np.empty(space.views.columns.shape[1] + 1, np.int32),
    )


def scene_for(space: Space) -> Scene:
    views = space.views._replace(columns=space.views.columns.copy())
    counts = sizes(space.bitmaps.at_most)
    return Scene(space.codes, space.bitmaps, counts, views, np.empty_like(views.sizes), space.limits)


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
        unusual = (settled | covered) if is_whole_term else decided
        while unusual:
            rest = unusual & (unusual - ONE)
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
    return listed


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
