"""Growing a term towards the rows that the votes so far misjudge.

The gain of a term is slope^2 / curvature of the log likelihood over its rows, as in gradient boosting.
Literals are chosen on a random sample of the rows, so that later terms differ from earlier ones.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Floats, Int32s, Words
from sqlmine.udfs.bitmaps import has_bit
from sqlmine.udfs.jit import lean
from sqlmine.udfs.pattern_pairs.literals import Literals
from sqlmine.udfs.pattern_pairs.problem import Problem
from sqlmine.udfs.pattern_pairs.terms import NONE, Side
from sqlmine.udfs.pattern_pairs.weights import Beliefs, derivatives
from sqlmine.udfs.randomness import uniform
from sqlmine.udfs.table import MISSING, Table

SAMPLED_SHARE = 0.5
SAMPLED_ROWS = 4000  # On a large table, about this many plus a twentieth, mostly the worst judged.
COLUMN_SHARE = 0.6  # Of the columns, those open to one choice of a literal.
SMOOTHING = 1.5  # Added to the curvature, against terms of a few rows.
# A further literal must raise the gain by this factor, and then by this much.
LITERAL_FACTOR, LITERAL_COST = 1.05, 0.2
SLOPE, CURVATURE = 0, 1


class Climb(NamedTuple):
    literals: Literals
    cells: Codes  # [row, column]
    last_code: Int32s  # [column]
    rows: Int32s  # The sampled rows that the term still covers.
    derivatives: Floats  # [row, SLOPE or CURVATURE]
    sums: Floats  # [column, code, SLOPE or CURVATURE], over the codes up to this one
    is_open: Flags  # [column]: whether it may give the next literal
    open_columns: Int32s  # The same as a list.

    @classmethod
    def of(cls, table: Table, literals: Literals) -> "Climb":
        n_columns, n_rows = table.codes.shape
        return cls(
            literals,
            np.ascontiguousarray(table.codes.T),
            table.last_code,
            np.empty(n_rows, np.int32),
            np.empty((n_rows, 2)),
            np.empty((n_columns, table.last_code.max() + 1, 2)),
            np.empty(n_columns, np.bool_),
            np.empty(n_columns, np.int32),
        )


@lean
def sample_rows(problem: Problem, beliefs: Beliefs, label: int, climb: Climb, stream: Words) -> int:
    """Draw rows by how badly they are judged, scale their derivatives to make up for it, and count them."""
    n_rows, total = len(climb.rows), 0.0
    for row in range(n_rows):
        slope, curvature = derivatives(problem, beliefs, label, row)
        climb.derivatives[row, SLOPE], climb.derivatives[row, CURVATURE] = slope, curvature
        total += abs(slope)
    rate, n_sampled = (SAMPLED_ROWS + n_rows / 20) / total, 0
    for row in range(n_rows):
        chance = min(SAMPLED_SHARE, rate * abs(climb.derivatives[row, SLOPE]))
        if uniform(stream) < chance:
            climb.derivatives[row, SLOPE] *= SAMPLED_SHARE / chance
            climb.derivatives[row, CURVATURE] *= SAMPLED_SHARE / chance
            climb.rows[n_sampled] = row
            n_sampled += 1
    return n_sampled


@lean
def sample_columns(climb: Climb, stream: Words) -> int:
    n_open = 0
    for column in range(len(climb.is_open)):
        climb.is_open[column] = uniform(stream) < COLUMN_SHARE
        climb.open_columns[n_open] = column
        n_open += climb.is_open[column]
    return n_open


@lean
def sum_by_code(climb: Climb, n_rows: int, columns: Int32s) -> None:
    sums = climb.sums
    for column in columns:
        for code in range(climb.last_code[column] + 1):
            sums[column, code, SLOPE] = sums[column, code, CURVATURE] = 0.0
    for index in range(n_rows):
        row = climb.rows[index]
        slope, curvature = climb.derivatives[row, SLOPE], climb.derivatives[row, CURVATURE]
        for column in columns:
            code = climb.cells[row, column]
            sums[column, code, SLOPE] += slope
            sums[column, code, CURVATURE] += curvature
    for column in columns:
        slope = curvature = 0.0
        for code in range(climb.last_code[column] + 1):
            slope += sums[column, code, SLOPE]
            curvature += sums[column, code, CURVATURE]
            sums[column, code, SLOPE], sums[column, code, CURVATURE] = slope, curvature


@lean
def sum_under(climb: Climb, literal: int, which: int) -> float:
    """The slope or curvature of the rows that satisfy a literal."""
    literals, sums = climb.literals, climb.sums
    column = literals.column_index[literal]
    below = max(literals.low[literal] - 1, MISSING)
    total = sums[column, literals.high[literal], which] - sums[column, below, which]
    if literals.negated[literal]:
        total = sums[column, climb.last_code[column], which] - sums[column, MISSING, which] - total
    return float(total + literals.or_missing[literal] * sums[column, MISSING, which])


@lean
def steepest_literal(climb: Climb, allowed: Flags, to_beat: float) -> tuple[int, float]:
    best = NONE
    for literal in range(len(allowed)):
        if allowed[literal] and climb.is_open[climb.literals.column_index[literal]]:
            slope = sum_under(climb, literal, SLOPE)
            gain = slope * abs(slope) / (sum_under(climb, literal, CURVATURE) + SMOOTHING)
            if gain > to_beat:
                best, to_beat = literal, gain
    return best, to_beat


@lean
def keep_rows(climb: Climb, n_rows: int, bitmap: Words) -> int:
    n_kept = 0
    for index in range(n_rows):
        row = climb.rows[index]
        climb.rows[n_kept] = row
        n_kept += has_bit(bitmap, row)
    return n_kept


@lean
def climb_term(side: Side, climb: Climb, n_rows: int, term: Flags, max_length: int, stream: Words) -> None:
    """Write the term that greedily gains the most on the sampled rows."""
    for literal in range(len(term)):
        term[literal] = False
    to_beat = -np.inf
    for _ in range(max_length):
        sum_by_code(climb, n_rows, climb.open_columns[: sample_columns(climb, stream)])
        literal, gain = steepest_literal(climb, side.allowed, to_beat)
        if literal == NONE:
            return
        term[literal] = True
        n_rows = keep_rows(climb, n_rows, side.bitmaps[literal])
        to_beat = max(gain, 0.0) * LITERAL_FACTOR + LITERAL_COST
