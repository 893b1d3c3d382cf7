"""Queries on all rows of a table, a block at a time, since an index of them all would dwarf the table."""

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop, Words
from sqlmine.udfs.job import Job
from sqlmine.udfs.redescriptions.measures import Counts, in_all, in_any
from sqlmine.udfs.redescriptions.pool import Pool
from sqlmine.udfs.redescriptions.queries import Index, index_of, rows_of
from sqlmine.udfs.redescriptions.screening import counts_of, passing
from sqlmine.udfs.redescriptions.space import Limits
from sqlmine.udfs.table import Table

BLOCK_ROWS = 1 << 14


def block_starts(table: Table) -> range:
    return range(0, len(table.held_out), BLOCK_ROWS)


def block_index(table: Table, start: int) -> Index:
    return index_of(table._replace(codes=table.codes[:, start : start + BLOCK_ROWS].copy()))


def count_block(shared: tuple[Table, Int64s, str], start: int, _stop: Stop) -> tuple[Counts, Words, Words]:
    table, queries, missing = shared
    index = block_index(table, start)
    true = rows_of(index, queries)
    return counts_of(index, queries, missing), in_all(true), in_any(true)


def on_all_rows(job: Job, table: Table, pool: Pool, limits: Limits) -> Pool:
    """A pool from a sample, measured again on the whole table. Those that now break a limit go."""
    blocks = job.map(count_block, (table, pool.queries, job.options["missing"]), block_starts(table))
    counts, supports, unions = zip(*blocks, strict=True)
    totals = Counts._make(np.sum(parts, axis=0) for parts in zip(*counts, strict=True))
    return passing(pool._replace(support=np.hstack(supports), union=np.hstack(unions)), totals, limits)


def bitmaps_of(table: Table, queries: Int64s) -> tuple[Words, Words]:
    """Where each query is true, and where it is true or unknown."""
    indexes = (block_index(table, start) for start in block_starts(table))
    parts = [(rows_of(index, queries), rows_of(index, queries, or_unknown=True)) for index in indexes]
    true, possible = (np.concatenate(side, axis=-1) for side in zip(*parts, strict=True))
    return true, possible
