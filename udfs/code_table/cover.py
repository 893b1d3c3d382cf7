"""The cover routine: each pattern in turn takes the rows in which all its items are still free.

Rows go through in blocks of 64, one bit each, so that a pattern is tested on a block with a few ANDs.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import ONE, lowest_bit
from sqlmine.udfs.code_table.records import Records, new_records, record_type
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.lists import Lists, gather

BLOCK_ROWS = 64
# A pattern's place in the cover order. Its items are pool[start:end]; the last two rule out most blocks.
SLOT = record_type(code=np.int32, start=np.int32, end=np.int32, last=np.uint32, second_last=np.uint32)


class Block(NamedTuple):
    free: Words  # [item] the rows in which it is still to be covered
    freed: Int32s  # the items that have been set in `free`
    codes: Int32s  # the cover: these codes, in cover order,
    rows: Words  # are used in these rows


def new_block(n_items: int, n_codes: int) -> Block:
    free, freed = np.zeros(n_items, np.uint64), np.empty(n_items + 1, np.int32)
    return Block(free, freed, np.empty(n_codes + 1, np.int32), np.empty(n_codes, np.uint64))


def cover_rows(rows: Lists, patterns: Lists, n_items: int) -> Lists:
    """The codes that cover each row, given the patterns in cover order.

    Pattern j has the code n_items + j. An item that no pattern takes is covered by its own number.
    """
    return cover_with(rows, slots_of(patterns, n_items), patterns.values, n_items)


def cover_with(rows: Lists, slots: Records, pool: Int32s, n_items: int) -> Lists:
    """As `cover_rows`, for a caller that tries many selections of one table's slots."""
    ends, codes = rows.starts[:-1].copy(), np.empty_like(rows.values)
    write_covers(rows, slots, pool, new_block(n_items, n_items + len(slots)), codes, ends)
    return gather(rows.starts[:-1], ends - rows.starts[:-1], codes)


def slots_of(patterns: Lists, n_items: int) -> Records:
    slots = new_records(patterns.size, SLOT)
    slots.code, slots.start, slots.end = (
        n_items + np.arange(len(slots)),
        patterns.starts[:-1],
        patterns.starts[1:],
    )
    slots.last, slots.second_last = patterns.values[slots.end - 1], patterns.values[slots.end - 2]
    return slots


@lean
def free_item(block: Block, n_freed: int, item: int, rows: np.uint64) -> int:
    """Ask for an item to be covered in some rows. Returns the new number of freed items."""
    was_free = block.free[item]
    block.freed[n_freed], block.free[item] = item, was_free | rows
    return int(n_freed + (was_free == 0))


@lean
def cover_block(block: Block, n_freed: int, slots: Records, pool: Int32s) -> int:
    """Cover all that is free, which leaves the block empty. Returns the number of codes used."""
    n_used, free = 0, block.free
    for index in range(len(slots)):
        slot = slots[index]
        rows = free[slot.last] & free[slot.second_last]
        cell = slot.end - 3
        while rows and cell >= slot.start:
            rows &= free[pool[cell]]
            cell -= 1
        if rows:
            for cell in range(slot.start, slot.end):
                free[pool[cell]] &= ~rows
            block.codes[n_used], block.rows[n_used] = slot.code, rows
            n_used += 1
    for index in range(n_freed):
        item = block.freed[index]
        if free[item]:
            block.codes[n_used], block.rows[n_used], free[item] = item, free[item], 0
            n_used += 1
    return n_used


@lean
def append_codes(block: Block, n_used: int, covers: Int32s, ends: Int64s) -> None:
    """Write a block's cover row by row. Row i of the block continues at covers[ends[i]]."""
    for index in range(n_used):
        rows = block.rows[index]
        while rows:
            row = lowest_bit(rows)
            covers[ends[row]] = block.codes[index]
            ends[row] += 1
            rows &= rows - ONE


@lean
def free_rows(block: Block, rows: Lists, first: int, chosen: np.uint64) -> int:
    """Free all items of the chosen rows of the block that begins at row `first`."""
    n_freed = 0
    while chosen:
        bit = lowest_bit(chosen)
        for cell in range(rows.starts[first + bit], rows.starts[first + bit + 1]):
            n_freed = free_item(block, n_freed, rows.values[cell], ONE << np.uint64(bit))
        chosen &= chosen - ONE
    return n_freed


@kernel
def write_covers(
    rows: Lists, slots: Records, pool: Int32s, block: Block, codes: Int32s, ends: Int64s
) -> None:
    for first in range(0, len(ends), BLOCK_ROWS):
        every_row = ~np.uint64(0) >> np.uint64(max(first + BLOCK_ROWS - len(ends), 0))
        n_used = cover_block(block, free_rows(block, rows, first, every_row), slots, pool)
        append_codes(block, n_used, codes, ends[first:])
