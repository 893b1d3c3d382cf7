"""A set of redescriptions with their rows and measures, as parallel arrays."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int64s, Words
from sqlmine.udfs.redescriptions.measures import fingerprints, in_all, in_any, log10_p, sizes
from sqlmine.udfs.redescriptions.queries import ALL_ROWS, rows_of
from sqlmine.udfs.redescriptions.space import Limits, Space


class Pool(NamedTuple):
    queries: Int64s  # [redescription, view, place]
    support: Words
    union: Words
    jaccard: Floats
    log10_p: Floats

    @property
    def size(self) -> int:
        return len(self.queries)

    @property
    def has_view(self) -> Flags:
        """[redescription, view]"""
        return np.asarray(self.queries.any(axis=2))

    def take(self, which: Flags | Int64s) -> "Pool":
        return Pool._make(field[which] for field in self)


def joined(pools: Sequence[Pool]) -> Pool:
    return Pool._make(np.concatenate(fields) for fields in zip(*pools, strict=True))


def pool_of(space: Space, queries: Int64s) -> Pool:
    """Measure redescriptions, complete or not, over the views that they have."""
    rows, absent = rows_of(space.bitmaps, queries), ~queries.any(axis=2)
    union, query_support = in_any(rows), np.where(absent, space.limits.rows, sizes(rows))
    rows[absent] = ALL_ROWS
    support = in_all(rows) & union
    size = sizes(support)
    jaccard = size / np.maximum(sizes(union), 1)
    return Pool(queries, support, union, jaccard, log10_p(size, query_support, space.limits.rows))


def empty_pool(space: Space) -> Pool:
    return pool_of(space, space.blank(0))


def within(limits: Limits, support: Int64s, jaccard: Floats, log10_p_value: Floats) -> Flags:
    """Which redescriptions meet the paper's constraints."""
    sized = (limits.min_support <= support) & (support <= limits.max_support)
    return sized & (jaccard >= limits.min_jaccard) & (log10_p_value <= math.log10(limits.max_p_value))


def acceptable(limits: Limits, pool: Pool) -> Flags:
    return within(limits, sizes(pool.support), pool.jaccard, pool.log10_p)


def best_of_equals(pool: Pool, detail: Words) -> Int64s:
    """Of the redescriptions that share their support and `detail`, the most accurate, then the shortest."""
    order = np.lexsort((np.count_nonzero(pool.queries, axis=(1, 2)), -pool.jaccard))
    keys = fingerprints(np.hstack([pool.support, detail]))
    return np.sort(order[np.unique(keys[order], return_index=True)[1]])
