"""A depth-first walk over all frequent itemsets, or the closed ones (LCM; Uno, Kiyomi and Arimura).

Itemsets of one length come out in lexical order. The walk keeps its own stack, so it can pause and go on.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import list_positions, set_bit, word_count
from sqlmine.udfs.code_table.database import Database, has_item
from sqlmine.udfs.code_table.records import Record, Records, extended, new_records, record_type
from sqlmine.udfs.jit import lean

# An itemset to visit: the first `depth` items of the path, and `newest`. Its rows are rows[start:end].
NODE = record_type(newest=np.int64, depth=np.int64, support=np.int64, start=np.int64, end=np.int64)
STATE = record_type(
    n_nodes=np.int64, length=np.int64, min_support=np.int64, max_length=np.int64, closed=np.bool_
)


class Walk(NamedTuple):
    state: Record
    nodes: Records  # a stack
    rows: Int32s  # a stack of the nodes' rows
    path: Int32s  # the present itemset, in the order its items joined
    on_path: Flags  # [item]
    supports: Int64s  # [item] among the present rows
    cursors: Int64s  # [item] first the number of those rows, then where the next goes in `rows`
    seen: Words  # the items with a count
    extensions: Int32s  # the same as a list


def start_walk(
    database: Database, supports: Int64s, closed: bool, min_support: float, max_length: int
) -> Walk:
    n_items, state = len(supports), new_records(1, STATE)[0]
    state.n_nodes, state.min_support, state.max_length, state.closed = (
        n_items,
        min_support,
        max_length,
        closed,
    )
    items = np.arange(n_items - 1, -1, -1)
    holders, nodes = database.holders.take(items), new_records(n_items, NODE)
    nodes.newest, nodes.support, nodes.start, nodes.end = (
        items,
        supports[items],
        holders.starts[:-1],
        holders.starts[1:],
    )
    path, extensions = np.empty((2, n_items), np.int32)
    counts, cursors = np.zeros((2, n_items), np.int64)
    on_path, seen = np.zeros(n_items, np.bool_), np.zeros(word_count(n_items), np.uint64)
    return with_deeper_stacks(
        Walk(state, nodes, holders.values, path, on_path, counts, cursors, seen, extensions)
    )


def with_deeper_stacks(walk: Walk) -> Walk:
    return walk._replace(
        nodes=extended(walk.nodes, 3 * len(walk.nodes)), rows=extended(walk.rows, 3 * len(walk.rows))
    )


@lean
def can_step(database: Database, walk: Walk) -> bool:
    """Whether the stacks have room for the children of the next node."""
    rows_fit = walk.nodes[walk.state.n_nodes - 1].end + len(database.rows.values) <= len(walk.rows)
    return bool(rows_fit and walk.state.n_nodes + len(walk.path) <= len(walk.nodes))


@lean
def step(database: Database, walk: Walk) -> int:
    """Move the path to the next node. Returns its support, or 0 if it is not one of the itemsets wanted."""
    state = walk.state
    state.n_nodes -= 1
    node = walk.nodes[state.n_nodes]
    item, support, start, end = node.newest, node.support, node.start, node.end
    while state.length > node.depth:
        state.length -= 1
        walk.on_path[walk.path[state.length]] = False
    if support < state.min_support or (state.closed and is_reached_earlier(database, walk, item, start, end)):
        return 0
    join_path(walk, item)
    n_extensions = count_extensions(database, walk, item, start, end)
    for index in range(n_extensions if state.closed else 0):
        higher = walk.extensions[index]
        if walk.supports[higher] == support and not walk.on_path[higher]:
            join_path(walk, higher)
    if push_children(walk, n_extensions, end):
        deliver_rows(database, walk, item, start, end)
    for index in range(n_extensions):
        walk.supports[walk.extensions[index]] = walk.cursors[walk.extensions[index]] = 0
    return int(support) if state.length <= state.max_length else 0


@lean
def join_path(walk: Walk, item: int) -> None:
    walk.path[walk.state.length], walk.on_path[item] = item, True
    walk.state.length += 1


@lean
def is_reached_earlier(database: Database, walk: Walk, item: int, start: int, end: int) -> bool:
    """Whether the rows all hold a lower item that is off the path: their closure is then another branch's."""
    cell = database.rows.starts[walk.rows[start]]
    while database.rows.values[cell] < item:
        lower, index = database.rows.values[cell], end - 1
        if not walk.on_path[lower]:
            while index > start and has_item(database, walk.rows[index], lower):
                index -= 1
            if index == start:
                return True
        cell += 1
    return False


@lean
def count_extensions(database: Database, walk: Walk, item: int, start: int, end: int) -> int:
    """Count the higher items in the rows, and list them in rising order."""
    for index in range(start, end):
        row = walk.rows[index]
        cell, weight = database.rows.starts[row + 1] - 1, database.weights[row]
        while database.rows.values[cell] > item:
            higher = database.rows.values[cell]
            if walk.cursors[higher] == 0:
                set_bit(walk.seen, higher)
            walk.supports[higher] += weight
            walk.cursors[higher] += 1
            cell -= 1
    n_extensions = list_positions(walk.seen, walk.extensions)
    for index in range(n_extensions):
        walk.seen[walk.extensions[index] >> 6] = 0
    return n_extensions


@lean
def push_children(walk: Walk, n_extensions: int, free: int) -> bool:
    """Stack the frequent extensions, lowest on top, with space for their rows from `free` on."""
    state, n_before = walk.state, walk.state.n_nodes
    for index in range(n_extensions - 1, -1, -1):
        item = walk.extensions[index]
        n_rows, walk.cursors[item] = walk.cursors[item], -1
        if (
            not walk.on_path[item]
            and walk.supports[item] >= state.min_support
            and state.length < state.max_length
        ):
            child = walk.nodes[state.n_nodes]
            child.newest, child.depth, child.support = item, state.length, walk.supports[item]
            child.start, child.end, walk.cursors[item] = free, free + n_rows, free
            free += n_rows
            state.n_nodes += 1
    return bool(state.n_nodes > n_before)


@lean
def deliver_rows(database: Database, walk: Walk, item: int, start: int, end: int) -> None:
    for index in range(start, end):
        row = walk.rows[index]
        cell = database.rows.starts[row + 1] - 1
        while database.rows.values[cell] > item:
            higher = database.rows.values[cell]
            if walk.cursors[higher] >= 0:
                walk.rows[walk.cursors[higher]] = row
                walk.cursors[higher] += 1
            cell -= 1
