"""How far a row is from another class: the fewest columns to change so that the decision changes.

The model's conditions cut each column into ranges, and a move puts one column in another range.
The search tries all single moves, then all extensions of the most promising sets of moves, and so on.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Stop
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.pattern_pairs.decision import winner_of
from sqlmine.udfs.pattern_pairs.literals import NO_CLASS

BEAM = 256
PRIME, SPANNED = 0, 1


class Ranges(NamedTuple):
    """Those of all columns, in order. A row is in one range of each column."""

    column: Int32s
    enterable: Flags  # False for missing values, and for the categories that have no name.
    ordered: Flags
    fails: Int32s  # [range, PRIME or SPANNED, pattern]: 1 if a value in the range fails the pattern


class Ballot(NamedTuple):
    starts: Int64s  # [class + 1]: patterns are sorted by class
    points: Int32s  # [pattern]
    wanted: Flags  # [class]: those to get to


class Route(NamedTuple):
    ranges: Int64s  # Those to move to.
    label: int  # The class that the row then has.
    proven: bool  # Whether there is surely no shorter route.


def find_routes(model: tuple[Ranges, Ballot], rows: Int64s, stop: Stop) -> list[Route | None]:
    """`rows` is [row, column]: the range that the row is in."""
    return [find_route(*model, row, stop) for row in rows]


def find_route(ranges: Ranges, ballot: Ballot, row: Int64s, stop: Stop) -> Route | None:
    """The shortest route found to a wanted class other than the row's own, and of those the gentlest."""
    failures = ranges.fails[row].sum(axis=0, dtype=np.int32)
    own = judge(failures[None], np.zeros_like(failures)[None], ballot)[0].item()
    ballot = ballot._replace(wanted=ballot.wanted & (np.arange(len(ballot.wanted)) != own))
    shifts = ranges.fails - ranges.fails[row[ranges.column]]
    moves = np.flatnonzero(ranges.enterable & shifts.any(axis=(1, 2)))
    shifts, columns = shifts[moves], ranges.column[moves]
    strides = np.where(ranges.ordered[moves], np.abs(moves - row[columns]), 1)
    beam, proven, exhaustive = np.empty((1, 0), np.int64), True, True
    while len(beam) and ballot.wanted.any() and not stop[0]:
        winners, promise = judge(failures + shifts[beam].sum(axis=1, dtype=np.int32), shifts, ballot)
        untouched = (columns[beam][:, :, None] != columns).all(axis=1)
        sets, last = np.nonzero(untouched & (winners != NO_CLASS) & ballot.wanted[winners])
        if len(sets):
            best = np.argmin(strides[beam[sets]].sum(axis=1) + strides[last])
            taken = np.append(beam[sets[best]], last[best])
            return Route(moves[taken], int(winners[sets[best], last[best]]), proven)
        beam, is_whole = most_promising(beam, promise, untouched)
        proven, exhaustive = exhaustive, exhaustive and is_whole
    return None


def most_promising(beam: Int64s, promise: Int64s, untouched: Flags) -> tuple[Int64s, bool]:
    """The next beam of sets of moves, and whether it holds every extension of this one."""
    sets, last = np.nonzero(untouched)
    # A set of n moves can be reached in n ways.
    best = np.argsort(-promise[sets, last], kind="stable")[: BEAM * (beam.shape[1] + 1)]
    extended = np.sort(np.column_stack([beam[sets[best]], last[best]]), axis=1)
    firsts = np.sort(np.unique(extended, axis=0, return_index=True)[1])
    return extended[firsts[:BEAM]], len(best) == len(sets) and len(firsts) <= BEAM


@kernel
def judge(failures: Int32s, shifts: Int32s, ballot: Ballot) -> tuple[Int32s, Int64s]:
    """[set of moves, further move]: the winner, and how near a wanted class is to winning."""
    winners = np.empty((len(failures), len(shifts)), np.int32)
    promise = np.empty(winners.shape, np.int64)
    votes, hopes = np.empty((2, len(ballot.wanted)), np.int64), np.empty((2, len(ballot.wanted)), np.int64)
    for moved in range(len(failures)):
        for move in range(len(shifts)):
            for kind in (PRIME, SPANNED):
                tally(failures[moved, kind], shifts[move, kind], ballot, votes[kind], hopes[kind])
            winners[moved, move] = winner_of(votes[PRIME], votes[SPANNED])
            promise[moved, move] = lead_of_wanted(hopes, ballot.wanted)
    return winners, promise


@lean
def tally(failures: Int32s, shift: Int32s, ballot: Ballot, votes: Int64s, hopes: Int64s) -> None:
    """Each class's points. Its hope also counts a quarter for a pattern one column short, and so on."""
    for label in range(len(votes)):
        points = hope = 0
        for pattern in range(np.uint64(ballot.starts[label]), np.uint64(ballot.starts[label + 1])):
            short = failures[pattern] + shift[pattern]
            points += ballot.points[pattern] * (short == 0)
            hope += ballot.points[pattern] >> (2 * min(max(short, 0), 15))
        votes[label], hopes[label] = points, hope


@lean
def lead_of_wanted(hopes: Int64s, wanted: Flags) -> int:
    best_wanted = best_other = 0
    for label in range(len(wanted)):
        hope = hopes[PRIME, label] + hopes[SPANNED, label]
        if wanted[label]:
            best_wanted = max(best_wanted, hope)
        else:
            best_other = max(best_other, hope)
    return best_wanted - best_other
