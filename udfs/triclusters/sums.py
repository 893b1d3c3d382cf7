"""A box that changes a few slices at a time, with the sums that score all its slices.

Scores follow from the sums over each pair of axes, so a step costs the box's faces, not its volume.
Sums are zero outside the box. Values must be complete.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int64s
from sqlmine.udfs.jit import lean, vectorised
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Box, Indices

# The planes of Sums.slices.
TOTAL, SQUARES, EFFECT, CROSS, SCORE = range(5)
MOVING = 3
DENSE = 3  # Contexts that fill a third of their span are cheaper to sweep than to pick out.


class Sums(NamedTuple):
    """Arrays marked [axis, index] are as long as the longest axis."""

    lengths: Int64s  # [axis] of the tensor
    sizes: Int64s  # [axis] of the box
    inside: Flags  # [axis, index]
    members: Indices  # [axis, index]; rows 0 to 2 list the members in order, row 3 the slices on the move
    slices: Floats  # [plane, axis, index]
    by_series: Floats  # [observation, variable]
    by_observation: Floats  # [observation, context]
    by_variable: Floats  # [variable, context]
    signs: Floats  # [context]; scratch


def new_sums(shape: tuple[int, ...]) -> Sums:
    (observations, variables, contexts), longest = shape, max(shape)
    return Sums(
        lengths=np.array(shape, np.int64),
        sizes=np.zeros(3, np.int64),
        inside=np.zeros((3, longest), np.bool_),
        members=np.zeros((4, longest), np.uint32),
        slices=np.zeros((5, 3, longest)),
        by_series=np.zeros((observations, variables)),
        by_observation=np.zeros((observations, contexts)),
        by_variable=np.zeros((variables, contexts)),
        signs=np.zeros(contexts),
    )


def set_box(sums: Sums, box: Box) -> None:
    """Choose the members. A kernel must `recount` before it reads the sums."""
    sums.inside[:] = False
    for axis, side in enumerate(box):
        sums.inside[axis, side] = True
        sums.members[axis, : len(side)] = side
        sums.sizes[axis] = len(side)


def get_box(sums: Sums) -> Box:
    return Box(*(sums.members[axis, :size].copy() for axis, size in enumerate(sums.sizes)))


@lean
def recount(values: Floats, sums: Sums) -> None:
    """Take all the sums afresh."""
    sums.slices.fill(0.0)
    sums.by_series.fill(0.0)
    sums.by_observation.fill(0.0)
    sums.by_variable.fill(0.0)
    for place in range(sums.sizes[VARIABLE]):
        sums.members[MOVING, place] = sums.members[VARIABLE, place]
    accumulate(values, sums, VARIABLE, sums.sizes[VARIABLE], 1.0)


@lean
def move(values: Floats, sums: Sums, axis: int, count: int) -> None:
    """Delete the first `count` moving slices if they are members, or else add them."""
    joining = not sums.inside[axis, sums.members[MOVING, 0]]
    accumulate(values, sums, axis, count, 1.0 if joining else -1.0)
    for index in sums.members[MOVING, :count]:
        sums.inside[axis, index] = joining
    size = 0
    for index in range(sums.lengths[axis]):
        sums.members[axis, size] = index
        size += sums.inside[axis, index]
    sums.sizes[axis] = size


@lean
def accumulate(values: Floats, sums: Sums, axis: int, count: int, sign: float) -> None:
    """Add the box's cells to the sums, with the moving slices in place of the members of `axis`."""
    members, sizes, slices = sums.members, sums.sizes, sums.slices
    moving = members[MOVING, :count]
    observations = moving if axis == OBSERVATION else members[OBSERVATION, : sizes[OBSERVATION]]
    variables = moving if axis == VARIABLE else members[VARIABLE, : sizes[VARIABLE]]
    contexts = moving if axis == CONTEXT else members[CONTEXT, : sizes[CONTEXT]]
    span = range(np.uint64(contexts[0]), np.uint64(contexts[-1] + 1))
    sums.signs.fill(0.0)
    for context in contexts:
        sums.signs[context] = sign
    for observation in observations:
        for variable in variables:
            series = values[observation, variable]
            faces = sums.by_observation[observation], sums.by_variable[variable], slices[SQUARES, CONTEXT]
            if len(span) <= DENSE * len(contexts):  # The sums are the same, but a range compiles to SIMD.
                total, squares = add_series(series, span, sums.signs, faces)
            else:
                total, squares = add_series(series, contexts, sums.signs, faces)
            sums.by_series[observation, variable] += total
            slices[TOTAL, OBSERVATION, observation] += total
            slices[TOTAL, VARIABLE, variable] += total
            slices[SQUARES, OBSERVATION, observation] += squares
            slices[SQUARES, VARIABLE, variable] += squares


@vectorised
def add_series(
    series: Floats, contexts: Iterable[int], signs: Floats, faces: tuple[Floats, Floats, Floats]
) -> tuple[float, float]:
    """Add some cells of a series to the sums that run along contexts. Return their sum and squares."""
    of_observation, of_variable, context_squares = faces
    total = squares = 0.0
    for context in contexts:
        value = signs[context] * series[context]
        square = value * series[context]
        of_observation[context] += value
        of_variable[context] += value
        context_squares[context] += square
        total += value
        squares += square
    return total, squares
