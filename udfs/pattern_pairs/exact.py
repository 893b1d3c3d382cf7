"""The maximum pattern of a base row (the paper's equations 7 and 8), by branch and bound.

A node is a term, with the literals that may still join it. One branch adds a literal. The other bans
it, and with it every literal that implies it, so nested cut points are not searched twice.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import copy_into, count_both, has_bit, intersect_into
from sqlmine.udfs.jit import helper, kernel, lean, stopped
from sqlmine.udfs.pattern_pairs.terms import (
    NONE,
    Side,
    count_all_three,
    cover_into,
    implies,
    length,
    make_prime,
)

MAX_DEPTH = 64


class Path(NamedTuple):
    """The nodes from the root to the one in hand."""

    covers: Words  # [depth, word]
    open: Flags  # [depth, literal]: those that may still join
    added: Int32s  # [depth]: the literal that leads to the next node
    ranked: Int32s  # Scratch: open literals, by falling coverage.
    coverages: Int64s  # Scratch: those coverages.
    left: Words  # Scratch.


@kernel
def maximise(side: Side, base_rows: Int32s, terms: Flags, max_conditions: int, stop: Stop) -> None:
    """Replace each base row's term by a prime pattern of the greatest coverage, or the best found in time."""
    path = empty_path(side, min(max_conditions, MAX_DEPTH) + 1)
    for index in range(len(base_rows)):
        if stopped(stop):
            return
        for literal in range(len(side.allowed)):
            path.open[0, literal] = side.allowed[literal] and has_bit(side.bitmaps[literal], base_rows[index])
        branch_and_bound(side, path, terms[index], stop)
        make_prime(side, terms[index], path.left, side.budget)


@helper
def empty_path(side: Side, depth: int) -> Path:
    n_literals = len(side.allowed)
    path = Path(
        np.empty((depth, len(side.own)), np.uint64),
        np.empty((depth, n_literals), np.bool_),
        np.empty(depth, np.int32),
        np.empty(n_literals, np.int32),
        np.empty(n_literals, np.int64),
        np.empty_like(side.own),
    )
    copy_into(path.covers[0], side.everyone)
    return path


@lean
def branch_and_bound(side: Side, path: Path, best: Flags, stop: Stop) -> None:
    """Overwrite `best` whenever a pattern of greater coverage turns up."""
    cover_into(path.left, side, best)
    feasible = count_both(path.left, side.other) <= side.budget and length(best) < len(path.added)
    record = count_both(path.left, side.own) if feasible else 0
    depth = 0
    while depth >= 0 and not stopped(stop):
        cover, literal = path.covers[depth], NONE
        if count_both(cover, side.other) <= side.budget:
            record = count_both(cover, side.own)
            write_term(path, depth, best)
        elif depth + 1 < len(path.added):
            literal = critical_literal(side, path, depth, rank_open_literals(side, path, depth, record))
        if literal == NONE:
            depth -= 1
        else:
            descend(side, path, depth, literal)
            depth += 1


@lean
def write_term(path: Path, depth: int, term: Flags) -> None:
    for literal in range(len(term)):
        term[literal] = False
    for level in range(depth):
        term[path.added[level]] = True


@lean
def rank_open_literals(side: Side, path: Path, depth: int, record: int) -> int:
    """Close the literals that shed no error or cannot beat the record. Rank the rest, and count them."""
    cover, n_open = path.covers[depth], 0
    for literal in range(len(side.allowed)):
        if not path.open[depth, literal]:
            continue
        coverage = count_all_three(cover, side.own, side.bitmaps[literal])
        if coverage <= record or implies(cover, side.other, side.bitmaps[literal]):
            path.open[depth, literal] = False
            continue
        place = n_open
        while place and path.coverages[place - 1] < coverage:
            path.ranked[place], path.coverages[place] = path.ranked[place - 1], path.coverages[place - 1]
            place -= 1
        path.ranked[place], path.coverages[place] = literal, coverage
        n_open += 1
    return n_open


@lean
def critical_literal(side: Side, path: Path, depth: int, n_open: int) -> int:
    """The first literal with which the ranked ones, all together, meet the budget. NONE if they never do.

    Every pattern below this node needs that literal or a costlier one, so it is the one to branch on.
    """
    copy_into(path.left, path.covers[depth])
    for place in range(n_open):
        intersect_into(path.left, path.left, side.bitmaps[path.ranked[place]])
        if count_both(path.left, side.other) <= side.budget:
            return int(path.ranked[place])
    return NONE


@lean
def descend(side: Side, path: Path, depth: int, added: int) -> None:
    """Make the child that has the literal, and leave this node as the branch that bans it."""
    cover = path.covers[depth]
    path.added[depth] = added
    intersect_into(path.covers[depth + 1], cover, side.bitmaps[added])
    # With a limit on length, a stronger literal may be worth having without the weaker one.
    unlimited = len(path.added) > MAX_DEPTH
    for literal in range(len(side.allowed)):
        path.open[depth + 1, literal] = path.open[depth, literal]
        if unlimited and path.open[depth, literal]:
            path.open[depth, literal] = not implies(cover, side.bitmaps[literal], side.bitmaps[added])
    path.open[depth, added] = False
