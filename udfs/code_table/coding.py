"""Coding any rows with finished code tables: their covers, their bits, and the table that suits each best.

Every usage is raised by one (Laplace), so that an entry that was never used has a code word too. One more
word is an escape, which announces an item from outside the alphabet.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import word_count
from sqlmine.udfs.code_table.cover import cover_rows
from sqlmine.udfs.code_table.tallies import find_holders
from sqlmine.udfs.job import Job
from sqlmine.udfs.lists import Lists, rows_from_cells, starts_of

CHUNK_ROWS = 1 << 16
GRAIN = 2.0**-32  # Lengths are multiples of this, so that a row's sum is exact in any order.


class Coder(NamedTuple):
    """Item i has the code i, and pattern j the code n_items + j."""

    patterns: Lists  # in cover order
    bits: Floats  # [code]

    @property
    def n_items(self) -> int:
        return len(self.bits) - self.patterns.size

    def cover(self, rows: Lists) -> Lists:
        return cover_rows(rows, self.patterns, self.n_items)

    def row_bits(self, rows: Lists) -> Floats:
        return sum_lists(self.cover(rows), self.bits)

    def itemsets(self) -> Lists:
        """The items of each code."""
        return concatenate([single_items(self.n_items), self.patterns])


class Covers(NamedTuple):
    """Rows covered by several tables. A word is a code in use; each table's words are in cover order."""

    words: Lists  # [row], rising
    itemsets: Lists  # [word]
    bits: Floats  # [word]
    tables: Int32s  # [word]
    codes: Int32s  # [word]


def new_coder(patterns: Lists, usages: Int64s) -> Coder:
    """A table whose items all count as known."""
    return Coder(patterns, on_grain(np.log2(smoothed_total(usages) / (usages + 1))))


def escaping_coders(tables: Sequence[tuple[Lists, Int64s]], n_unseen: int) -> list[Coder]:
    """Tables, as patterns and usages, that also code `n_unseen` items numbered after their own.

    Such an item costs the longest escape of any table, so that it favours none, and then as many bits
    as name one item of an alphabet with one more.
    """
    n_known = len(tables[0][1]) - tables[0][0].size
    longest = max(smoothed_total(usages) for _, usages in tables)
    unseen = on_grain(np.full(n_unseen, np.log2(longest) + np.log2(n_known + 1)))
    coders = (new_coder(*table) for table in tables)
    return [
        Coder(patterns, np.concatenate([bits[:n_known], unseen, bits[n_known:]])) for patterns, bits in coders
    ]


def smoothed_total(usages: Int64s) -> int:
    return int(usages.sum()) + len(usages) + 1


def on_grain(bits: Floats) -> Floats:
    return np.asarray(np.ceil(bits / GRAIN) * GRAIN)


def single_items(n_items: int) -> Lists:
    return Lists(np.arange(n_items + 1), np.arange(n_items, dtype=np.int32))


def concatenate(parts: Sequence[Lists]) -> Lists:
    lengths = np.concatenate([part.lengths() for part in parts])
    return Lists(starts_of(lengths), np.concatenate([part.values for part in parts]))


def between(rows: Lists, first: int, end: int) -> Lists:
    """The rows from `first` up to `end`, without a copy of their items."""
    starts = rows.starts[first : end + 1]
    return Lists(starts - starts[0], rows.values[starts[0] : starts[-1]])


def sum_lists(lists: Lists, weights: Floats) -> Floats:
    return np.bincount(lists.owners(), weights[lists.values], lists.size).astype(np.float64)


def holder_bitmaps(rows: Lists, itemsets: Lists, n_items: int) -> Words:
    """For each itemset, the rows that hold all its items."""
    nobody = np.zeros((1, word_count(rows.size)), np.uint64)
    return find_holders(rows, [itemsets], n_items, nobody)[0].bitmaps


def bits_by_table(job: Job, coders: list[Coder], rows: Lists) -> Floats:
    """[row, table] the length of each row under each table."""
    return np.concatenate(job.map(chunk_bits, (coders, rows), chunk_firsts(rows)))


def chunk_firsts(rows: Lists) -> range:
    """No rows make one empty chunk, so that a result keeps its shape."""
    return range(0, max(rows.size, 1), CHUNK_ROWS)


def chunk_bits(shared: tuple[list[Coder], Lists], first: int, stop: Stop) -> Floats:
    coders, rows = shared
    chunk = between(rows, first, first + CHUNK_ROWS)
    return np.column_stack([np.zeros(chunk.size) if stop[0] else coder.row_bits(chunk) for coder in coders])


def shares_of(bits: Floats) -> Floats:
    """Each line's lengths as probabilities."""
    odds = np.exp2(bits.min(axis=1, keepdims=True) - bits)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def shortest_tables(job: Job, coders: list[Coder], rows: Lists) -> Int64s:
    if len(coders) == 1:
        return np.zeros(rows.size, np.int64)
    return np.concatenate(job.map(chunk_tables, (coders, rows), chunk_firsts(rows)))


def chunk_tables(shared: tuple[list[Coder], Lists], first: int, stop: Stop) -> Int64s:
    return np.asarray(chunk_bits(shared, first, stop).argmin(axis=1))


def cover_by(coders: list[Coder], rows: Lists, tables: Int64s) -> Covers:
    """Cover each row with its own one of the tables."""
    owners, words, parts, n_words = [], [], [], 0
    for table, coder in enumerate(coders):
        own = np.flatnonzero(tables == table).astype(np.int32)
        covers = coder.cover(rows.take(own))
        codes = np.roll(np.arange(len(coder.bits), dtype=np.int32), coder.patterns.size)
        codes = codes[np.bincount(covers.values, minlength=len(codes))[codes] > 0]
        word_of = np.empty(len(coder.bits), np.int32)
        word_of[codes] = n_words + np.arange(len(codes))
        owners.append(own[covers.owners()])
        words.append(word_of[covers.values])
        parts.append((coder.itemsets().take(codes), coder.bits[codes], np.full_like(codes, table), codes))
        n_words += len(codes)
    itemsets, *columns = zip(*parts, strict=True)
    by_row = rows_from_cells(np.concatenate(owners), np.concatenate(words), rows.size, n_words)
    return Covers(by_row, concatenate(itemsets), *map(np.concatenate, columns))


def leading(lists: Lists, count: int) -> Int32s:
    """[place, list] the first values of each list, and -1 past its end."""
    places = np.arange(count)[:, None]
    cells = np.where(places < lists.lengths(), lists.starts[:-1] + places, -1)
    return np.asarray(np.append(lists.values, np.int32(-1))[cells])
