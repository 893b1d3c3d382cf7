"""The rows that a search works on: duplicates merged into weights, and indexed by item."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import ONE, has_bit, intersect_into, list_positions, set_bit, word_count
from sqlmine.udfs.jit import inlined, kernel, lean
from sqlmine.udfs.lists import Lists
from sqlmine.udfs.randomness import GOLDEN_RATIO, scramble

# An item in one row of this many gets a bitmap, so bitmaps take at most 32 bytes a cell at any width.
BITMAP_SPARSITY = 256
TOP_BIT = ONE << np.uint64(63)


class Database(NamedTuple):
    """Items are numbered by falling support, so an itemset's last item is its rarest."""

    rows: Lists
    weights: Int32s  # [row] how often it occurs
    holders: Lists  # [item] its rows
    bitmaps: Words  # [item, word] the same, for the frequent items only


def build_database(rows: Lists, n_items: int) -> tuple[Database, Int32s, Int64s]:
    """The database, and for each of its items the caller's number and the support."""
    supports = np.bincount(rows.values, minlength=n_items)
    items = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports)].astype(np.int32)
    distinct, weights = merge_duplicates(rows, items, n_items)
    holders = distinct.transpose(n_items).take(items)
    frequent = np.count_nonzero(holders.lengths() * BITMAP_SPARSITY >= distinct.size)
    bitmaps = np.zeros((frequent, word_count(distinct.size)), np.uint64)
    fill_bitmaps(holders, bitmaps)
    return Database(holders.transpose(distinct.size), weights, holders, bitmaps), items, supports[items]


def merge_duplicates(rows: Lists, items: Int32s, n_items: int) -> tuple[Lists, Int32s]:
    """Distinct rows and their counts. Rows that share the most frequent items become neighbours."""
    order = np.lexsort(row_keys(rows, items, n_items))
    is_first = np.ones(rows.size, np.bool_)
    unmark_repeats(rows, order, is_first)
    firsts = np.flatnonzero(is_first)
    return rows.take(order[firsts]), np.diff(firsts, append=rows.size).astype(np.int32)


def row_keys(rows: Lists, items: Int32s, n_items: int) -> Words:
    """A hash of each row, and which of the first 64 `items` it holds, the first in the highest bit."""
    item_flags, keys = np.zeros(n_items, np.uint64), np.zeros((2, rows.size), np.uint64)
    item_flags[items[:64]] = TOP_BIT >> np.arange(len(items[:64]), dtype=np.uint64)
    fill_row_keys(rows, item_flags, keys)
    return keys


@kernel
def fill_row_keys(rows: Lists, item_flags: Words, keys: Words) -> None:
    for row in range(keys.shape[1]):
        digest = flags = np.uint64(0)
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            digest += scramble(np.uint64(rows.values[cell]) + GOLDEN_RATIO)
            flags |= item_flags[rows.values[cell]]
        keys[0, row], keys[1, row] = digest, flags


@kernel
def unmark_repeats(rows: Lists, order: Int64s, is_first: Flags) -> None:
    for index in range(1, len(order)):
        this, last = rows.starts[order[index]], rows.starts[order[index - 1]]
        length = rows.starts[order[index] + 1] - this
        if length == rows.starts[order[index - 1] + 1] - last:
            differs = False
            for offset in range(length):
                differs |= rows.values[this + offset] != rows.values[last + offset]
            is_first[index] = differs


@kernel
def fill_bitmaps(holders: Lists, bitmaps: Words) -> None:
    for item in range(len(bitmaps)):
        for cell in range(holders.starts[item], holders.starts[item + 1]):
            set_bit(bitmaps[item], holders.values[cell])


@lean
def has_item(database: Database, row: int, item: int) -> bool:
    if item < len(database.bitmaps):
        return has_bit(database.bitmaps[item], row)
    rows = database.rows
    cell = rows.starts[row + 1] - 1
    while cell > rows.starts[row] and rows.values[cell] > item:
        cell -= 1
    return bool(rows.values[cell] == item)


@inlined
def find_rows(database: Database, itemset: Int32s, scratch: Words, found: Int32s) -> int:
    """Write the rows that hold all of two or more items into `found`, and return how many there are."""
    if itemset[-1] >= len(database.bitmaps):
        return find_rare_rows(database, itemset, found)
    intersect_into(scratch, database.bitmaps[itemset[0]], database.bitmaps[itemset[1]])
    for index in range(2, len(itemset)):
        bitmap = database.bitmaps[itemset[index]]
        for word in range(len(scratch)):
            scratch[word] &= bitmap[word]
    return list_positions(scratch, found)


@lean
def find_rare_rows(database: Database, itemset: Int32s, found: Int32s) -> int:
    count, holders = 0, database.holders
    for cell in range(holders.starts[itemset[-1]], holders.starts[itemset[-1] + 1]):
        row, index = holders.values[cell], len(itemset) - 2
        while index >= 0 and has_item(database, row, itemset[index]):
            index -= 1
        found[count] = row
        count += index < 0
    return count
