"""The two kernels of the search: the best single cut of an interval, and the best subset of given cuts."""

import math

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.segments.costs import Series, content_bits, segment_bits

PROBES = 8  # The cuts that are tried at each zoom.


@lean
def best_cut(left: Series, right: Series, start: int, end: int, stop: Stop) -> tuple[int, float]:
    """Zoom in on a good cut, and give the bits of its two sides. Each side slides a series of its own."""
    low, high, best, best_bits = start + 1, end - 1, start, math.inf
    while low <= high and not stopped(stop):
        stride = (high - low) // PROBES + 1
        for cut in range(low + stride // 2, high + 1, stride):
            bits = content_bits(left, start, cut) + content_bits(right, cut, end)
            if bits < best_bits:
                best, best_bits = cut, bits
        if stride == 1:
            break
        low, high = max(low, best - stride + 1), min(high, best + stride - 1)
    return best, best_bits


@kernel
def propose_cuts(left: Series, right: Series, intervals: Int64s, slack: float, stop: Stop) -> Int64s:
    """Three cuts for each interval (a row) whose best cut loses under `slack` bits; zeros for the others.

    They are that cut and the best of each side, as a short burst pays only with a cut at both its ends.
    """
    cuts = np.zeros((len(intervals), 3), np.int64)
    for row in range(len(intervals)):
        if stopped(stop):
            break
        start, end = intervals[row, 0], intervals[row, 1]
        whole_bits = content_bits(left, start, end)
        cut, bits = best_cut(left, right, start, end, stop)
        if bits < whole_bits + slack:
            cuts[row, 0] = cut
            cuts[row, 1] = best_cut(left, right, start, cut, stop)[0]
            cuts[row, 2] = best_cut(left, right, cut, end, stop)[0]
    return cuts


@kernel
def choose_cuts(series: Series, candidates: Int64s, reach: int, stop: Stop) -> Int64s:
    """The cheapest subset of the sorted candidates in which no segment passes over `reach` of them.

    The first and last candidates are always chosen, and they alone if the search is stopped.
    """
    last = len(candidates) - 1
    bits, following = np.zeros(last + 1), np.full(last + 1, last)  # Of the best way on from each.
    for first in range(last - 1, -1, -1):
        if stopped(stop):
            break
        bits[first] = math.inf
        for other in range(first + 1, min(first + reach, last) + 1):
            through = segment_bits(series, candidates[first], candidates[other]) + bits[other]
            if through < bits[first]:
                bits[first], following[first] = through, other
    cuts, count, index = np.empty(last + 1, np.int64), 1, 0
    cuts[0] = candidates[0]
    while index < last:
        index = following[index]
        cuts[count], count = candidates[index], count + 1
    return cuts[:count]
