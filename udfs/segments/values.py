"""The cost of a constant piece of a numeric series: a level, a spread, and each value's error.

Values are whole numbers of `resolution` units, and errors get a Gaussian code on the whole numbers.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.code_lengths import LOG_2, universal_bits
from sqlmine.udfs.jit import lean

MOST_UNITS = 2**20  # In the range of the values, so that sums of squares are exact in 64 bits.
# From a spread of half a unit up, the bell curve's sum over whole numbers is under this times the spread.
BELL_AREA = 1.015 * math.sqrt(2 * math.pi)
ROUNDING_BITS = 2.0  # The most that is lost by moving the level and the spread to their grids.
HEADER_BITS = 128.0  # The lowest value and the resolution, as doubles.


class Values(NamedTuple):
    steps: int
    span: float  # From the lowest value to the highest, and at least 1.
    least_spread: float  # Half the smallest difference of values. Any less would reward chance repeats.
    spread_range: float  # The natural log of span / least_spread.
    counts: Int64s  # These three are totals over the steps before each.
    sums: Int64s
    squares: Int64s

    def private(self) -> "Values":
        return self

    def header_bits(self) -> float:
        numbers = self.steps, int(self.span), int(2 * self.least_spread)
        return HEADER_BITS + sum(map(universal_bits, numbers))


def in_units(values: Floats) -> tuple[Int64s, float]:
    """The values as whole numbers from 0, and their unit: the coarsest that loses nothing, within limits."""
    above_lowest = values - values.min()
    if not above_lowest.any():
        return np.zeros(len(values), np.int64), 1.0
    finest = 10.0 ** max(math.ceil(math.log10(above_lowest.max()) - math.log10(MOST_UNITS)), -300)
    units = np.rint(above_lowest / finest).astype(np.int64)
    common = max(int(np.gcd.reduce(units)), 1)
    return units // common, finest * common


def value_series(steps: int, at_steps: Int32s, units: Int64s) -> Values:
    """From (step, value) pairs in any order. A step may have several values, or none."""
    span = max(int(units.max()), 1)
    least_spread = int(np.diff(np.flatnonzero(np.bincount(units))).min(initial=span)) / 2
    centred = units - span // 2
    totals = np.zeros((3, steps + 1), np.int64)
    for power, total in enumerate(totals):
        np.add.at(total, at_steps + 1, centred**power)
    return Values(steps, float(span), least_spread, math.log(span / least_spread), *totals.cumsum(axis=1))


@lean
def value_bits(series: Values, start: int, end: int) -> float:
    count = float(series.counts[end] - series.counts[start])
    if count == 0.0:
        return math.inf
    total = float(series.sums[end] - series.sums[start])
    squared_error = max(float(series.squares[end] - series.squares[start]) - total * total / count, 0.0)
    spread = max(math.sqrt(squared_error / count), series.least_spread)
    # More values pin the two parameters down better, so their grids are finer.
    fineness = math.sqrt(count)
    spreads = 2.0 + fineness * series.spread_range
    levels = 2.0 + fineness * series.span / (2.0 * spread)
    error_bits = count * math.log2(BELL_AREA * spread) + squared_error / (2.0 * LOG_2 * spread * spread)
    return math.log2(spreads * levels) + ROUNDING_BITS + error_bits
