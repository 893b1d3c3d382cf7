"""Histograms that merge a column's fine bins into a few: by description length, or of equal frequency.

The MDL histogram is Kontkanen and Myllymäki's: the data's cost under a density that is flat in each bin,
plus the regret of the normalised maximum likelihood code, plus the cost of the cut points.
A histogram is given as the first fine bin of each merged one.
"""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.binning import even_cuts
from sqlmine.udfs.code_lengths import choice_bits


def equal_frequency_bins(counts: Int64s, n_bins: int) -> Int64s:
    return np.append(0, 1 + even_cuts(counts, n_bins))


def bin_extents(values: Floats, edges: Floats) -> Floats:
    """[fine bin, 2]: the least and the greatest of the values in it. Infinite ones count as the nearest."""
    ordered = np.sort(values)
    firsts = np.searchsorted(ordered, edges[~np.isnan(edges)][:-1])
    finite = ordered[np.isfinite(ordered)] if np.isfinite(ordered).any() else np.zeros(1)
    lasts = np.append(firsts[1:], len(ordered)) - 1
    return np.asarray(ordered[np.stack([firsts, lasts], axis=1)].clip(finite[0], finite[-1]))


def mdl_bins(counts: Int64s, extents: Floats, max_bins: int) -> Int64s:
    costs, n_fine = range_bits(counts, extents), len(counts)
    regrets = regret_bits(int(counts.sum()), min(max_bins, n_fine))
    best, last_cuts, totals = costs[0], [], [costs[0, -1]]
    for n_cuts in range(1, len(regrets)):
        extended = best[:, None] + costs
        last_cuts.append(extended.argmin(axis=0))
        best = extended.min(axis=0)
        totals.append(best[-1] + regrets[n_cuts] + choice_bits(n_fine - 1, n_cuts))
    bounds = [n_fine]
    for cuts in reversed(last_cuts[: np.argmin(totals)]):
        bounds.append(cuts[bounds[-1]])
    return np.array([0, *reversed(bounds[1:])])


def range_bits(counts: Int64s, extents: Floats) -> Floats:
    """[first, end]: the bits of the values in fine bins first to end - 1, as one bin that is not empty.

    A bin spans only its own values, so a cut in a gap leaves the gap out. The usual step from one fine
    bin to the next stands in for the precision of the values.
    """
    least, greatest = extents.T / 4  # So that no difference overflows.
    precision = max(float(np.median(least[1:] - greatest[:-1])), np.finfo(np.float64).tiny)
    filled = np.append(0, np.cumsum(counts))
    held, width = filled - filled[:, None], np.append(0, greatest) - np.append(least, 0)[:, None] + precision
    with np.errstate(all="ignore"):
        return np.where(held > 0, held * (np.log2(filled[-1] / held) + np.log2(width)), np.inf)


def regret_bits(n_values: int, max_bins: int) -> Floats:
    """The multinomial's parametric complexity for 1, 2, ... bins, by Kontkanen and Myllymäki's recurrence."""
    terms = np.arange(min(n_values, 10 * int(n_values**0.5) + 10))  # The rest are below 1e-21.
    logs = [0.0, np.log2(1 + np.cumprod(1 - terms / n_values).sum())]
    for bins in range(1, max_bins - 1):
        logs.append(np.logaddexp2(logs[-1], logs[-2] + np.log2(n_values / bins)))
    return np.array(logs[:max_bins])
