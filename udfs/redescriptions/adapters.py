"""The UDFs that the stages call: mining, and measuring queries that SQL has evaluated."""

import math
from typing import Any

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import pack, word_count
from sqlmine.udfs.job import Job
from sqlmine.udfs.redescriptions import FIGURES, SIGNIFICANCE_LEVEL, literals, measures
from sqlmine.udfs.redescriptions.blocks import bitmaps_of
from sqlmine.udfs.redescriptions.search import Found, search, views_of
from sqlmine.udfs.redescriptions.selection import column_sets, overlaps_with
from sqlmine.udfs.redescriptions.space import Limits
from sqlmine.udfs.table import CONDITION_COLUMNS
from sqlmine.udfs.udf import Tables, udf

MEASURES = {
    "pattern": "INTEGER",
    **FIGURES,
    "holdout_jaccard": "DOUBLE",
    "holdout_support": "BIGINT",
}
FINDINGS = {
    **MEASURES,
    "log10_search_size": "DOUBLE",
    "significant": "BOOLEAN",
    "p_score": "DOUBLE",
    "complexity": "DOUBLE",
    "bitmap": "BLOB",
}
OVERLAPS = {"column_jaccard": "DOUBLE", "row_jaccard": "DOUBLE"}
QUERY = {"pattern": "INTEGER", "view_index": "INTEGER"}


@udf(
    findings=FINDINGS,
    query_bitmaps={**QUERY, "support": "BIGINT", "bitmap": "BLOB"},
    literals={**QUERY, "term": "INTEGER", **CONDITION_COLUMNS},
    set_members={"set_number": "INTEGER", "rank": "INTEGER", "pattern": "INTEGER"},
    pair_overlaps={"pattern": "INTEGER", "other": "INTEGER", **OVERLAPS},
    families={"column_index": "INTEGER", "family": "INTEGER"},
    effort={"candidates": "BIGINT", "searched_rows": "BIGINT"},
)
def find_redescriptions(
    job: Job, view_of: Int32s, required: Flags, supports: Int64s, weights: Floats
) -> Tables:
    """Search the job's table, given each column's view, the least and most support, and the weights."""
    table, training = job.table.training(), pack(~job.table.held_out)
    views = views_of(table, view_of, required, job.options["max_correlation"])
    found = search(job, table, views, limits_of(job, len(table.held_out), supports), weights.reshape(-1, 5))
    true, possible = bitmaps_of(job, found.queries)
    measured = measure(true, possible, job.table.held_out, job.options["missing"])
    support = measures.in_all(true)
    return {
        "findings": {**measured, **judgements(found, measured), "bitmap": support},
        "query_bitmaps": {**query_supports(true & training), "bitmap": true.reshape(-1, len(training))},
        "literals": unpacked(found.queries),
        "set_members": set_members(found),
        "pair_overlaps": pair_overlaps(column_sets(found.space, found.queries), support & training),
        "families": {"column_index": np.arange(len(view_of)), "family": views.family},
        "effort": {"candidates": [found.candidates], "searched_rows": [found.space.limits.rows]},
    }


@udf(measured=MEASURES, query_supports={**QUERY, "support": "BIGINT"})
def measure_queries(job: Job, shape: Int64s, halves: Int64s, held_out: Flags) -> Tables:
    """`shape` is the number of redescriptions and of views.

    For each 32 positions, `halves` has two numbers a query: the bits where it is true, and where not false.
    """
    words = np.zeros((*shape, 2, word_count(len(held_out))), np.uint64)
    blocks = math.ceil(len(held_out) / 32)
    words.view(np.uint32)[..., :blocks] = np.moveaxis(halves.reshape(blocks, *shape, 2), 0, -1)
    true, possible = words[:, :, 0], words[:, :, 1]
    return {
        "measured": measure(true, possible, held_out, job.options["missing"]),
        "query_supports": query_supports(true & pack(~held_out)),
    }


def limits_of(job: Job, rows: int, supports: Int64s) -> Limits:
    operators = {f"use_{name}": name in job.options["operators"] for name in ("and", "or", "not")}
    sizes = {"rows": rows, "min_support": supports[0], "max_support": supports[1]}
    return job.settings(Limits, pessimistic=job.options["missing"] == "pessimistic", **sizes, **operators)


def measure(true: Words, possible: Words, held_out: Flags, missing: str) -> dict[str, Any]:
    """The columns of MEASURES, from bitmaps [redescription, view, word]."""
    seen, unseen = (
        measures.count_among(true, possible, pack(rows), missing) for rows in (~held_out, held_out)
    )
    rows, nothing = int((~held_out).sum()), [None] * len(true)
    return {
        "pattern": np.arange(1, len(true) + 1),
        "jaccard": seen.jaccard,
        "chance_jaccard": measures.chance_jaccard(seen.query_support, rows),
        "support": seen.support,
        "union_size": seen.union,
        "log10_p": measures.log10_p(seen.support, seen.query_support, rows),
        "log10_weakest_p": measures.log10_weakest_p(seen, rows),
        "holdout_jaccard": unseen.jaccard if held_out.any() else nothing,
        "holdout_support": unseen.support if held_out.any() else nothing,
    }


def judgements(found: Found, measured: dict[str, Any]) -> dict[str, Any]:
    search_size = measures.log10_search_size(found.space, found.queries)
    return {
        "log10_search_size": search_size,
        "significant": measured["log10_weakest_p"] + search_size <= math.log10(SIGNIFICANCE_LEVEL),
        "p_score": measures.p_score(measured["log10_p"]),
        "complexity": measures.complexity(found.queries),
    }


def query_supports(true: Words) -> dict[str, Any]:
    pattern, view = np.indices(true.shape[:2]).reshape(2, -1)
    return {"pattern": pattern + 1, "view_index": view, "support": measures.sizes(true).ravel()}


def unpacked(queries: Int64s) -> dict[str, Any]:
    (pattern, view, _), used = np.nonzero(queries), queries[queries != 0]
    return {
        "pattern": pattern + 1,
        "view_index": view,
        "term": literals.term_of(used),
        "column_index": literals.column_of(used),
        "low": literals.low_of(used),
        "high": literals.high_of(used),
        "negated": used & literals.NEGATED != 0,
        "or_missing": np.zeros(len(used), bool),
    }


def set_members(found: Found) -> dict[str, Any]:
    return {
        "set_number": np.repeat(np.arange(len(found.sets)), list(map(len, found.sets))) + 1,
        "rank": np.concatenate([np.arange(len(members)) for members in found.sets]) + 1,
        "pattern": np.concatenate(found.sets) + 1,
    }


def pair_overlaps(columns: Words, support: Words) -> dict[str, Any]:
    """Equations 3 and 5 for each two redescriptions that share a column or a row."""
    by_column, by_row = (
        np.array([overlaps_with(sets, one) for one in sets]).reshape(len(sets), len(sets))
        for sets in (columns, support)
    )
    pairs = np.nonzero(np.triu(by_column + by_row, 1))
    return {
        "pattern": pairs[0] + 1,
        "other": pairs[1] + 1,
        "column_jaccard": by_column[pairs],
        "row_jaccard": by_row[pairs],
    }
