"""How coherent a box is, by each of the paper's measures. Lower is better, and missing cells are skipped."""

import math
from collections.abc import Callable

import numpy as np

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Box
from sqlmine.udfs.triclusters.fitting import mean_along, msr

TURN = 2 * math.pi
ROUNDING = 1e-12  # A level line must not gain a full turn from rounding.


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


MEASURES = {"msr": msr, "msr3d": msr3d, "msl": msl, "lsl": lsl}
