"""The additive model of a box: a cell is the sum of an effect of its observation, variable and context.

In a complete box the least-squares effects are the slices' means, and the mean squared residual is
equation 5. With missing cells the means are biased, so they are corrected in a few more sweeps.
"""

import math

import numpy as np

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.jit import kernel, lean, vectorised
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Box, Indices, Sides

SWEEPS = 30
STEP = 0.65  # Full steps on all three axes at once can overshoot where many cells are missing.
SETTLED = 1 - 1e-7


def msr(values: Floats, box: Box) -> float:
    """The mean squared residual of the cells that are present."""
    return fit(values, box[:])[0]


def expected(values: Floats, box: Box) -> Floats:
    """[variable, context]: the box's pattern, which each observation follows up to a shift of its own."""
    effects, (observations, variables, contexts) = fit(values, box[:])[1], box.shape
    level = effects[OBSERVATION, :observations].mean()
    pattern: Floats = np.add.outer(effects[VARIABLE, :variables] + level, effects[CONTEXT, :contexts])
    return pattern


def residuals(values: Floats, box: Box) -> Floats:
    shifted = box.cells(values) - expected(values, box)
    return shifted - mean_along(shifted, (VARIABLE, CONTEXT))


@kernel
def fit(values: Floats, sides: Sides) -> tuple[float, Floats]:
    """The mean squared residual, and the effects by axis and place in the box."""
    shape = 3, max(len(sides[OBSERVATION]), len(sides[VARIABLE]), len(sides[CONTEXT]))
    effects, totals, counts = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    squares, total, present = sweep(values, sides, effects, totals, counts)
    explained = correct(effects, totals, counts, total / present, 1.0)
    if present == len(sides[OBSERVATION]) * len(sides[VARIABLE]) * len(sides[CONTEXT]):
        return max(0.0, squares - explained + 2 * total * total / present) / present, effects
    before = math.inf
    for turn in range(SWEEPS):
        squares, total, present = sweep(values, sides, effects, totals, counts)
        if turn == SWEEPS - 1 or not squares < SETTLED * before:
            break
        correct(effects, totals, counts, total / present, STEP)
        before = squares
    return squares / present, effects


@lean
def correct(effects: Floats, totals: Floats, counts: Floats, mean: float, step: float) -> float:
    """Move the effects towards their slices' mean residuals. Return the squares that those account for."""
    explained = 0.0
    for axis in range(3):
        for place in range(effects.shape[1]):
            if counts[axis, place]:
                slice_mean = totals[axis, place] / counts[axis, place]
                effects[axis, place] += step * (slice_mean - 2 / 3 * mean)  # A third of the mean an axis.
                explained += slice_mean * totals[axis, place]
    return explained


@lean
def sweep(
    values: Floats, sides: Sides, effects: Floats, totals: Floats, counts: Floats
) -> tuple[float, float, float]:
    """Total and count the residuals of each slice. Return the box's squares, total and count."""
    observations, variables, contexts = sides
    totals.fill(0.0)
    counts.fill(0.0)
    squares = whole = cells = 0.0
    for row in range(len(observations)):
        for column in range(len(variables)):
            series = values[observations[row], variables[column]]
            offset = effects[OBSERVATION, row] + effects[VARIABLE, column]
            more_squares, total, present = sweep_series(
                series, contexts, offset, effects[CONTEXT], totals[CONTEXT], counts[CONTEXT]
            )
            totals[OBSERVATION, row] += total
            counts[OBSERVATION, row] += present
            totals[VARIABLE, column] += total
            counts[VARIABLE, column] += present
            squares, whole, cells = squares + more_squares, whole + total, cells + present
    return squares, whole, cells


@vectorised
def sweep_series(
    series: Floats, contexts: Indices, offset: float, effects: Floats, totals: Floats, counts: Floats
) -> tuple[float, float, float]:
    squares = total = present = 0.0
    for place in range(len(contexts)):
        residual = series[contexts[place]] - effects[place] - offset
        residual, count = (0.0, 0.0) if math.isnan(residual) else (residual, 1.0)
        totals[place] += residual
        counts[place] += count
        squares, total, present = squares + residual * residual, total + residual, present + count
    return squares, total, present


def mean_along(cells: Floats, axis: int | tuple[int, ...]) -> Floats:
    """The means of the cells that are present, with the axis kept; NaN where none is."""
    means: Floats = cells.sum(axis, keepdims=True)
    with np.errstate(invalid="ignore"):
        if np.isnan(means).any():
            present = ~np.isnan(cells)
            means = np.where(present, cells, 0.0).sum(axis, keepdims=True) / present.sum(axis, keepdims=True)
        else:
            means /= cells.size // max(1, means.size)
    return means
