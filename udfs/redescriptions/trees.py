"""Multi-target predictive clustering trees. Every node but the root gives a rule: the path to it.

Targets are 0 or 1, so the drop in variance needs only counts. Rows that miss the value of a split go to
neither child. Once a path has as many conditions as a rule may, it splits only to tighten them.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Int32s, Int64s, Stop, Words
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.randomness import below, shuffle_front
from sqlmine.udfs.redescriptions.literals import (
    NEGATED,
    column_of,
    conjoin,
    copy_query,
    high_of,
    literal_for,
    low_of,
)
from sqlmine.udfs.redescriptions.queries import Index, opposite
from sqlmine.udfs.table import MISSING, Condition, holds

END = -1
LEAST_GAIN = 1e-9


class Shape(NamedTuple):
    depth: int
    min_rows: int
    room: int  # The most conditions in a rule.
    tries: int  # Columns tried at each node, drawn at random.
    random_cuts: bool  # An extra tree tries one random cut in each of them.


class Sample(NamedTuple):
    """What one tree learns from. It reorders `rows` and `columns`."""

    codes: Codes  # [column, row]
    targets: Flags  # [row, target]
    rows: Int32s
    columns: Int32s


class Sweep(NamedTuple):
    """Room to pass over a node's rows in the order of one column."""

    head: Int32s  # [code]: a row of the node with that code, as an index into its rows
    following: Int32s  # The next with the same code.
    total: Int32s  # [target]: the ones in the node,
    present: Int32s  # among its rows that have a value,
    left: Int32s  # and on the left of the cut.


class Nodes(NamedTuple):
    start: Int64s  # A node's rows are rows[start:end].
    end: Int64s
    depth: Int64s
    rules: Int64s  # [node, place]


