"""Fitting a code table to rows."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Stop
from sqlmine.udfs.code_table.database import Database, build_database
from sqlmine.udfs.code_table.encoding import new_encoding
from sqlmine.udfs.code_table.krimp import krimp
from sqlmine.udfs.code_table.model import SUPPORT_BITS, Model, Settings, standard_model
from sqlmine.udfs.code_table.slim import slim
from sqlmine.udfs.lists import Lists, gather, rows_from_cells

# Greedy searches end percents apart, so small data gets as many starts as add up to this many cells.
CELLS_FOR_ALL_STARTS = 400_000
MOST_STARTS = 8


class CodeTable(NamedTuple):
    """Item i has the code i, and pattern j the code n_items + j."""

    patterns: Lists  # in cover order
    usages: Int64s  # [code]
    supports: Int64s  # [code]
    total_bits: float
    standard_bits: float  # with singletons only
    n_candidates: int  # given an exact trial
    step_patterns: Int32s  # the number of patterns after each accepted candidate,
    step_bits: Floats  # and the total bits

    @property
    def n_items(self) -> int:
        return len(self.usages) - self.patterns.size


class Problem(NamedTuple):
    """Rows made ready for any number of searches."""

    database: Database
    items: Int32s  # [the database's item] the caller's number for it
    supports: Int64s  # [the database's item]
    n_items: int  # the caller's, some of which may be in no row
    settings: Settings


def fit(rows: Lists, n_items: int, settings: Settings, stop: Stop) -> CodeTable:
    """The best table of all starts, on this thread. Items are numbers below `n_items`."""
    problem = prepare(rows, n_items, settings)
    return best_of([fit_once(problem, start, stop) for start in range(count_starts([problem], settings))])


def prepare(rows: Lists, n_items: int, settings: Settings) -> Problem:
    # As a decimal, 0.07 of 100 rows is 7. As a double it is just over.
    least = Fraction(str(settings.min_support)) * (rows.size if settings.min_support < 1 else 1)
    settings = settings._replace(min_support=min(ceil(least), rows.size + 1))
    return Problem(*build_database(rows, n_items), n_items, settings)


def count_starts(problems: list[Problem], settings: Settings) -> int:
    """The searches that each of a call's problems gets."""
    if settings.algorithm != "slim":
        return 1
    n_cells = sum(len(problem.database.rows.values) for problem in problems)
    return settings.starts or min(max(CELLS_FOR_ALL_STARTS // max(n_cells, 1), 1), MOST_STARTS)


def best_of(tables: list[CodeTable]) -> CodeTable:
    return min(tables, key=lambda table: table.total_bits)


def fit_once(problem: Problem, start: int, stop: Stop) -> CodeTable:
    """Start 0 is the plain search. The others are blurred by the seed."""
    database, _, supports, n_items, settings = problem
    if not len(supports):
        return empty_table(n_items)
    encoding = new_encoding(settings.encoding == "prequential", len(supports), supports[0])
    model = standard_model(database, supports, encoding)
    standard_bits = model.totals.bits
    if settings.algorithm == "krimp":
        model = krimp(database, model, supports, settings, stop)
    else:
        noise = (settings.seed * 2**20 + start) % 2**64 if start else 0
        model = slim(database, model, settings, noise, stop)
    return finished_table(problem, model, standard_bits)


def empty_table(n_items: int) -> CodeTable:
    counts, no_patterns = np.zeros(n_items, np.int64), Lists(np.zeros(1, np.int64), np.empty(0, np.int32))
    return CodeTable(no_patterns, counts, counts, 0.0, 0.0, 0, np.empty(0, np.int32), np.empty(0))


def finished_table(problem: Problem, model: Model, standard_bits: float) -> CodeTable:
    """The model in the caller's item numbers."""
    totals, n_items = model.totals, problem.n_items
    entries = model.entries[model.slots.code[: totals.n_slots]]
    patterns = gather(entries["start"], entries["length"], model.pool)
    usages, supports = np.zeros((2, n_items + patterns.size), np.int64)
    usages[problem.items], usages[n_items:] = model.entries.usage[: len(problem.items)], entries["usage"]
    supports[problem.items], supports[n_items:] = problem.supports, entries["priority"] % (1 << SUPPORT_BITS)
    steps = model.steps[len(problem.items) : totals.n_codes]
    return CodeTable(
        patterns=rows_from_cells(patterns.owners(), problem.items[patterns.values], patterns.size, n_items),
        usages=usages,
        supports=supports,
        total_bits=float(totals.bits),
        standard_bits=float(standard_bits),
        n_candidates=int(totals.candidates),
        step_patterns=steps["patterns"],
        step_bits=steps["bits"],
    )
