"""Slow, obvious versions of the tricluster measures and steps."""

import itertools
import math

import numpy as np
from scipy import stats


def residuals(cells):
    means = [cells.mean(others, keepdims=True) for others in ((1, 2), (0, 2), (0, 1))]
    return cells - sum(means) + 2 * cells.mean()


def msr(cells):
    if not np.isnan(cells).any():
        return np.mean(residuals(cells) ** 2)
    present = np.nonzero(~np.isnan(cells))
    design = np.hstack([np.eye(length)[places] for length, places in zip(cells.shape, present, strict=True)])
    return np.mean((cells[present] - design @ np.linalg.lstsq(design, cells[present])[0]) ** 2)


def cells_of(values, sides):
    return values[np.ix_(*map(sorted, sides))]


def scores(cells):
    return [np.mean(residuals(cells) ** 2, others) for others in ((1, 2), (0, 2), (0, 1))]


def outside_score(values, sides, axis, index):
    """The slice has its own mean, and the box's effects on the other two axes."""
    cells = np.moveaxis(cells_of(values, sides), axis, 0)
    new = cells_of(values, [[index] if one == axis else sides[one] for one in range(3)]).squeeze(axis)
    return np.var(new - cells.mean((0, 2))[:, None] - cells.mean((0, 1)))


def slope_measure(cells, slopes):
    def view(series_axis, panel_axis, x_axis):
        lines = cells.transpose(series_axis, panel_axis, x_axis)
        angles = {at: np.arctan(slopes(lines[at])) % (2 * math.pi) for at in np.ndindex(lines.shape[:2])}
        pairs = [(a, b) for a, b in itertools.combinations(angles, 2) if a[0] == b[0] or a[1] == b[1]]
        return np.mean([np.abs(angles[a] - angles[b]).mean() for a, b in pairs])

    return (view(1, 2, 0) + view(2, 1, 0) + view(0, 1, 2)) / 3 / (2 * math.pi)


def log10_p(values, sides):
    cells = cells_of(values, sides)
    normal = stats.norm(*(f(values, (0, 2))[list(sides[1]), None] for f in (np.nanmean, np.nanstd)))
    mean, deviation = np.nanmean(cells, 0), np.nanstd(cells, 0)
    chances = normal.cdf(mean + deviation) - normal.cdf(mean - deviation)
    pattern = min(1, (values.shape[2] - cells.shape[2] + 1) * np.nanmean(chances, 0).prod())
    return stats.binom.logsf(len(cells) - 1, len(values), pattern) / math.log(10)


def trimax_deletion(values, delta, ratio, least):
    sides = [list(range(length)) for length in values.shape]
    dropped = True
    while dropped and msr(cells_of(values, sides)) > delta:
        dropped = False
        for axis in range(3):
            cells = cells_of(values, sides)
            keep = scores(cells)[axis] < ratio * msr(cells)
            if len(keep) > 50 and not keep.all():
                sides[axis], dropped = list(itertools.compress(sides[axis], keep)), True
    while msr(cells := cells_of(values, sides)) > delta:
        _, axis, place = max(
            (score, axis, place)
            for axis, slices in enumerate(scores(cells))
            for place, score in enumerate(slices)
            if len(slices) > least[axis]
        )
        del sides[axis][place]
    return sides


def trimax_addition(values, sides):
    sides, before = [list(side) for side in sides], None
    while before != (before := [len(side) for side in sides]):
        for axis in range(3):
            limit, outside = msr(cells_of(values, sides)), set(range(values.shape[axis])) - set(sides[axis])
            sides[axis] += [index for index in outside if outside_score(values, sides, axis, index) <= limit]
    return [sorted(side) for side in sides]
