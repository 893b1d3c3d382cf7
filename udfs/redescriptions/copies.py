"""Near copies: columns of different views that say the same, and so would redescribe each other."""

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Floats, Int32s
from sqlmine.udfs.table import MISSING, Table

MOST_ROWS = 2000  # Enough to tell a copy.
LEAST_SHARED_ROWS = 10


def families(table: Table, view_of: Int32s, max_correlation: float) -> Int32s:
    """A number for each column, which it shares with its near copies. At 1 no column counts as a copy."""
    family = np.arange(len(view_of), dtype=np.int32)
    if max_correlation < 1:
        codes = table.codes[:, :: table.codes.shape[1] // MOST_ROWS + 1]
        for view in range(view_of.max()):
            own, later = np.flatnonzero(view_of == view), np.flatnonzero(view_of > view)
            alike = associations(codes[own], codes[later], ~table.ordered[own], ~table.ordered[later])
            for left, right in np.argwhere(alike > max_correlation):
                family[family == family[later[right]]] = family[own[left]]
    return family


def associations(left: Codes, right: Codes, left_nominal: Flags, right_nominal: Flags) -> Floats:
    """From 0 to 1 for each pair of columns: the correlation of their bins, or else Cramér's V."""
    strength = np.abs(correlations(left, right))
    # With two categories the correlation is V already.
    for row in np.flatnonzero(left_nominal & (left.max(axis=1) > 2)):
        for column in np.flatnonzero(right_nominal & (right.max(axis=1) == left[row].max())):
            strength[row, column] = cramers_v(left[row], right[column])
    return strength


def correlations(left: Codes, right: Codes) -> Floats:
    """Each pair is compared on the rows where both have a value."""
    has_left, has_right = (left != MISSING).astype(float), (right != MISSING).astype(float).T
    x, y = left.astype(float), right.astype(float).T
    rows, x_sums, y_sums = has_left @ has_right, x @ has_right, has_left @ y
    spread = (rows * (x**2 @ has_right) - x_sums**2) * (rows * (has_left @ y**2) - y_sums**2)
    covariance = rows * (x @ y) - x_sums * y_sums
    return np.where(rows >= LEAST_SHARED_ROWS, covariance / np.sqrt(np.maximum(spread, 1)), 0.0)


def cramers_v(left: Codes, right: Codes) -> float:
    counts = np.zeros((left.max() + 1, right.max() + 1))
    np.add.at(counts, (left, right), 1)
    counts = counts[1:, 1:]
    margins = np.outer(counts.sum(axis=1), counts.sum(axis=0))
    categories = max(len(np.unique(left[left != MISSING])), len(np.unique(right[right != MISSING])), 2)
    return float(np.sqrt(max((counts**2 / np.maximum(margins, 1)).sum() - 1, 0) / (categories - 1)))
