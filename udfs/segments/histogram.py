"""The code for noise that is not normal: skewed, heavy-tailed, or full of one value.

A histogram of the whole series is sent first. Its bins cut the standard normal curve into slices with the
bins' shares as areas. A segment shifts and scales the curve over those slices, which gives each bin a new
chance, and within a bin all values cost the same. The cost of a bin is bounded, by Jensen's inequality,
through the mean and mean square of its slice, so the sums that serve normal noise serve here too.
"""

import math
from statistics import NormalDist

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.code_lengths import LOG_2, choice_bits, universal_bits
from sqlmine.udfs.segments.values import BELL_AREA, BIT, Values, running_totals, scale_bits

NORMAL = NormalDist()
SPACINGS = (2.0, 1.0, 0.5, 0.25)  # Of the edges, in standard deviations. The cheapest one is used.
TIED_SHARE = 0.02  # A value this common has a bin to itself.
SCORE = 2.0**16  # The units in one standard deviation.
SCORE_SPAN = 12 * SCORE  # No slice has its mean beyond 6.
TINY_AREA = 1e-15


def histogram_series(steps: int, at_steps: Int32s, units: Int64s) -> Values:
    """From (step, value) pairs in any order."""
    at_most = np.bincount(units).cumsum()
    edges = best_edges(at_most)
    means, mean_squares = slice_moments(counts_in(at_most, edges))
    standard_bits = math.log2(BELL_AREA * SCORE) + mean_squares / (2 * LOG_2)
    by_bin = SCORE * means, SCORE**2 * mean_squares, BIT * (plain_bits(at_most, edges) - standard_bits)
    bins = np.repeat(np.arange(len(means)), np.diff(edges))[units]
    totals = running_totals(steps, at_steps, *(np.rint(column).astype(np.int64)[bins] for column in by_bin))
    least_spread = SCORE * math.sqrt(max((mean_squares - means**2).min(), 1 / SCORE))
    header_bits = scale_bits(steps, units) + table_bits(at_most, edges)
    return Values(steps, header_bits, SCORE_SPAN, least_spread, math.log(SCORE_SPAN / least_spread), *totals)


def best_edges(at_most: Int64s) -> Int64s:
    """Each bin's lowest value, then one past the highest. `at_most[value]` counts the values up to it."""

    def total_bits(edges: Int64s) -> float:
        return table_bits(at_most, edges) + float(counts_in(at_most, edges) @ plain_bits(at_most, edges))

    return min((edges_at(at_most, spacing) for spacing in SPACINGS), key=total_bits)


def edges_at(at_most: Int64s, spacing: float) -> Int64s:
    count = at_most[-1]
    reach = int(-NORMAL.inv_cdf(1 / (count + 1)) / spacing)
    ranks = [count * NORMAL.cdf(spacing * knot) for knot in range(-reach, reach + 1)]
    tied = np.flatnonzero(np.diff(at_most, prepend=0) > max(1, TIED_SHARE * count))
    return np.unique([0, *np.searchsorted(at_most, ranks, side="right"), *tied, *tied + 1, len(at_most)])


def counts_in(at_most: Int64s, edges: Int64s) -> Int64s:
    return np.diff(at_most[edges[1:] - 1], prepend=0)


def table_bits(at_most: Int64s, edges: Int64s) -> float:
    """The cost of the histogram: the number of bins, their edges and their counts."""
    inner = len(edges) - 2
    return (
        universal_bits(inner + 1)
        + choice_bits(len(at_most) - 1, inner)
        + choice_bits(at_most[-1] + inner, inner)
    )


def plain_bits(at_most: Int64s, edges: Int64s) -> Floats:
    """By bin, the cost of one of its values under the histogram alone."""
    bits: Floats = np.log2(np.diff(edges) * at_most[-1] / np.maximum(counts_in(at_most, edges), 1))
    return bits


def slice_moments(counts: Int64s) -> tuple[Floats, Floats]:
    """The mean and mean square of each bin's slice of the standard normal curve; 0 and 1 if it is empty."""
    below = np.clip(np.append(0, counts.cumsum()) / counts.sum(), TINY_AREA, 1 - TINY_AREA)
    borders = np.array([NORMAL.inv_cdf(area) for area in below])
    heights, areas = (
        np.array([NORMAL.pdf(border) for border in borders]),
        np.maximum(np.diff(below), TINY_AREA),
    )
    return -np.diff(heights) / areas, 1 - np.diff(borders * heights) / areas
