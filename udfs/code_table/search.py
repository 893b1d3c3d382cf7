"""The search stages: rows of items go in, and one code table a class comes out."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import pack, unpack
from sqlmine.udfs.code_table.fitting import CodeTable, Problem, best_of, count_starts, fit_once, prepare
from sqlmine.udfs.code_table.items import Binning, choose_items, rows_of
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.tallies import Holders, find_holders, find_users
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
    "sets": {
        "pattern": "INTEGER",
        "n_holders": "BIGINT",
        "n_users": "BIGINT",
        "holders": "BLOB",
        "users": "BLOB",
    },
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


@udf(**FINDINGS)
def search_baskets(job: Job, classes: Int32s, held_out: Int32s, positions: Int32s, items: Int32s) -> Tables:
    """`classes` has one value an entity, `held_out` lists positions, and the last two list the cells."""
    n_items, is_held_out = int(items.max(initial=-1)) + 1, np.zeros(len(classes), np.bool_)
    is_held_out[held_out] = True
    rows = rows_from_cells(positions, items, len(classes), n_items)
    return find_tables(job, Population(rows, n_items, classes, is_held_out))


@udf(**FINDINGS, ranges={"item_index": "INTEGER", **CONDITION_COLUMNS})
def search_table(job: Job, classes: Int32s, extents: Floats, only_true: Int32s) -> Tables:
    """Mine `job.table`. For the last two, see `items.choose_items`."""
    items = choose_items(job.table.training(), extents.reshape(-1, 2), job.settings(Binning), only_true)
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
    n_starts = count_starts(problems, settings)
    fitted = job.map(fit_task, problems, product(range(len(problems)), range(n_starts)))
    by_problem = (fitted[first : first + n_starts] for first in range(0, len(fitted), n_starts))
    return [best_of([table for table in tables if table is not None]) for tables in by_problem]


def fit_task(problems: list[Problem], task: tuple[int, int], stop: Stop) -> CodeTable | None:
    """Once stopped, only each problem's first start is needed, and the others are not even set up."""
    problem, start = task
    return None if start and stop[0] else fit_once(problems[problem], start, stop)


def find_tables(job: Job, population: Population) -> Tables:
    rows, n_items, classes, held_out = population
    own = np.array([pack(classes == index) for index in range(classes.max() + 1)])
    training = pack(~held_out)
    mined = own & training
    members = (unpack(bitmap, rows.size) for bitmap in mined)
    groups = [rows if chosen.all() else rows.take(chosen) for chosen in members]
    tables = fit_all(job, groups, n_items, settings_of(job.options))
    all_holders = find_holders(rows, [table.patterns for table in tables], n_items, mined)
    entries, sets, first = [], [], 1
    for index, (table, holders) in enumerate(zip(tables, all_holders, strict=True)):
        users = find_users(rows, table.patterns, n_items, own[index])
        columns = entry_columns(table, holders, users, own[index] & ~training)
        numbers = first + np.arange(len(columns["usage"]))
        entries.append({**columns, "pattern": numbers, "class_index": np.full(len(numbers), index)})
        sets.append(
            {**set_columns(table, holders, users, training & ~own[index]), "pattern": numbers[: len(users)]}
        )
        first += len(numbers)
    return {"entries": stacked(entries), "sets": stacked(sets), "fits": fit_columns(tables, groups)}


def entry_columns(table: CodeTable, holders: Holders, users: Words, held_out: Words) -> Columns:
    """A table's patterns and then its singletons, in cover order."""
    supports = table.supports[: table.n_items]
    singletons = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports)]
    codes = np.append(np.arange(table.n_items, len(table.usages)), singletons)
    starts = starts_of(np.append(table.patterns.lengths(), np.ones_like(singletons)))
    blank = np.zeros_like(singletons)
    return {
        "items": pa.LargeListArray.from_arrays(starts, np.append(table.patterns.values, singletons)),
        "lacking": pa.LargeListArray.from_arrays(starts, np.append(holders.lacking, blank)),
        "usage": table.usages[codes],
        "support": table.supports[codes],
        "holdout_usage": np.append(count_among(users, held_out), blank),
        "holdout_support": np.append(count_among(holders.bitmaps, held_out), blank),
    }


def set_columns(table: CodeTable, holders: Holders, users: Words, other_classes: Words) -> Columns:
    return {
        "n_holders": table.supports[table.n_items :] + count_among(holders.bitmaps, other_classes),
        "n_users": table.usages[table.n_items :],
        "holders": holders.bitmaps,
        "users": users,
    }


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
    return {name: joined([part[name] for part in parts]) for name in parts[0]}


def joined(pieces: list[Any]) -> Any:
    if len(pieces) == 1:  # Spares a copy of the bitmaps.
        return pieces[0]
    return pa.concat_arrays(pieces) if isinstance(pieces[0], pa.Array) else np.concatenate(pieces)
