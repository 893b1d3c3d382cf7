"""Histograms that merge a column's fine bins into a few: by description length, or of equal frequency.

The MDL histogram is Kontkanen and Myllymäki's: the data's cost under a density that is flat in each bin,
plus the regret of the normalised maximum likelihood code, plus the cost of the cut points.
Both functions return the first fine bin of each merged one.
"""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.code_lengths import choice_bits


def equal_frequency_bins(counts: Int64s, n_bins: int) -> Int64s:
    below = np.cumsum(counts)[:-1]
    wanted = counts.sum() * np.arange(1, n_bins) / n_bins
    return np.unique(np.append(0, 1 + np.abs(below - wanted[:, None]).argmin(axis=1)))


def mdl_bins(counts: Int64s, edges: Floats, max_bins: int) -> Int64s:
    """`edges` has the lower edge of each fine bin, and then the greatest value."""
    costs, n_fine = range_bits(counts, widths_of(edges)), len(counts)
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


def widths_of(edges: Floats) -> Floats:
    """In units of the narrowest bin, which stands in for the precision of the values."""
    finite = edges[np.isfinite(edges)]
    widths = np.diff(np.clip(edges, finite.min(), finite.max()) / 2)
    precision = max(widths[widths > 0].min(initial=1e308), widths.max() * 1e-12)
    return np.asarray(np.maximum(widths / precision, 1.0))


def range_bits(counts: Int64s, widths: Floats) -> Floats:
    """[first, end]: the bits of the values in fine bins first to end - 1, as one bin that is not empty."""
    filled, spanned = np.append(0, np.cumsum(counts)), np.append(0, np.cumsum(widths))
    held, width = filled - filled[:, None], spanned - spanned[:, None]
    with np.errstate(all="ignore"):
        return np.where(held > 0, held * np.log2(filled[-1] * width / held), np.inf)


def regret_bits(n_values: int, max_bins: int) -> Floats:
    """The multinomial's parametric complexity for 1, 2, ... bins, by Kontkanen and Myllymäki's recurrence."""
    terms = np.arange(min(n_values, 10 * int(n_values**0.5) + 10))  # The rest are below 1e-21.
    logs = [0.0, np.log2(1 + np.cumprod(1 - terms / n_values).sum())]
    for bins in range(1, max_bins - 1):
        logs.append(np.logaddexp2(logs[-1], logs[-2] + np.log2(n_values / bins)))
    return np.array(logs[:max_bins])
