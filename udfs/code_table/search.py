"""The search stages: rows of items go in, and one code table a class comes out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import pack
from sqlmine.udfs.code_table.fitting import CodeTable, Problem, best_of, count_starts, fit_once, prepare
from sqlmine.udfs.code_table.items import Binning, choose_items, rows_of
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.tallies import Tally, tally_patterns
from sqlmine.udfs.job import Job
from sqlmine.udfs.lists import Lists, rows_from_cells, starts_of
from sqlmine.udfs.table import CONDITION_COLUMNS
from sqlmine.udfs.udf import Tables, udf

Columns = dict[str, Any]

FINDINGS = {
    "entries": {
        "pattern": "INTEGER",
        "class_index": "INTEGER",
        "items": "INTEGER[]",
        "lacking": "BIGINT[]",
        "usage": "BIGINT",
        "support": "BIGINT",
        "holdout_usage": "BIGINT",
        "holdout_support": "BIGINT",
    },
    "sets": {"pattern": "INTEGER", "is_usage": "BOOLEAN", "size": "BIGINT", "bitmap": "BLOB"},
    "fits": {
        "class_index": "INTEGER",
        "n_rows": "BIGINT",
        "n_patterns": "BIGINT",
        "n_candidates": "BIGINT",
        "total_bits": "DOUBLE",
        "standard_bits": "DOUBLE",
        "step_patterns": "INTEGER[]",
        "step_bits": "DOUBLE[]",
    },
}


class Population(NamedTuple):
    rows: Lists
    n_items: int
    classes: Int32s  # [position] from 0, or -1 for none
    held_out: Flags  # [position]

    def mined(self, class_index: int) -> Flags:
        return np.asarray((self.classes == class_index) & ~self.held_out)


@udf(**FINDINGS)
def search_baskets(job: Job, classes: Int32s, held_out: Int32s, positions: Int32s, items: Int32s) -> Tables:
    """`classes` has one value an entity, `held_out` lists positions, and the last two list the cells."""
    n_items, is_held_out = int(items.max(initial=-1)) + 1, np.zeros(len(classes), np.bool_)
    is_held_out[held_out] = True
    rows = rows_from_cells(positions, items, len(classes), n_items)
    return find_tables(job, Population(rows, n_items, classes, is_held_out))


@udf(**FINDINGS, ranges={"item_index": "INTEGER", **CONDITION_COLUMNS})
def search_table(job: Job, classes: Int32s, only_true: Int32s) -> Tables:
    """`only_true` lists the Boolean columns of `job.table` in which false is no item."""
    items = choose_items(job.table.training(), job.settings(Binning), only_true)
    never = np.zeros(len(items.low), np.bool_)
    ranges = {**items._asdict(), "item_index": np.arange(len(never)), "negated": never, "or_missing": never}
    population = Population(rows_of(job.table, items), len(never), classes, job.table.held_out)
    return {**find_tables(job, population), "ranges": ranges}


def settings_of(options: Mapping[str, Any]) -> Settings:
    """From a call's options, or a run's stored parameters."""
    return Settings(**{name: options[name] for name in Settings._fields if options.get(name) is not None})


def fit_all(job: Job, groups: Sequence[Lists], n_items: int, settings: Settings) -> list[CodeTable]:
    """One table for each group of rows. All their starts run side by side."""
    problems = [prepare(rows, n_items, settings) for rows in groups]
    tasks = [
        (group, start) for group, problem in enumerate(problems) for start in range(count_starts(problem))
    ]
    fitted: list[list[CodeTable]] = [[] for _ in groups]
    for (group, _), table in zip(tasks, job.map(fit_task, problems, tasks), strict=True):
        fitted[group].append(table)
    return [best_of(tables) for tables in fitted]


def fit_task(problems: list[Problem], task: tuple[int, int], stop: Stop) -> CodeTable:
    return fit_once(problems[task[0]], task[1], stop)


def find_tables(job: Job, population: Population) -> Tables:
    members = [population.mined(index) for index in range(population.classes.max() + 1)]
    groups = [population.rows if mined.all() else population.rows.take(mined) for mined in members]
    tables = fit_all(job, groups, population.n_items, settings_of(job.options))
    entries, sets, first = [], [], 1
    for class_index, table in enumerate(tables):
        own, mined = pack(population.classes == class_index), pack(members[class_index])
        tally = tally_patterns(population.rows, table.patterns, population.n_items, own, mined)
        entries.append(entry_columns(table, tally, own & ~mined, class_index, first))
        sets += set_columns(table, tally, pack(~population.held_out), first)
        first += len(entries[-1]["pattern"])
    return {"entries": stacked(entries), "sets": stacked(sets), "fits": fit_columns(tables, groups)}


def entry_columns(table: CodeTable, tally: Tally, held_out: Words, class_index: int, first: int) -> Columns:
    """A table's patterns and then its singletons, numbered in cover order from `first`."""
    supports = table.supports[: table.n_items]
    singletons = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports)]
    codes = np.append(np.arange(table.n_items, len(table.usages)), singletons)
    starts = starts_of(np.append(table.patterns.lengths(), np.ones_like(singletons)))
    blank = np.zeros_like(singletons)
    return {
        "pattern": first + np.arange(len(codes)),
        "class_index": np.full(len(codes), class_index),
        "items": pa.LargeListArray.from_arrays(starts, np.append(table.patterns.values, singletons)),
        "lacking": pa.LargeListArray.from_arrays(starts, np.append(tally.lacking, blank)),
        "usage": table.usages[codes],
        "support": table.supports[codes],
        "holdout_usage": np.append(count_among(tally.using, held_out), blank),
        "holdout_support": np.append(count_among(tally.holding, held_out), blank),
    }


def set_columns(table: CodeTable, tally: Tally, training: Words, first: int) -> list[Columns]:
    patterns, never = first + np.arange(table.patterns.size), np.zeros(table.patterns.size, np.bool_)
    return [
        {
            "pattern": patterns,
            "is_usage": never,
            "size": count_among(tally.holding, training),
            "bitmap": tally.holding,
        },
        {
            "pattern": patterns,
            "is_usage": ~never,
            "size": table.usages[table.n_items :],
            "bitmap": tally.using,
        },
    ]


def fit_columns(tables: list[CodeTable], groups: list[Lists]) -> Columns:
    figures = ("n_candidates", "total_bits", "standard_bits", "step_patterns", "step_bits")
    return {
        "class_index": np.arange(len(tables)),
        "n_rows": [rows.size for rows in groups],
        "n_patterns": [table.patterns.size for table in tables],
        **{figure: [getattr(table, figure) for table in tables] for figure in figures},
    }


def count_among(bitmaps: Words, chosen: Words) -> Int64s:
    if not chosen.any():
        return np.zeros(len(bitmaps), np.int64)
    return np.asarray(np.bitwise_count(bitmaps & chosen).sum(axis=1, dtype=np.int64))


def stacked(parts: list[Columns]) -> Columns:
    return {
        name: (pa.concat_arrays if isinstance(column, pa.Array) else np.concatenate)(
            [part[name] for part in parts]
        )
        for name, column in parts[0].items()
    }
