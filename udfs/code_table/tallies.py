"""What is published about each pattern: who holds it, who uses it, and the counts behind its rules."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import count, count_both, set_bit
from sqlmine.udfs.code_table.cover import BLOCK_ROWS, Block, cover_block, free_rows, new_block, slots_of
from sqlmine.udfs.code_table.records import Records
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.lists import Lists, starts_of

STRIP_WORDS = 64


class Holders(NamedTuple):
    bitmaps: Words  # [pattern, word] the rows with all its items
    lacking: Int64s  # [cell of the patterns] the mined rows with all the pattern's items but this one


def find_holders(rows: Lists, tables: list[Lists], n_items: int, mined: Words) -> list[Holders]:
    """For the patterns of each table, in one pass over the rows. `mined` has a bitmap a table."""
    values = np.concatenate([patterns.values for patterns in tables])
    starts = starts_of(np.concatenate([patterns.lengths() for patterns in tables]))
    firsts = starts_of(np.array([patterns.size for patterns in tables]))
    # Items in no pattern share a line of the strip, which keeps it small on wide data.
    items = np.unique(values)
    line_of = np.full(n_items, len(items), np.int32)
    line_of[items] = np.arange(len(items))
    rows, patterns = Lists(rows.starts, line_of[rows.values]), Lists(starts, line_of[values])
    holders = Holders(np.zeros((patterns.size, mined.shape[1]), np.uint64), np.zeros(len(values), np.int64))
    table_of = np.repeat(np.arange(len(tables)), np.diff(firsts))
    fill_holders(rows, patterns, len(items) + 1, table_of, mined, holders)
    return [
        Holders(holders.bitmaps[first:end], holders.lacking[starts[first] : starts[end]])
        for first, end in pairwise(firsts)
    ]


def find_users(rows: Lists, patterns: Lists, n_items: int, among: Words) -> Words:
    """For each pattern, the bitmap of the rows whose cover uses it."""
    users = np.zeros((patterns.size, len(among)), np.uint64)
    block = new_block(n_items, n_items + patterns.size)
    fill_users(rows, slots_of(patterns, n_items), patterns.values, block, among, users)
    return users


@kernel
def fill_users(rows: Lists, slots: Records, pool: Int32s, block: Block, among: Words, users: Words) -> None:
    n_items = len(block.free)
    for word in range(len(among)):
        n_freed = free_rows(block, rows, word * BLOCK_ROWS, among[word])
        for index in range(cover_block(block, n_freed, slots, pool)):
            if block.codes[index] >= n_items:
                users[block.codes[index] - n_items, word] = block.rows[index]


@kernel
def fill_holders(
    rows: Lists, patterns: Lists, n_items: int, table_of: Int64s, mined: Words, holders: Holders
) -> None:
    """Rows go through in strips of several blocks, so that the loops over words vectorise."""
    strip = np.zeros((n_items, STRIP_WORDS), np.uint64)
    complete, nearly = np.empty(STRIP_WORDS, np.uint64), np.empty(STRIP_WORDS, np.uint64)
    for first in range(0, mined.shape[1], STRIP_WORDS):
        n_words = min(STRIP_WORDS, mined.shape[1] - first)
        mark_strip(strip, rows, first * BLOCK_ROWS, True)
        for pattern in range(len(holders.bitmaps)):
            start, end = patterns.starts[pattern], patterns.starts[pattern + 1]
            match_strip(strip, patterns.values[start:end], complete, nearly)
            for word in range(n_words):
                holders.bitmaps[pattern, first + word] = complete[word]
                nearly[word] &= mined[table_of[pattern], first + word] & ~complete[word]
            n_nearly = count(nearly)
            for cell in range(start, end if n_nearly else start):
                holders.lacking[cell] += n_nearly - count_both(nearly, strip[patterns.values[cell]])
        mark_strip(strip, rows, first * BLOCK_ROWS, False)


@lean
def mark_strip(strip: Words, rows: Lists, first: int, present: bool) -> None:
    for row in range(first, min(first + STRIP_WORDS * BLOCK_ROWS, len(rows.starts) - 1)):
        for item in rows.values[rows.starts[row] : rows.starts[row + 1]]:
            if present:
                set_bit(strip[item], row - first)
            else:
                strip[item, (row - first) >> 6] = 0


@lean
def match_strip(strip: Words, itemset: Int32s, complete: Words, nearly: Words) -> None:
    """Find the rows that lack none of the items, and those that lack at most one."""
    for word in range(len(complete)):
        complete[word] = nearly[word] = ~np.uint64(0)
    for item in itemset:
        present = strip[item]
        for word in range(len(complete)):
            nearly[word] = (nearly[word] & present[word]) | complete[word]
            complete[word] &= present[word]
