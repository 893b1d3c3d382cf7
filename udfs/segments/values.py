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
SCALE_BITS = 129.0  # The lowest value and the resolution as doubles, and which code for noise follows.
BIT = 2.0**20  # The units of `Values.extra_bits`.


class Values(NamedTuple):
    steps: int
    header_bits: float
    span: float  # No two levels differ by more, and no spread is more.
    least_spread: float
    spread_range: float  # The natural log of span / least_spread.
    # Totals over the steps before each, in whole numbers so that the order of the rows cannot matter.
    counts: Int64s
    sums: Int64s
    squares: Int64s
    extra_bits: Int64s  # What values cost whichever segment they are in.

    def private(self) -> "Values":
        return self


def in_units(values: Floats) -> tuple[Int64s, float]:
    """The values as whole numbers from 0, and their unit: the coarsest that loses nothing, within limits."""
    above_lowest = values - values.min()
    if not above_lowest.any():
        return np.zeros(len(values), np.int64), 1.0
    finest = 10.0 ** max(math.ceil(math.log10(above_lowest.max()) - math.log10(MOST_UNITS)), -300)
    units = np.rint(above_lowest / finest).astype(np.int64)
    common = max(int(np.gcd.reduce(units)), 1)
    return units // common, finest * common


def normal_series(steps: int, at_steps: Int32s, units: Int64s) -> Values:
    """From (step, value) pairs in any order. A step may have several values, or none."""
    span = max(int(units.max()), 1)
    # A spread under half the smallest difference of values would reward chance repeats.
    closest = int(np.diff(np.flatnonzero(np.bincount(units))).min(initial=span))
    header_bits, centred = scale_bits(steps, units) + universal_bits(closest), units - span // 2
    totals = running_totals(steps, at_steps, centred, centred**2, 0)
    return Values(steps, header_bits, float(span), closest / 2, math.log(2 * span / closest), *totals)


def scale_bits(steps: int, units: Int64s) -> float:
    return SCALE_BITS + universal_bits(steps) + universal_bits(int(units.max()) + 1)


def running_totals(steps: int, at_steps: Int32s, *columns: Int64s | int) -> list[Int64s]:
    """For each step, the number of rows before it, and the sum of each column over them."""
    totals = np.zeros((len(columns) + 1, steps + 1), np.int64)
    for total, column in zip(totals, (1, *columns), strict=True):
        np.add.at(total[1:], at_steps, column)
    return list(totals.cumsum(axis=1, out=totals))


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
    extra_bits = float(series.extra_bits[end] - series.extra_bits[start]) / BIT
    return math.log2(spreads * levels) + ROUNDING_BITS + error_bits + extra_bits
