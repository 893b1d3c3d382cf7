"""Which redescriptions may be published: in their shortest form, within all limits, and no tautology."""

import math

import numpy as np

from sqlmine.udfs.arrays import Flags, Int64s
from sqlmine.udfs.redescriptions.literals import column_of, is_complete
from sqlmine.udfs.redescriptions.measures import (
    Counts,
    chance_jaccard,
    count_rows,
    log10_p,
    log10_weakest_p,
    sizes,
)
from sqlmine.udfs.redescriptions.minimising import minimised
from sqlmine.udfs.redescriptions.pool import Pool, best_of_equals, pool_of, within
from sqlmine.udfs.redescriptions.queries import Index, rows_of
from sqlmine.udfs.redescriptions.selection import column_sets
from sqlmine.udfs.redescriptions.space import Limits, Space, Views

LEAST_REQUIRED_SHARE = 0.1


def screened(space: Space, queries: Int64s) -> Pool:
    queries = minimised(space.bitmaps, queries[is_complete(queries)])
    queries = queries[is_complete(queries) & has_required(space, queries) & ~has_copies(space.views, queries)]
    counts = counts_of(space.bitmaps, queries, space.settings.missing)
    return distinct(space, passing(pool_of(space, queries), counts, space.limits))


def distinct(space: Space, pool: Pool) -> Pool:
    """One for each support and set of columns. Which columns suit the set best is for selection to say."""
    return pool.take(best_of_equals(pool, column_sets(space, pool.queries)))


def counts_of(index: Index, queries: Int64s, missing: str) -> Counts:
    true = rows_of(index, queries)
    return count_rows(true, true if missing == "where" else rows_of(index, queries, or_unknown=True), missing)


def passing(pool: Pool, counts: Counts, limits: Limits) -> Pool:
    """The pool measured by these counts, without those that break a limit or have a query that is idle."""
    p_values = log10_p(counts.support, counts.query_support, limits.rows)
    passes = within(limits, counts.support, counts.jaccard, p_values)
    passes &= log10_weakest_p(counts, limits.rows) <= math.log10(limits.max_p_value)
    chance = chance_jaccard(counts.query_support, limits.rows)
    passes &= counts.jaccard - chance >= limits.min_gain * (1 - chance)
    passes &= (counts.query_support < limits.rows).all(axis=1)
    measured = pool._replace(jaccard=counts.jaccard, log10_p=p_values)
    return measured if passes.all() else measured.take(passes)  # On a long table the copy is large.


def has_required(space: Space, queries: Int64s) -> Flags:
    """Whether each required column decides a fair share of its query's rows, and is no mere token."""
    has_all = np.ones(len(queries), bool)
    for view, required in enumerate(space.views.required):
        query = queries[:, view]
        for column in space.views.columns[view, :required]:
            rows = rows_of(space.bitmaps, query)
            without = rows_of(space.bitmaps, np.where(column_of(query) == column, 0, query))
            has_all &= sizes(rows ^ without) >= LEAST_REQUIRED_SHARE * sizes(rows | without)
    return has_all


def has_copies(views: Views, queries: Int64s) -> Flags:
    """Whether two of a redescription's queries use near copies of one column."""
    family = np.where(queries != 0, views.family[column_of(queries)], -1)
    found = np.zeros(len(queries), bool)
    for view in range(1, queries.shape[1]):
        own, earlier = family[:, view, None, None, :], family[:, :view, :, None]
        found |= ((own == earlier) & (own >= 0)).any(axis=(1, 2, 3))
    return found
