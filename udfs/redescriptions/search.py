"""The whole search: the framework, polishing, and one set of redescriptions for each row of weights.

A large table is searched on a sample. A shortlist is then counted again on all rows, block by block.
"""

import math
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s, Stop
from sqlmine.udfs.job import Job
from sqlmine.udfs.redescriptions.blocks import BLOCK_ROWS, on_all_rows
from sqlmine.udfs.redescriptions.copies import families
from sqlmine.udfs.redescriptions.framework import run_framework
from sqlmine.udfs.redescriptions.polishing import ROUNDS, polished
from sqlmine.udfs.redescriptions.pool import Pool, empty_pool, joined
from sqlmine.udfs.redescriptions.queries import index_of
from sqlmine.udfs.redescriptions.screening import distinct, screened
from sqlmine.udfs.redescriptions.seeds import random_starts
from sqlmine.udfs.redescriptions.selection import in_order
from sqlmine.udfs.redescriptions.space import Limits, Settings, Space, Views
from sqlmine.udfs.table import Table

STARTS_PER_TASK, SCREENED_PER_TASK = 120, 1000
LEAST_POLISHED = 500  # Of the framework's results; more if there are over four times as many random starts.
LEAST_SAMPLE_SUPPORT = 20  # Fewer rows than this in a sample say little about the whole table.
SHORTLIST_FACTOR = 4
GRACE_SECONDS = 0.2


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
        shortlists = choose_in_time(job, space, pool, weights, SHORTLIST_FACTOR * wanted)
        pool = on_all_rows(job, table, pool.take(np.unique(np.concatenate(shortlists))), limits)
    sets = choose_in_time(job, space._replace(limits=limits), pool, weights, wanted)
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
        sample = np.random.default_rng(job.options["seed"]).choice(limits.rows, rows, replace=False)
        table, limits = table.take(np.sort(sample).astype(np.int32)), scaled(limits, rows)
    floor = min(job.options["refinement_jaccard"], limits.min_jaccard)
    settings = job.settings(Settings, refinement_jaccard=floor)
    return Space(table.codes, index_of(table), views, limits, settings)


def scaled(limits: Limits, rows: int) -> Limits:
    """The limits for a sample of this many rows."""
    least, most = (math.ceil(size * rows / limits.rows) for size in (limits.min_support, limits.max_support))
    least = max(least, min(limits.min_support, LEAST_SAMPLE_SUPPORT, most // 2))
    return limits._replace(rows=rows, min_support=least, max_support=most)


def candidates(job: Job, space: Space) -> Pool:
    """All that may be published. Random starts go first, as they give results soonest."""
    polishing, starts = space.settings.algorithm == "polished", job.options["starts"]
    batches = [(first, min(STARTS_PER_TASK, starts - first)) for first in range(0, starts, STARTS_PER_TASK)]
    pools = job.map(polish_random_starts, space, batches) if polishing else []
    stored = run_framework(job, space)
    pools += job.map(screen, space, in_batches(stored, SCREENED_PER_TASK))
    if polishing:
        drawn = stored[space.random("drawn").permutation(len(stored))[: max(starts // 4, LEAST_POLISHED)]]
        pools += job.map(polish_stored, space, in_batches(drawn, STARTS_PER_TASK))
    return distinct(space, joined([empty_pool(space), *filter(None, pools)]))


def in_batches(queries: Int64s, size: int) -> list[tuple[int, Int64s]]:
    return [(first, queries[first : first + size]) for first in range(0, len(queries), size)]


def screen(space: Space, batch: tuple[int, Int64s], _stop: Stop) -> Pool | None:
    return screened(space, batch[1])


def polish_random_starts(space: Space, batch: tuple[int, int], stop: Stop) -> Pool | None:
    if stop[0]:
        return None
    random = space.random("starts", batch[0])
    return screened(space, polished(space, random_starts(space, batch[1], random), random, stop))


def polish_stored(space: Space, batch: tuple[int, Int64s], stop: Stop) -> Pool | None:
    return (
        None
        if stop[0]
        else screened(space, polished(space, batch[1], space.random("stored", batch[0]), stop))
    )


def choose_in_time(job: Job, space: Space, pool: Pool, weights: Floats, wanted: int) -> list[Int64s]:
    """A set for each row of weights. Once the job must stop, each gets a moment more and may stay short."""
    sets = []
    for row in weights:
        chosen, deadline = [], math.inf
        for best in in_order(space, pool, row, wanted):
            chosen.append(best)
            if job.should_stop():
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS / len(weights))
            if time.monotonic() > deadline:
                break
        sets.append(np.array(chosen, np.int64))
    return sets


def memory_needed(table: Table, views: int, options: Mapping[str, Any]) -> float:
    """Roughly the bytes of a search: indexes, candidates, the test for copies, and the result's bitmaps."""
    columns, rows = table.codes.shape
    searched = min(rows, options["search_rows"])
    indexes = float((table.last_code + 1).sum()) * (searched + 2 * min(rows, BLOCK_ROWS)) / 8
    held = ROUNDS * options["starts"] + options["restarts"] * options["max_stored"]
    candidates = held * (searched / 2 + 16 * views * options["max_conditions"])
    results = options["max_patterns"] * len(options["weights"]) * (views + SHORTLIST_FACTOR) * rows / 2
    return float(indexes + candidates + 16 * columns**2 + results)
