"""How coherent a box is, by each of the paper's measures. Lower is better, and missing cells are skipped."""

import math
from collections.abc import Callable

import numpy as np

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.jit import kernel, lean, vectorised
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Box, Indices

TURN = 2 * math.pi
ROUNDING = 1e-12  # A level line must not gain a full turn from rounding.


def msr(values: Floats, box: Box) -> float:
    """The mean squared residual: equation 5."""
    return mean_squared_residual(values, *box)


@kernel
def mean_squared_residual(
    values: Floats, observations: Indices, variables: Indices, contexts: Indices
) -> float:
    means = np.zeros((3, max(len(observations), len(variables), len(contexts))))
    mean, present = find_means(values, (observations, variables, contexts), means, np.zeros(means.shape))
    squares = 0.0
    for row in range(len(observations)):
        for column in range(len(variables)):
            offset = means[OBSERVATION, row] + means[VARIABLE, column] - 2 * mean
            squares += sum_squares(
                values[observations[row], variables[column]], contexts, means[CONTEXT], offset
            )
    return squares / present


@lean
def find_means(
    values: Floats, sides: tuple[Indices, Indices, Indices], means: Floats, counts: Floats
) -> tuple[float, float]:
    """Fill means[axis, place], from zero, with each slice's mean. Return the box's mean and cell count."""
    observations, variables, contexts = sides
    whole = cells = 0.0
    for row in range(len(observations)):
        for column in range(len(variables)):
            series = values[observations[row], variables[column]]
            total, present = add_present(series, contexts, means[CONTEXT], counts[CONTEXT])
            means[OBSERVATION, row] += total
            counts[OBSERVATION, row] += present
            means[VARIABLE, column] += total
            counts[VARIABLE, column] += present
            whole, cells = whole + total, cells + present
    for axis in range(3):
        for place in range(means.shape[1]):
            means[axis, place] /= counts[axis, place]
    return whole / cells, cells


@vectorised
def add_present(series: Floats, contexts: Indices, totals: Floats, counts: Floats) -> tuple[float, float]:
    total = present = 0.0
    for place in range(len(contexts)):
        value = series[contexts[place]]
        value, count = (0.0, 0.0) if math.isnan(value) else (value, 1.0)
        totals[place] += value
        counts[place] += count
        total, present = total + value, present + count
    return total, present


@vectorised
def sum_squares(series: Floats, contexts: Indices, means: Floats, offset: float) -> float:
    squares = 0.0
    for place in range(len(contexts)):
        residual = series[contexts[place]] - means[place] - offset
        squares += 0.0 if math.isnan(residual) else residual * residual
    return squares


def residuals(cells: Floats) -> Floats:
    """What is left of each cell of a box once its three effects are taken out."""
    means = (mean_along(cells, others) for others in ((1, 2), (0, 2), (0, 1)))
    return cells - sum(means, -2 * mean_along(cells, (0, 1, 2)))


def msr3d(values: Floats, box: Box) -> float:
    """What TriGen calls MSR: the mean square after centring along each axis in turn."""
    cells = box.cells(values)
    for axis in range(3):
        cells -= mean_along(cells, axis)
    return float(np.nansum(cells**2) / max(1, np.isfinite(cells).sum()))


def msl(values: Floats, box: Box) -> float:
    """The multi-slope measure, as a share of a full turn: a line has an angle for each of its steps."""
    return slope_measure(box.cells(values), lambda cells, axis: np.diff(cells, axis=axis))


def lsl(values: Floats, box: Box) -> float:
    """The least-squares lines measure, as a share of a full turn: a line has the angle of its fit."""
    return slope_measure(box.cells(values), fitted_slopes)


def slope_measure(cells: Floats, slopes: Callable[[Floats, int], Floats]) -> float:
    """The mean of the three views. Two run along observations, and compare the same pairs of lines."""
    along_observations, along_contexts = (
        mean_angle_gap(slopes(cells, axis), axis) for axis in (OBSERVATION, CONTEXT)
    )
    return (2 * along_observations + along_contexts) / 3 / TURN


def fitted_slopes(cells: Floats, axis: int) -> Floats:
    steps = np.indices(cells.shape, sparse=True)[axis] + 0 * cells  # NaN where the cell is missing
    steps -= mean_along(steps, axis)
    with np.errstate(invalid="ignore"):
        return mean_along(steps * (cells - mean_along(cells, axis)), axis) / mean_along(steps**2, axis)


def mean_angle_gap(slopes: Floats, along: int) -> float:
    """The mean gap between the angles of two lines that share a panel or a series."""
    angles = np.arctan(slopes)
    angles[slopes < -ROUNDING] += TURN
    gaps = pairs = 0.0
    for axis in {OBSERVATION, VARIABLE, CONTEXT} - {along}:
        # Once sorted, the r-th of s angles is added r times and subtracted s - 1 - r times.
        ordered = np.sort(np.moveaxis(angles, axis, -1))
        lines = np.isfinite(ordered).sum(-1, keepdims=True)
        gaps += np.nansum(ordered * (2 * np.arange(ordered.shape[-1]) + 1 - lines))
        pairs += (lines * (lines - 1) / 2).sum()
    return float(gaps / max(pairs, 1))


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


MEASURES = {"msr": msr, "msr3d": msr3d, "msl": msl, "lsl": lsl}
