"""A depth-first walk over all frequent itemsets, or the closed ones (LCM; Uno, Kiyomi and Arimura).

Itemsets of one length come out in lexical order. The walk keeps its own stack, so it can pause and go on.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import list_positions, set_bit, word_count
from sqlmine.udfs.code_table.database import TOP_BIT, Database, has_item, row_keys
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.records import Indexes, Record, Records, extended, new_records, record_type
from sqlmine.udfs.jit import inlined

# An itemset to visit: the first `depth` items of the path, and `newest`. Its rows are rows[start:end].
NODE = record_type(newest=np.int64, depth=np.int64, support=np.int64, start=np.int64, end=np.int64)
STATE = record_type(
    n_nodes=np.int64, length=np.int64, min_support=np.int64, max_length=np.int64, closed=np.bool_
)
# What the present rows say of an item.
TALLY = record_type(
    support=np.int64,
    n_rows=np.int64,
    lacking=np.uint64,  # the top items that some row with this item lacks
    cursor=np.int64,  # where its child's next row goes
    stride=np.int64,  # 1, or 0 if it has no child and its rows all go to a spare cell
)
TOP_ITEMS = 64  # The most frequent items, whose presence in a row is one word.


class Walk(NamedTuple):
    state: Record
    nodes: Records  # a stack
    rows: Indexes  # a stack of the nodes' rows
    lacking: Words  # [row] the top items that it lacks
    path: Int32s  # the present itemset, in the order its items joined
    on_path: Flags  # [item]
    tallies: Records  # [item]
    seen: Words  # the items with a tally
    extensions: Int32s  # the same as a list


def start_walk(database: Database, supports: Int64s, settings: Settings) -> Walk:
    n_items, state = len(supports), new_records(1, STATE)[0]
    state.n_nodes, state.closed = n_items, settings.candidates == "closed"
    state.min_support, state.max_length = settings.min_support, settings.max_length
    items = np.arange(n_items, dtype=np.int32)
    holders, nodes = database.holders.take(items[::-1]), new_records(n_items, NODE)
    nodes.newest, nodes.support = items[::-1], supports[::-1]
    nodes.start, nodes.end = holders.starts[:-1], holders.starts[1:]
    walk = Walk(
        state=state,
        nodes=nodes,
        rows=holders.values.view(np.uint32),
        lacking=~row_keys(database.rows, items, n_items)[1],
        path=np.empty(n_items, np.int32),
        on_path=np.zeros(n_items, np.bool_),
        tallies=new_records(n_items, TALLY),
        seen=np.zeros(word_count(n_items), np.uint64),
        extensions=np.empty(n_items, np.int32),
    )
    return with_deeper_stacks(walk)


def with_deeper_stacks(walk: Walk) -> Walk:
    nodes, rows = (extended(stack, 3 * len(stack)) for stack in (walk.nodes, walk.rows))
    return walk._replace(nodes=nodes, rows=rows)


@inlined
def can_step(database: Database, walk: Walk) -> bool:
    """Whether the stacks have room for the children of the next node."""
    rows_fit = walk.nodes[walk.state.n_nodes - 1].end + len(database.rows.values) < len(walk.rows)
    return bool(rows_fit and walk.state.n_nodes + len(walk.path) <= len(walk.nodes))


@inlined
def step(database: Database, walk: Walk) -> int:
    """Move the path to the next node. Returns its support, or 0 if it is not one of the itemsets wanted."""
    state = walk.state
    state.n_nodes -= 1
    node = walk.nodes[state.n_nodes]
    item, support, rows, end = node.newest, node.support, walk.rows[node.start : node.end], node.end
    while state.length > node.depth:
        state.length -= 1
        walk.on_path[walk.path[state.length]] = False
    if support < state.min_support or (state.closed and share_lower_item(database, walk, item, rows)):
        return 0
    join_path(walk, item)
    extensions = walk.extensions[: tally_higher_items(database, walk, item, rows)]
    for higher in extensions:
        if state.closed and walk.tallies[higher].support == support and not walk.on_path[higher]:
            join_path(walk, higher)
    if push_children(walk, extensions, end):
        deliver_rows(database, walk, walk.nodes[state.n_nodes - 1].newest, rows)
    for higher in extensions:
        tally = walk.tallies[higher]
        tally.support = tally.n_rows = tally.lacking = walk.seen[higher >> 6] = 0
    return int(support) if state.length <= state.max_length else 0


@inlined
def join_path(walk: Walk, item: int) -> None:
    walk.path[walk.state.length], walk.on_path[item] = item, True
    walk.state.length += 1


@inlined
def share_lower_item(database: Database, walk: Walk, item: int, rows: Indexes) -> bool:
    """Whether the rows all hold a lower item that is off the path: their closure is then another branch's."""
    # Below the root, push_children has looked at the top items.
    cell, lowest = database.rows.starts[rows[0]], TOP_ITEMS if walk.state.length else 0
    while database.rows.values[cell] < item:
        lower, index = database.rows.values[cell], len(rows) - 1
        if lower >= lowest and not walk.on_path[lower]:
            while index and has_item(database, rows[index], lower):
                index -= 1
            if index == 0:
                return True
        cell += 1
    return False


@inlined
def tally_higher_items(database: Database, walk: Walk, item: int, rows: Indexes) -> int:
    """Lists them in `extensions`, in rising order, and returns how many there are."""
    for row in rows:
        cell, weight, lacking = database.rows.starts[row + 1] - 1, database.weights[row], walk.lacking[row]
        higher = np.uint32(database.rows.values[cell])
        while higher > item:
            tally = walk.tallies[higher]
            if tally.n_rows == 0:
                set_bit(walk.seen, int(higher))
            tally.support += weight
            tally.n_rows += 1
            tally.lacking |= lacking
            cell -= 1
            higher = np.uint32(database.rows.values[cell])
    return list_positions(walk.seen, walk.extensions)


@inlined
def push_children(walk: Walk, extensions: Int32s, free: int) -> bool:
    """Stack the extensions worth a visit, lowest on top, with space for their rows from `free` on."""
    state, n_before, top_of_path = walk.state, walk.state.n_nodes, np.uint64(0)
    for item in walk.path[: state.length if state.closed else 0]:
        if item < TOP_ITEMS:
            top_of_path |= TOP_BIT >> np.uint64(item)
    for index in range(len(extensions) - 1, -1, -1):
        item, tally = extensions[index], walk.tallies[extensions[index]]
        tally.cursor, tally.stride = len(walk.rows) - 1, 0
        if walk.on_path[item] or tally.support < state.min_support or state.length >= state.max_length:
            continue
        if state.closed and ~(tally.lacking | top_of_path) >> np.uint64(max(TOP_ITEMS - item, 0)):
            continue
        child = walk.nodes[state.n_nodes]
        child.newest, child.depth, child.support = item, state.length, tally.support
        child.start, child.end = free, free + tally.n_rows
        tally.cursor, tally.stride = free, 1
        free += tally.n_rows
        state.n_nodes += 1
    return bool(state.n_nodes > n_before)


@inlined
def deliver_rows(database: Database, walk: Walk, lowest: int, rows: Indexes) -> None:
    """Hand each row to the children whose item it holds."""
    for row in rows:
        cell = database.rows.starts[row + 1] - 1
        higher = np.uint32(database.rows.values[cell])
        while higher >= lowest:
            tally = walk.tallies[higher]
            walk.rows[tally.cursor] = row
            tally.cursor += tally.stride
            cell -= 1
            higher = np.uint32(database.rows.values[cell])
