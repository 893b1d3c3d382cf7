"""The UDF behind mine_factors."""

from typing import Any

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Words
from sqlmine.udfs.factors.cover import CELLS, ONES, Cover, empty_cover, list_differences
from sqlmine.udfs.factors.model import Factor, Model
from sqlmine.udfs.factors.search import Start, search
from sqlmine.udfs.job import Job
from sqlmine.udfs.lists import Lists, starts_of
from sqlmine.udfs.udf import Tables, udf

# A search tends to stay near the share of covered zeros that it starts with: noisy factors, or exact ones.
ERROR_RATES = (0.15, 0.00001, 0.02, 0.001, 0.3, 0.06)


@udf(
    found_factors={
        **dict.fromkeys(["factor", "n_rows", "n_items"], "INTEGER"),
        "ones": "BIGINT",
        "saved_bits": "DOUBLE",
        "bitmap": "BLOB",
    },
    found_items={"factor": "INTEGER", "item_index": "INTEGER", "ones": "BIGINT"},
    flips={"item_index": "INTEGER", "position": "INTEGER", "value": "BOOLEAN"},
    figures=dict.fromkeys(
        ["total_bits", "standard_bits", "rank", "ones", "missed_ones", "covered_zeros"], "DOUBLE"
    ),
)
def find_factors(job: Job, counts: Int64s, rows: Int32s, items: Int32s) -> Tables:
    """`counts` are the numbers of rows and of items."""
    cover = job.run(
        empty_cover, rows, items, int(counts[0]), int(counts[1]), job.options["encoding"] == "pooled"
    )
    starts = [Start(rate, job.options["max_patterns"]) for rate in ERROR_RATES[: job.options["starts"]]]
    factors = min(job.map(search, cover, starts), key=lambda result: result.bits).factors
    model = Model(cover, *starts[0])
    standard_bits = model.bits
    for factor in factors:
        model.add(factor)
    ones = [
        np.bitwise_count(cover.ones[factor.items] & factor.rows).sum(axis=1, dtype=np.int64)
        for factor in factors
    ]
    return {
        "found_factors": {
            "factor": np.arange(len(factors)),
            "n_rows": [np.bitwise_count(factor.rows).sum(dtype=np.int64) for factor in factors],
            "n_items": [len(factor.items) for factor in factors],
            "ones": [by_item.sum() for by_item in ones],
            "saved_bits": [saving_of(model, factor) for factor in factors],
            "bitmap": np.array([factor.rows for factor in factors], np.uint64).reshape(
                -1, cover.ones.shape[1]
            ),
        },
        "found_items": {
            "factor": [number for number, factor in enumerate(factors) for _ in factor.items],
            "item_index": [item for factor in factors for item in factor.items.tolist()],
            "ones": [count for by_item in ones for count in by_item.tolist()],
        },
        "flips": list_corrections(cover),
        "figures": {
            "total_bits": [model.bits],
            "standard_bits": [standard_bits],
            "rank": [len(factors)],
            "ones": [cover.supports.sum()],
            "missed_ones": [cover.supports.sum() - cover.totals[ONES]],
            "covered_zeros": [cover.totals[CELLS] - cover.totals[ONES]],
        },
    }


def saving_of(model: Model, factor: Factor) -> float:
    """How much longer the description would be without this factor."""
    model.remove(factor)
    without = model.bits
    model.add(factor)
    return without - model.bits


def list_corrections(cover: Cover) -> dict[str, Any]:
    cells, ones = cover.item_counts[:, CELLS], cover.item_counts[:, ONES]
    missed = differences(cover.ones, cover.covered, cover.supports - ones)
    zeros = differences(cover.covered, cover.ones, cells - ones)
    return {
        "item_index": np.concatenate([missed.owners(), zeros.owners()]),
        "position": np.concatenate([missed.values, zeros.values]),
        "value": np.repeat([True, False], [len(missed.values), len(zeros.values)]),
    }


def differences(bitmaps: Words, unless: Words, sizes: Int64s) -> Lists:
    cells = Lists(starts_of(sizes), np.empty(sizes.sum(), np.int32))
    list_differences(bitmaps, unless, cells)
    return cells
