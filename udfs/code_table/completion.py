"""Filling in missing values: of a row's completions, the one with the fewest bits."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Stop
from sqlmine.udfs.code_table.coding import CHUNK_ROWS, Coder, between, chunk_firsts, shares_of
from sqlmine.udfs.job import Job
from sqlmine.udfs.lists import Lists, group

MOST_PASSES = 3
NO_ITEM = -1


class Problem(NamedTuple):
    rows: Lists
    gaps: Lists  # [row] the columns in which it has no value
    choices: Lists  # [column] its items; NO_ITEM stands for a false that is no item
    coders: list[Coder]
    class_bits: Floats  # [table]


def complete(job: Job, problem: Problem) -> tuple[Int32s, Floats]:
    """For each gap, its item, and that item's probability given the rest of the completed row."""
    chunks = job.map(complete_chunk, problem, chunk_firsts(problem.rows))
    items, shares = map(np.concatenate, zip(*chunks, strict=True))
    return items, shares


def complete_chunk(problem: Problem, first: int, stop: Stop) -> tuple[Int32s, Floats]:
    """Fill one column at a time, and go round again in rows with several gaps."""
    rows, gaps = (between(lists, first, first + CHUNK_ROWS) for lists in (problem.rows, problem.gaps))
    items, shares = np.full(len(gaps.values), NO_ITEM, np.int32), np.zeros(len(gaps.values))
    owners, is_open = gaps.owners(), np.ones(gaps.size, np.bool_)
    for _ in range(MOST_PASSES):
        before = items.copy()
        for column in np.unique(gaps.values[is_open[owners]]):
            cells = np.flatnonzero((gaps.values == column) & is_open[owners])
            items[cells] = NO_ITEM
            rest = with_items(rows, owners, items).take(owners[cells])
            choices = between(problem.choices, column, column + 1).values
            bits = np.column_stack([bits_with(problem, rest, item, stop) for item in choices])
            items[cells], shares[cells] = choices[bits.argmin(axis=1)], shares_of(bits).max(axis=1)
        is_open = (np.bincount(owners[items != before], minlength=gaps.size) > 0) & (gaps.lengths() > 1)
    return items, shares


def bits_with(problem: Problem, rows: Lists, item: int, stop: Stop) -> Floats:
    """The length of each row with one more item, under the mixture of the classes."""
    if stop[0]:
        return np.zeros(rows.size)
    completed = with_items(rows, np.arange(rows.size, dtype=np.int32), np.full(rows.size, item, np.int32))
    bits = np.column_stack([coder.row_bits(completed) for coder in problem.coders]) + problem.class_bits
    return np.asarray(-np.logaddexp2.reduce(-bits, axis=1))


def with_items(rows: Lists, owners: Int32s, items: Int32s) -> Lists:
    real = items != NO_ITEM
    return group(np.append(rows.owners(), owners[real]), np.append(rows.values, items[real]), rows.size)
