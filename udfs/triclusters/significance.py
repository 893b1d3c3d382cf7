"""Bounds on the chance that a search, however thorough, finds such a box among unrelated series.

Under the null each series is drawn on its own, and may be skewed, smooth, or quieter than others. For any
rate t and any target, a cell's expected exp(-t (value - target) ** 2) is at most some M(t), whatever came
before it. Chernoff's inequality turns that into a bound for one box, and a union bound covers all boxes.
The box's effects are fitted, not fixed: counting degrees of freedom in place of cells allows for that.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.tails import LOG_10, log_choose
from sqlmine.udfs.triclusters.boxes import Box, box_of
from sqlmine.udfs.triclusters.fitting import mean_along, residuals

BINS = 64
RATES = 2.0 ** np.arange(-13, -1)  # t, per squared bin
CLOSENESS = np.exp(
    -np.multiply.outer(np.subtract.outer(*[np.arange(BINS)] * 2) ** 2, RATES)
)  # [bin, target, t]
LAGS = 3
LEVELS = 4  # Surprise may depend on the value that is expected,
SCALES = 3  # and on how lively the series is.
SAMPLE = 6000  # cells a variable
LEAST_EXPLAINED = 0.02  # A weaker forecast is dropped, as it would only blur repeated values.
MARGIN = 1.2  # on the residuals, as M is estimated


class Null(NamedTuple):
    """How predictable one variable is."""

    log_closeness: Floats  # [scale, rate]: log M(t)
    scales: Int64s  # [observation]
    bin_width: float


def log10_search_bounds(values: Floats, boxes: list[Box], generator: np.random.Generator) -> Floats:
    """For each box the better of two bounds: on its cells, and on the means of its whole series.

    Long, steady series can agree in level across variables and still be less surprising, cell by
    cell, than their own past. The second bound sees that.
    """
    means = mean_along(values, 2)
    of_means = [box_of(box.observations, box.variables, np.zeros(1, int)) for box in boxes]
    bounds = np.minimum(log_bounds(values, boxes, generator), log_bounds(means, of_means, generator))
    return np.asarray(np.minimum(0.0, bounds + math.log(2)) / LOG_10)


def log_bounds(values: Floats, boxes: list[Box], generator: np.random.Generator) -> Floats:
    used = sorted({variable for box in boxes for variable in box.variables})
    nulls = {variable: fit_null(values[:, variable], generator) for variable in used}
    return np.array(
        [log_bound(values, box, [nulls[variable] for variable in box.variables]) for box in boxes]
    )


def log_bound(values: Floats, box: Box, nulls: list[Null]) -> float:
    errors = residuals(values, box)
    squares, cells = np.nansum(errors**2, (0, 2)), np.isfinite(errors).sum(2)
    free_share = 1 - (sum(box.shape) - 2) / max(1, cells.sum())
    if free_share <= 0:
        return 0.0
    total = sum(
        log_choose(length, size) + np.log(length)
        for length, size in zip(values.shape, box.shape, strict=True)
    )
    for column, null in enumerate(nulls):
        allowed = MARGIN / free_share * squares[column] / null.bin_width**2
        expected = free_share * cells[:, column] @ null.log_closeness[null.scales[box.observations]]
        total += min(0.0, (RATES * allowed + expected).min()) + np.log(len(RATES))
    return float(total)


def fit_null(series: Floats, generator: np.random.Generator) -> Null:
    """`series` is one variable: [observation, context]."""
    lags = min(LAGS, series.shape[1] // 4)
    scales = quantile_groups(liveliness(series), SCALES if lags else 1)
    observations, windows = sample_windows(series, lags + 1, generator)
    if not len(windows):
        return Null(np.zeros((SCALES, len(RATES))), scales, 1.0)
    forecasts = forecast(windows[:, :-1], windows[:, -1])
    surprises = windows[:, -1] - forecasts
    bin_width = np.ptp(surprises) / (BINS - 1) or 1.0
    bins = np.rint((surprises - surprises.min()) / bin_width).astype(np.int64)
    states = scales[observations] * LEVELS + quantile_groups(forecasts, LEVELS)
    counts = np.bincount(states * BINS + bins, minlength=SCALES * LEVELS * BINS).reshape(SCALES, LEVELS, BINS)
    closeness = np.einsum("slb,bgr->slgr", counts.astype(float), CLOSENESS).max(2) / np.maximum(
        counts.sum(2, keepdims=True), 1
    )
    worst = closeness.max(1)
    return Null(np.log(np.where(worst > 0, worst, 1.0)), scales, bin_width)


def liveliness(series: Floats) -> Floats:
    return np.nan_to_num(mean_along(np.abs(np.diff(series)), 1)[:, 0])


def sample_windows(series: Floats, width: int, generator: np.random.Generator) -> tuple[Int64s, Floats]:
    """Runs of neighbouring cells with none missing, and the observation of each."""
    windows = np.lib.stride_tricks.sliding_window_view(series, width, axis=1)
    count = windows.shape[0] * windows.shape[1]
    chosen = np.arange(count) if count <= SAMPLE else generator.integers(count, size=SAMPLE)
    observations, starts = np.divmod(chosen, windows.shape[1])
    sample = windows[observations, starts]
    complete = ~np.isnan(sample.sum(1))
    return observations[complete], sample[complete]


def forecast(past: Floats, present: Floats) -> Floats:
    """Each cell's least-squares forecast from the cells before it."""
    past, centred = past - past.mean(0), present - present.mean()
    forecasts: Floats = past @ np.linalg.lstsq(past.T @ past, past.T @ centred)[0]
    explained = LEAST_EXPLAINED + 4 * past.shape[1] / len(past)
    return forecasts if forecasts.var() > min(explained, 0.5) * centred.var() else np.zeros_like(present)


def quantile_groups(values: Floats, groups: int) -> Int64s:
    cuts = np.sort(values)[len(values) * np.arange(1, groups) // groups]
    return np.searchsorted(cuts, values)
