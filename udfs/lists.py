"""Lists of numbers, stored end to end: rows of items, itemsets, covers."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s
from sqlmine.udfs.jit import kernel


class Lists(NamedTuple):
    """List i is values[starts[i] : starts[i + 1]]. Rows and itemsets hold rising, distinct items."""

    starts: Int64s
    values: Int32s

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def lengths(self) -> Int64s:
        return np.diff(self.starts)

    def owners(self) -> Int32s:
        """For each value, the list that it is in."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.lengths())

    def take(self, chosen: Int32s | Int64s | Flags) -> "Lists":
        firsts = self.starts[:-1][chosen]
        return gather(firsts, self.starts[1:][chosen] - firsts, self.values)

    def transpose(self, n_values: int) -> "Lists":
        """For each value, the lists that hold it, in rising order."""
        return group(self.values, self.owners(), n_values)


def starts_of(lengths: Int32s | Int64s) -> Int64s:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def gather(firsts: Int32s | Int64s, lengths: Int32s | Int64s, values: Int32s) -> Lists:
    """The lists that begin at `firsts` in `values`."""
    starts = starts_of(lengths)
    gathered = Lists(starts, np.empty(starts[-1], np.int32))
    copy_lists(firsts.astype(np.int64), values, gathered)
    return gathered


def group(owners: Int32s, values: Int32s, n_lists: int) -> Lists:
    """Put each value in its owner's list, in the order given. Repeats in a row are dropped."""
    grouped = Lists(np.zeros(n_lists + 1, np.int64), np.empty(len(values), np.int32))
    ends = scatter(owners, values, grouped)
    if np.array_equal(ends, grouped.starts[1:]):
        return grouped
    return gather(grouped.starts[:-1], ends - grouped.starts[:-1], grouped.values)


def rows_from_cells(rows: Int32s, items: Int32s, n_rows: int, n_items: int) -> Lists:
    """Rows of items from (row, item) pairs, which may come in any order and more than once."""
    return group(items, rows, n_items).transpose(n_rows)


@kernel
def copy_lists(firsts: Int64s, values: Int32s, target: Lists) -> None:
    for index in range(len(firsts)):
        start = target.starts[index]
        for offset in range(target.starts[index + 1] - start):
            target.values[start + offset] = values[firsts[index] + offset]


@kernel
def scatter(owners: Int32s, values: Int32s, target: Lists) -> Int64s:
    """A counting sort. Returns where each list ends, which is short of the next if it had repeats."""
    starts, ends = target.starts, np.empty(len(target.starts) - 1, np.int64)
    for owner in owners:
        starts[owner + 1] += 1
    for owner in range(len(ends)):
        starts[owner + 1] += starts[owner]
        ends[owner] = starts[owner]
    for index in range(len(owners)):
        owner = owners[index]
        end = ends[owner]
        if end == starts[owner] or target.values[end - 1] != values[index]:
            target.values[end] = values[index]
            ends[owner] = end + 1
    return ends
