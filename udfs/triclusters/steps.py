"""The steps that every search is made of: deleting a box's worst slices and adding those that fit."""

from typing import NamedTuple

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.jit import lean
from sqlmine.udfs.triclusters.boxes import CONTEXT
from sqlmine.udfs.triclusters.scores import list_fitting
from sqlmine.udfs.triclusters.sums import MOVING, SCORE, Sums, move


class Limits(NamedTuple):
    delta: float
    least: tuple[int, int, int]  # members on each axis
    contiguous: bool


@lean
def worst_slice(sums: Sums, limits: Limits) -> tuple[int, float]:
    """The axis and score of the worst slice, on the axes that can spare one. The axis is -1 if none can."""
    worst_axis, worst = -1, -1.0
    for axis in range(3):
        if sums.sizes[axis] > limits.least[axis]:
            for index in sums.members[axis, : sums.sizes[axis]]:
                if sums.slices[SCORE, axis, index] > worst:
                    worst_axis, worst = axis, sums.slices[SCORE, axis, index]
    return worst_axis, worst


@lean
def delete_from(values: Floats, sums: Sums, limits: Limits, axis: int, cut: float) -> int:
    """Delete the slices that score `cut` or more, or only the worst if too few would be left. Count them."""
    scores, moving = sums.slices[SCORE, axis], sums.members[MOVING]
    count, worst = 0, sums.members[axis, 0]
    for index in sums.members[axis, : sums.sizes[axis]]:
        moving[count] = index
        count += scores[index] >= cut
        worst = index if scores[index] > scores[worst] else worst
    spare = sums.sizes[axis] - limits.least[axis]
    if count > spare:
        count, moving[0] = min(spare, 1), worst
    if count > 0:
        if limits.contiguous and axis == CONTEXT:
            list_ends(sums, count)
        move(values, sums, axis, count)
    return count


@lean
def list_ends(sums: Sums, count: int) -> None:
    """List as moving the `count` contexts, from the two ends of an interval, with the worst total score."""
    scores, members, size = sums.slices[SCORE, CONTEXT], sums.members[CONTEXT], sums.sizes[CONTEXT]
    front, gain, best_gain = 0, 0.0, 0.0
    for place in range(count):
        gain += scores[members[place]] - scores[members[size - count + place]]
        if gain > best_gain:
            front, best_gain = place + 1, gain
    for place in range(count):
        sums.members[MOVING, place] = members[place if place < front else size - count + place]


@lean
def add_to(values: Floats, sums: Sums, limits: Limits, axis: int, limit: float) -> int:
    """Add the outside slices that score at most `limit`, and count them."""
    count = list_fitting(values, sums, axis, limit)
    if limits.contiguous and axis == CONTEXT:
        count = keep_adjacent(sums, count)
    if count > 0:
        move(values, sums, axis, count)
    return count


@lean
def keep_adjacent(sums: Sums, count: int) -> int:
    """Of the moving contexts keep those that extend the interval without a gap, and count them."""
    moving, first, size = sums.members[MOVING], int(sums.members[CONTEXT, 0]), sums.sizes[CONTEXT]
    before = 0
    for context in moving[:count]:
        before += context < first
    kept = 0
    for place in range(count):
        if moving[place] == first + place - before + (size if place >= before else 0):
            moving[kept] = moving[place]
            kept += 1
    return kept
