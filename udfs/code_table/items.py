"""A wide table as rows of items: each category, truth value or range of numbers is an item."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Floats, Int32s, Int64s
from sqlmine.udfs.code_table.histograms import bin_extents, equal_frequency_bins, mdl_bins
from sqlmine.udfs.jit import kernel
from sqlmine.udfs.lists import Lists
from sqlmine.udfs.table import Table

NO_ITEM = -1
FEW_VALUES = 5  # Numbers with no more values than this are ratings or codes: each is an item.
FLAT_BINS = 3  # An even spread is one MDL bin, which would hide how the column goes with the others.


class Binning(NamedTuple):
    binning: str
    max_bins: int


class Items(NamedTuple):
    """Item i holds where its column's code is from low[i] to high[i]."""

    column_index: Int64s
    low: Int64s
    high: Int64s


def extents_of(table: Table, samples: list[Floats]) -> Floats:
    """The `bin_extents` of the ordered columns, end to end, from the values that set their edges."""
    extents = [bin_extents(samples[column], table.edges[column]) for column in np.flatnonzero(table.ordered)]
    return np.concatenate([np.empty((0, 2)), *extents])


def choose_items(table: Table, extents: Floats, binning: Binning, only_true: Int32s) -> Items:
    """The items that occur in the table. In the Boolean columns `only_true`, false is no item."""
    ranges, own_extents = [], np.split(extents, np.cumsum(table.last_code * table.ordered))
    for column, last_code in enumerate(table.last_code):
        counts = np.bincount(table.codes[column], minlength=last_code + 1)[1:]
        if table.ordered[column]:
            lows = 1 + first_fine_bins(counts, own_extents[column], binning)
            highs = np.append(lows[1:] - 1, last_code)
        else:
            lows = highs = 1 + np.flatnonzero(counts[:-1])
            if column in only_true:
                lows = highs = lows[lows > 1]
        ranges.append([np.full(len(lows), column), lows, highs])
    return Items(*np.concatenate(ranges, axis=1))


def first_fine_bins(counts: Int64s, extents: Floats, binning: Binning) -> Int64s:
    if len(counts) <= min(FEW_VALUES, binning.max_bins):
        return np.arange(len(counts))
    if binning.binning == "equal_frequency":
        return equal_frequency_bins(counts, binning.max_bins)
    firsts = mdl_bins(counts, extents, binning.max_bins)
    return firsts if len(firsts) > 1 else equal_frequency_bins(counts, min(FLAT_BINS, binning.max_bins))


def rows_of(table: Table, items: Items) -> Lists:
    item_of = np.full((len(table.codes), table.last_code.max() + 1), NO_ITEM, np.int32)
    for item, (column, low, high) in enumerate(zip(*items, strict=True)):
        item_of[column, low : high + 1] = item
    # Pages that a sparse table leaves unwritten take no memory.
    rows = Lists(np.zeros(len(table.held_out) + 1, np.int64), np.empty(table.codes.size + 1, np.int32))
    list_items(table.codes, item_of, rows)
    return rows._replace(values=rows.values[: rows.starts[-1]])


@kernel
def list_items(codes: Codes, item_of: Int32s, rows: Lists) -> None:
    cell = 0
    for row in range(codes.shape[1]):
        for column in range(codes.shape[0]):
            rows.values[cell] = item_of[column, codes[column, row]]
            cell += rows.values[cell] != NO_ITEM
        rows.starts[row + 1] = cell
