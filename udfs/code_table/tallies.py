"""What is published about each pattern: who holds it, who uses it, and the counts behind its rules."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int64s, Words
from sqlmine.udfs.bitmaps import popcount, word_count
from sqlmine.udfs.code_table.cover import BLOCK_ROWS, Block, cover_block, free_rows, new_block, slots_of
from sqlmine.udfs.code_table.records import Record, Records
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.lists import Lists


class Tally(NamedTuple):
    holding: Words  # [pattern, word] the rows with all its items
    using: Words  # [pattern, word] the table's own rows whose cover uses it
    lacking: Int64s  # [cell of the patterns] the mined rows with all the pattern's items but this one


def tally_patterns(rows: Lists, patterns: Lists, n_items: int, own: Words, mined: Words) -> Tally:
    """`own` is the rows of the table's class, and `mined` those of them that are not held out."""
    holding, using = np.zeros((2, patterns.size, word_count(rows.size)), np.uint64)
    tally = Tally(holding, using, np.zeros(len(patterns.values), np.int64))
    block = new_block(n_items, n_items + patterns.size)
    fill_tally(rows, slots_of(patterns, n_items), patterns, block, own, mined, tally)
    return tally


@kernel
def fill_tally(
    rows: Lists, slots: Records, patterns: Lists, block: Block, own: Words, mined: Words, tally: Tally
) -> None:
    n_items = len(block.free)
    for word in range(len(own)):
        n_freed = free_rows(block, rows, word * BLOCK_ROWS)
        for pattern in range(len(slots)):
            holding = count_near_misses(block.free, slots[pattern], patterns, mined[word], tally.lacking)
            if holding:
                tally.holding[pattern, word] = holding
        for index in range(cover_block(block, n_freed, slots, patterns.values)):
            if block.codes[index] >= n_items:
                tally.using[block.codes[index] - n_items, word] = block.rows[index] & own[word]


@lean
def count_near_misses(
    present: Words, slot: Record, patterns: Lists, mined: np.uint64, lacking: Int64s
) -> np.uint64:
    """Count the block's rows that lack just one item of a pattern, and return those that lack none."""
    complete, nearly, cell = present[slot.last], mined, slot.end - 2
    while (complete | nearly) and cell >= slot.start:
        rows = present[patterns.values[cell]]
        complete, nearly = complete & rows, (nearly & rows) | complete
        cell -= 1
    nearly &= mined & ~complete
    if nearly:
        for cell in range(slot.start, slot.end):
            lacking[cell] += popcount(nearly & ~present[patterns.values[cell]])
    return np.uint64(complete)
