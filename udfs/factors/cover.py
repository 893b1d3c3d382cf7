"""The cells that the factors cover, and the length of the description that follows."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import count, count_both, list_positions, set_bit, word_count
from sqlmine.udfs.code_lengths import choice_bits, universal_bits
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.lists import Lists, rows_from_cells

CELLS, ONES = 0, 1


class Cover(NamedTuple):
    rows: Lists  # [row] its items
    ones: Words  # [item, word] the rows that hold it
    covered: Words  # [item, word] the rows in which a factor holds it
    supports: Int64s  # [item] its ones
    is_pooled: bool
    item_counts: Int64s  # [item, CELLS or ONES] covered
    pool_counts: Int64s  # [pool, CELLS or ONES] free
    totals: Int64s  # [CELLS or ONES] covered


def empty_cover(rows: Int32s, items: Int32s, n_rows: int, n_items: int, is_pooled: bool) -> Cover:
    """Cells may repeat and come in any order."""
    lists = rows_from_cells(rows, items, n_rows, n_items)
    ones = np.zeros((n_items, word_count(n_rows)), np.uint64)
    set_ones(lists, ones)
    return new_cover(lists, ones, np.bincount(lists.values, minlength=n_items), is_pooled)


def uncovered(cover: Cover) -> Cover:
    """The same data, with no factors."""
    return new_cover(cover.rows, cover.ones, cover.supports, cover.is_pooled)


def new_cover(rows: Lists, ones: Words, supports: Int64s, is_pooled: bool) -> Cover:
    covered = np.zeros(ones.shape, np.uint64)  # Pages that no factor touches take no memory.
    free = np.column_stack([np.full(len(ones), rows.size), supports])
    pools = free.sum(axis=0, keepdims=True) if is_pooled else free
    return Cover(rows, ones, covered, supports, is_pooled, np.zeros_like(free), pools, np.zeros(2, np.int64))


@kernel
def set_ones(rows: Lists, ones: Words) -> None:
    for row in range(len(rows.starts) - 1):
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            set_bit(ones[rows.values[cell]], row)


@lean
def row_count(cover: Cover) -> int:
    return len(cover.rows.starts) - 1


@lean
def pool_of(cover: Cover, item: int) -> int:
    return 0 if cover.is_pooled else item


@lean
def subset_bits(total: int, chosen: int) -> float:
    """How many of `total` things are chosen, and then which."""
    return math.log2(total + 1.0) + choice_bits(total, chosen)


@lean
def factor_bits(cover: Cover, n_rows: int, n_items: int) -> float:
    return subset_bits(row_count(cover), n_rows) + subset_bits(len(cover.ones), n_items)


def size_bits(cover: Cover, rank: int) -> float:
    return universal_bits(row_count(cover)) + universal_bits(len(cover.ones)) + universal_bits(rank + 1)


@kernel
def correction_bits(cover: Cover) -> float:
    bits = subset_bits(cover.totals[CELLS], cover.totals[ONES])
    for pool in range(len(cover.pool_counts)):
        bits += subset_bits(cover.pool_counts[pool, CELLS], cover.pool_counts[pool, ONES])
    return bits


@lean
def recount(cover: Cover, items: Int32s) -> float:
    """Update the counts after a change to these items' covers. Return the rise in `correction_bits`."""
    bits = -subset_bits(cover.totals[CELLS], cover.totals[ONES])
    for item in items:
        pool = cover.pool_counts[pool_of(cover, item)]
        bits -= subset_bits(pool[CELLS], pool[ONES])
        counts = count(cover.covered[item]), count_both(cover.covered[item], cover.ones[item])
        for kind in (CELLS, ONES):
            change = counts[kind] - cover.item_counts[item, kind]
            cover.item_counts[item, kind] += change
            cover.totals[kind] += change
            pool[kind] -= change
        bits += subset_bits(pool[CELLS], pool[ONES])
    return bits + subset_bits(cover.totals[CELLS], cover.totals[ONES])


@kernel
def list_differences(bitmaps: Words, unless: Words, cells: Lists) -> None:
    """For each item, the rows that are in `bitmaps` and not in `unless`. `cells` has room for just these."""
    difference = np.empty(bitmaps.shape[1], np.uint64)
    for item in range(len(bitmaps)):
        if cells.starts[item] < cells.starts[item + 1]:
            for word in range(len(difference)):
                difference[word] = bitmaps[item, word] & ~unless[item, word]
            list_positions(difference, cells.values[cells.starts[item] :])
