"""The whole search: the framework, polishing, and one set of redescriptions for each row of weights.

A large table is searched on a sample. A shortlist is then counted again on all rows, block by block.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.job import Job
from sqlmine.udfs.redescriptions.copies import families
from sqlmine.udfs.redescriptions.framework import run_framework
from sqlmine.udfs.redescriptions.measures import Counts
from sqlmine.udfs.redescriptions.polishing import polished
from sqlmine.udfs.redescriptions.pool import Pool, joined
from sqlmine.udfs.redescriptions.queries import index_of, rows_of
from sqlmine.udfs.redescriptions.screening import counts_of, distinct, passing, screened
from sqlmine.udfs.redescriptions.seeds import random_starts
from sqlmine.udfs.redescriptions.selection import choose
from sqlmine.udfs.redescriptions.space import Limits, Settings, Space, Views
from sqlmine.udfs.table import Table

STARTS_PER_TASK = 240
STARTS_PER_PATTERN, LEAST_STARTS = 25, 2000
FRAMEWORK_SHARE = 0.25  # As many of the framework's results are polished as this share of the random starts.
LEAST_SAMPLE_SUPPORT = 20  # Fewer rows than this in a sample say little about the whole table.
SHORTLIST_FACTOR = 4
BLOCK_ROWS = 2**15


class Found(NamedTuple):
    space: Space
    candidates: int
    queries: Int64s  # [redescription, view, place]
    sets: list[Int64s]  # For each row of weights, its redescriptions by number, in the order chosen.


def search(job: Job, table: Table, views: Views, limits: Limits, weights: Floats) -> Found:
    """Search the rows of `table`, which are all for training."""
    space = search_space(job, table, views, limits)
    pool = candidates(job, space)
    found, wanted = pool.size, space.settings.max_patterns
    if space.limits.rows < limits.rows:
        shortlists = [choose(space, pool, row, SHORTLIST_FACTOR * wanted) for row in weights]
        pool = pool.take(np.unique(np.concatenate(shortlists)))
        pool = passing(pool, counted_in_blocks(job, table, pool.queries), limits)
    sets = [choose(space, pool, row, wanted) for row in weights]
    numbers = {chosen: number for number, chosen in enumerate(dict.fromkeys(np.concatenate(sets)))}
    renumbered = [np.array([numbers[chosen] for chosen in members], np.int64) for members in sets]
    return Found(space, found, pool.queries[list(numbers)], renumbered)


def views_of(table: Table, view_of: Int32s, required: Flags, max_correlation: float) -> Views:
    sizes = np.bincount(view_of)
    columns = np.zeros((len(sizes), sizes.max()), np.int32)
    for view, size in enumerate(sizes):
        members = np.flatnonzero(view_of == view)
        columns[view, :size] = members[np.argsort(~required[members], stable=True)]
    counts = np.bincount(view_of[required], minlength=len(sizes))
    return Views(columns, sizes, counts, families(table, view_of, max_correlation))


def search_space(job: Job, table: Table, views: Views, limits: Limits) -> Space:
    rows = job.options["search_rows"]
    if limits.rows > rows:
        random = np.random.default_rng(job.options["seed"] % 2**64)
        table = table.take(np.sort(random.choice(limits.rows, rows, replace=False)).astype(np.int32))
        least, most = (
            math.ceil(size * rows / limits.rows) for size in (limits.min_support, limits.max_support)
        )
        least = max(least, min(limits.min_support, LEAST_SAMPLE_SUPPORT, most // 2))
        limits = limits._replace(rows=rows, min_support=least, max_support=most)
    floor = min(job.options["refinement_jaccard"] or 0.8 * limits.min_jaccard, limits.min_jaccard)
    return Space(
        table.codes, index_of(table), views, limits, job.settings(Settings, refinement_jaccard=floor)
    )


def candidates(job: Job, space: Space) -> Pool:
    """All that may be published. Random starts go first, as they give results soonest."""
    starts = job.options["starts"]
    if starts is None:
        starts = max(LEAST_STARTS, STARTS_PER_PATTERN * space.settings.max_patterns)
    polishing, random = space.settings.algorithm == "polished", space.random("starts")
    pools = polish_all(job, space, random_starts(space, starts, random)) if polishing else []
    stored = run_framework(job, space)
    pools += job.map(screened, space, in_tasks(stored, 4 * STARTS_PER_TASK))
    if polishing:
        wanted = int(FRAMEWORK_SHARE * max(starts, LEAST_STARTS))
        pools += polish_all(job, space, stored[random.permutation(len(stored))[:wanted]])
    return distinct(space, joined(pools))


def in_tasks(queries: Int64s, size: int) -> list[Int64s]:
    return [queries[start : start + size] for start in range(0, max(len(queries), 1), size)]


def polish_all(job: Job, space: Space, starts: Int64s) -> list[Pool]:
    return job.map(polish_task, space, enumerate(in_tasks(starts, STARTS_PER_TASK)))


def polish_task(space: Space, task: tuple[int, Int64s], stop: Stop) -> Pool:
    number, starts = task
    return screened(space, polished(space, starts, space.random("polishing", number), stop), stop)


def blocks_of(table: Table) -> list[Table]:
    return [
        table.take(np.arange(start, min(start + BLOCK_ROWS, len(table.held_out)), dtype=np.int32))
        for start in range(0, len(table.held_out), BLOCK_ROWS)
    ]


def count_block(shared: tuple[Int64s, str], block: Table, _stop: Stop) -> Counts:
    return counts_of(index_of(block), *shared)


def counted_in_blocks(job: Job, table: Table, queries: Int64s) -> Counts:
    counts = job.map(count_block, (queries, job.options["missing"]), blocks_of(table))
    return Counts._make(np.sum(parts, axis=0) for parts in zip(*counts, strict=True))


def bitmaps_of(table: Table, queries: Int64s) -> tuple[Words, Words]:
    """For all rows of the table: where each query is true, and where it is true or unknown."""
    indexes = map(index_of, blocks_of(table))
    parts = [(rows_of(index, queries), rows_of(index, queries, or_unknown=True)) for index in indexes]
    true, possible = (np.concatenate(side, axis=-1) for side in zip(*parts, strict=True))
    return true, possible
