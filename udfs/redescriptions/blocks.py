"""Queries on all rows of a table, a block at a time, since an index of them all would dwarf the table."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop, Words
from sqlmine.udfs.bitmaps import word_count
from sqlmine.udfs.job import Job, Shared
from sqlmine.udfs.redescriptions.measures import Counts, in_all, in_any, summed
from sqlmine.udfs.redescriptions.pool import Pool
from sqlmine.udfs.redescriptions.queries import Index, index_of, rows_of
from sqlmine.udfs.redescriptions.screening import counts_of, passing
from sqlmine.udfs.redescriptions.space import Limits
from sqlmine.udfs.table import Table

Figures = TypeVar("Figures")

BLOCK_ROWS, BLOCKS_PER_WAVE = 1 << 14, 64


def block_starts(table: Table) -> range:
    return range(0, len(table.held_out), BLOCK_ROWS)


def block_index(table: Table, start: int) -> Index:
    return index_of(table._replace(codes=table.codes[:, start : start + BLOCK_ROWS].copy()))


def count_block(shared: tuple[Table, Int64s, str], start: int, _stop: Stop) -> tuple[Counts, Words]:
    """The counts, and the supports stacked on the unions."""
    table, queries, missing = shared
    index = block_index(table, start)
    true = rows_of(index, queries)
    return counts_of(index, queries, missing), np.stack([in_all(true), in_any(true)])


def query_block(shared: tuple[Table, Int64s, int], start: int, _stop: Stop) -> tuple[None, Words]:
    table, queries, sides = shared
    index = block_index(table, start)
    return None, np.stack([rows_of(index, queries, or_unknown=side > 0) for side in range(sides)])


def over_blocks(
    job: Job, function: Callable[[Shared, int, Stop], tuple[Figures, Words]], shared: Shared, table: Table
) -> tuple[list[Figures], Words]:
    """Each block's figures, and the blocks' bitmaps side by side. In waves, or they would be held twice."""
    starts, figures, whole = block_starts(table), [], None
    for first in range(0, len(starts), BLOCKS_PER_WAVE):
        wave = starts[first : first + BLOCKS_PER_WAVE]
        for start, (its_figures, part) in zip(wave, job.map(function, shared, wave), strict=True):
            if whole is None:
                whole = np.empty((*part.shape[:-1], word_count(len(table.held_out))), np.uint64)
            whole[..., start // 64 : start // 64 + part.shape[-1]] = part
            figures.append(its_figures)
    return figures, np.asarray(whole)


def on_all_rows(job: Job, table: Table, pool: Pool, limits: Limits) -> Pool:
    """A pool from a sample, measured again on the whole table. Those that now break a limit go."""
    shared = table, pool.queries, job.options["missing"]
    counts, (support, union) = over_blocks(job, count_block, shared, table)
    return passing(pool._replace(support=support, union=union), summed(counts), limits)


def bitmaps_of(job: Job, queries: Int64s) -> tuple[Words, Words]:
    """Where each query is true, and where it is true or unknown, if the measure tells the two apart."""
    sides = 1 if job.options["missing"] == "where" else 2
    _, bitmaps = over_blocks(job, query_block, (job.table, queries, sides), job.table)
    return bitmaps[0], bitmaps[-1]
