"""Cut points for ordered columns, written as briefly as the gaps between values allow."""

import numpy as np

from sqlmine.udfs.arrays import Codes, Floats, Int32s, Int64s
from sqlmine.udfs.jit import kernel

DOUBLE_DIGITS = 16
TIME_UNITS = ("Y", "M", "D", "h", "m", "s", "ms", "us")
DAY_IN_MICROSECONDS = 86_400e6


def gaps(values: Floats, max_bins: int) -> tuple[Floats, Floats]:
    """The neighbouring values on each side of each cut. Bins are single values, or else evenly filled."""
    distinct, counts = np.unique(values, return_counts=True)
    last_below = even_cuts(counts, max_bins)
    return distinct[last_below], distinct[last_below + 1]


def even_cuts(counts: Int64s, n_bins: int, allowed: Int64s | None = None) -> Int64s:
    """Cuts that fill at most `n_bins` bins evenly. A cut is the index of the last value below it."""
    allowed = np.arange(len(counts) - 1) if allowed is None else allowed
    if len(allowed) < n_bins:
        return allowed
    # A value that fills many bins' worth of rows gets one bin, and the other values share the rest.
    heaviest = np.sort(counts)[::-1][:n_bins]
    fair_shares = (counts.sum() - np.cumsum(heaviest) + heaviest) / np.arange(n_bins, 0, -1)
    filled = np.cumsum(np.minimum(counts, fair_shares[np.argmax(heaviest <= fair_shares)]))
    wanted = filled[-1] * np.arange(1, n_bins) / n_bins
    nearest = np.rint(np.interp(wanted, filled[allowed], np.arange(len(allowed)))).astype(np.intp)
    return allowed.take(np.unique(nearest))


def shortest_decimals(below: Floats, above: Floats) -> Floats:
    """For each gap, the number with the fewest digits in (below, above], and of those the most central."""
    with np.errstate(all="ignore"):
        below, above = finite_gaps(below, above, 1.0)
        cuts, open_gaps = above.copy(), np.arange(len(above))
        exponents = np.floor(np.log10(np.maximum(np.abs(below), np.abs(above)))) + 2
        for step in range(DOUBLE_DIGITS + 2):
            low, high, exponent = below[open_gaps], above[open_gaps], exponents[open_gaps] - step
            central, top = rounded(low / 2 + high / 2, exponent), rounded(high, exponent)
            best = np.where((low < central) & (central <= high), central, top)
            fits = (low < best) & (best <= high)
            cuts[open_gaps[fits]] = best[fits]
            open_gaps = open_gaps[~fits]
    return cuts + 0.0  # Turns -0.0 into 0.0.


def rounded(values: Floats, exponents: Floats) -> Floats:
    # Dividing by an exact power of ten gives the double nearest to the decimal; multiplying by 0.1 does not.
    powers = 10.0 ** np.abs(exponents)
    return np.where(exponents < 0, np.rint(values * powers) / powers, np.rint(values / powers) * powers)


def roundest_times(below: Floats, above: Floats) -> Floats:
    """For each gap of microseconds since 1970, the start of the largest calendar unit in (below, above]."""
    below, above = finite_gaps(below, above, DAY_IN_MICROSECONDS)
    times, cuts = above.astype(np.int64).view("datetime64[us]"), above.copy()
    for unit in reversed(TIME_UNITS):
        starts = times.astype(f"datetime64[{unit}]").astype("datetime64[us]").view(np.int64).astype(float)
        cuts = np.where(starts > below, starts, cuts)
    return cuts


def finite_gaps(below: Floats, above: Floats, step: float) -> tuple[Floats, Floats]:
    """Narrow the gaps that reach infinity."""
    start = np.where(np.isinf(below), 0, below)
    above = np.where(np.isinf(above), start + step + np.abs(start) / 1e9, above)
    return np.where(np.isinf(below), above - step - np.abs(above) / 1e9, below), above


@kernel
def assign_bins(values: Floats, cuts: Floats, positions: Int32s, codes: Codes) -> None:
    """Write each value's code at its position: 0 for NaN, else one more than the cuts at or below it."""
    for row in range(len(values)):
        value, first, remaining = values[row], 0, len(cuts)
        while remaining > 1:  # No branch depends on the value, so the rows' searches overlap in the CPU.
            half = remaining >> 1
            first += half * (cuts[first + half - 1] <= value)
            remaining -= half
        passed = first + (remaining == 1 and cuts[first] <= value)
        codes[positions[row]] = (passed + 1) * (value == value)