def grow_rules(index: Index, sample: Sample, shape: Shape, places: int, seed: int, stop: Stop) -> Int64s:
    """The rules of one tree, parents first."""
    rows, targets = len(sample.rows), sample.targets.shape[1]
    most = min(2 ** (shape.depth + 1), 2 * rows // shape.min_rows + 1)
    nodes = Nodes(*np.zeros((3, most), np.int64), np.zeros((most, places), np.int64))  # type: ignore[call-arg]
    links = np.empty(index.last_code.max() + 1, np.int32), np.empty(rows, np.int32)
    sweep = Sweep(*links, *np.empty((3, targets), np.int32))
    return nodes.rules[1 : grow(index, sample, shape, nodes, sweep, np.array([seed], np.uint64), stop)]


@lean
def reset(counts: Int32s, value: int) -> None:
    for position in range(len(counts)):
        counts[position] = value


@lean
def add_row(counts: Int32s, ones: Flags) -> None:
    for target in range(len(counts)):
        counts[target] += ones[target]


@lean
def chain_by_code(codes: Codes, rows: Int32s, last: int, sweep: Sweep) -> None:
    reset(sweep.head[: last + 1], END)
    for number in range(len(rows)):
        code = codes[rows[number]]
        sweep.following[number], sweep.head[code] = sweep.head[code], number


@lean
def move_left(targets: Flags, rows: Int32s, code: int, sweep: Sweep) -> int:
    """Add the rows with this code to the left side, and return how many they are."""
    number, moved = sweep.head[code], 0
    while number != END:
        add_row(sweep.left, targets[rows[number]])
        number, moved = sweep.following[number], moved + 1
    return moved


@lean
def variance_drop(sweep: Sweep, left_rows: int, rows: int) -> float:
    """The fall in the targets' summed squared error."""
    left_squares = products = squares = 0
    for target in range(len(sweep.left)):
        left, present = int(sweep.left[target]), int(sweep.present[target])
        left_squares += left * left
        products += left * present
        squares += present * present
    right_squares = squares - 2 * products + left_squares
    return left_squares / left_rows + right_squares / (rows - left_rows) - squares / rows


@lean
def best_cut(
    index: Index, sample: Sample, shape: Shape, rows: Int32s, column: int, sweep: Sweep, stream: Words
) -> tuple[float, int]:
    """The gain and the left child's literal: up to a code if the column is ordered, else one category."""
    last, ordered = int(index.last_code[column]), index.ordered[column]
    chain_by_code(sample.codes[column], rows, last, sweep)
    reset(sweep.left, 0)
    present_rows = len(rows) - move_left(sample.targets, rows, MISSING, sweep)
    for target in range(len(sweep.left)):
        sweep.present[target], sweep.left[target] = sweep.total[target] - sweep.left[target], 0
    best, literal, left_rows, cuts = 0.0, 0, 0, 0
    for code in range(1, last):
        if sweep.head[code] == END:
            continue
        if not ordered:
            reset(sweep.left, 0)
            left_rows = 0
        left_rows += move_left(sample.targets, rows, code, sweep)
        if min(left_rows, present_rows - left_rows) < shape.min_rows:
            continue
        cuts += 1
        # Keeping the k-th cut with chance 1/k draws one of them evenly.
        if not shape.random_cuts or below(stream, cuts) == 0:
            gain = variance_drop(sweep, left_rows, present_rows)
            if shape.random_cuts or gain > best + LEAST_GAIN:
                best, literal = gain, literal_for(column, 1 if ordered else code, code)
    return best, literal


@lean
def fits(index: Index, rule: Int64s, column: int, room: int) -> bool:
    for place in range(room):
        if rule[place] == 0 or (column_of(rule[place]) == column and index.ordered[column]):
            return True
    return False


@lean
def best_split(
    index: Index, sample: Sample, shape: Shape, rows: Int32s, rule: Int64s, sweep: Sweep, stream: Words
) -> int:
    """The left child's literal, or 0 if no split gains."""
    reset(sweep.total, 0)
    for row in rows:
        add_row(sweep.total, sample.targets[row])
    shuffle_front(stream, sample.columns, shape.tries)
    best, chosen = LEAST_GAIN, 0
    for number in range(shape.tries):
        column = int(sample.columns[number])
        if fits(index, rule, column, shape.room):
            gain, literal = best_cut(index, sample, shape, rows, column, sweep, stream)
            if gain > best:
                best, chosen = gain, literal
    return chosen


@lean
def move_to_front(codes: Codes, rows: Int32s, literal: int) -> int:
    """Put first the rows where the literal holds, and return how many they are."""
    column = column_of(literal)
    condition = Condition(column, low_of(literal), high_of(literal), literal & NEGATED != 0, False)
    front = 0
    for number in range(len(rows)):
        if holds(condition, codes[column, rows[number]]):
            rows[front], rows[number] = rows[number], rows[front]
            front += 1
    return front


@kernel
def grow(
    index: Index, sample: Sample, shape: Shape, nodes: Nodes, sweep: Sweep, stream: Words, stop: Stop
) -> int:
    """Split breadth first, and return the number of nodes."""
    nodes.end[0] = len(sample.rows)
    node, grown = -1, 1
    while node + 1 < grown and grown + 2 <= len(nodes.end) and not stopped(stop):
        node += 1
        start, end = nodes.start[node], nodes.end[node]
        if nodes.depth[node] == shape.depth or end - start < 2 * shape.min_rows:
            continue
        split = best_split(index, sample, shape, sample.rows[start:end], nodes.rules[node], sweep, stream)
        if split == 0:
            continue
        for literal in (split, opposite(index, split)):
            size = move_to_front(sample.codes, sample.rows[start:end], literal)
            nodes.start[grown], nodes.end[grown] = start, start + size
            nodes.depth[grown] = nodes.depth[node] + 1
            copy_query(nodes.rules[grown], nodes.rules[node])
            conjoin(nodes.rules[grown], literal, shape.room)
            start, grown = start + size, grown + 1
    return grown
