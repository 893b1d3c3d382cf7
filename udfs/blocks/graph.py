"""The data as a graph, and a grouping of its nodes with the ones in each block.

A node sees the groups through *slots*: slot g holds its edges to group g, slot `groups + g` those from it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.udfs.arrays import Flags, Int32s, Int64s
from sqlmine.udfs.jit import inlined, kernel
from sqlmine.udfs.lists import Lists, rows_from_cells

Singles = NDArray[np.float32]  # Where speed counts for more than the last digits.


class Shape(NamedTuple):
    """What kind of data the blocks cut, and how they are paid for."""

    is_matrix: bool
    is_directed: bool  # A matrix is.
    has_loops: bool  # Otherwise a node and itself are no cell.
    free_order: bool  # The survey's code, in which membership of a group costs nothing.


class Graph(NamedTuple):
    shape: Shape
    n_rows: int  # A matrix's items are the nodes from here on.
    neighbours: Lists  # [node] other nodes; an edge that comes in is listed as `nodes + node`
    loops: Flags  # [node]


class Grouping(NamedTuple):
    shape: Shape
    row_groups: int  # A matrix's groups of items are numbered from here on.
    group_of: Int64s  # [node]
    sizes: Int64s  # [group]
    ones: Int64s  # [from group, to group]; without direction, the lower group comes first


def build_graph(sources: Int32s, targets: Int32s, n_rows: int, n_items: int, shape: Shape) -> Graph:
    """Cells may repeat and come in any order. A graph has no items."""
    nodes = n_rows + n_items
    loops = np.zeros(nodes, np.bool_)
    if shape.is_matrix:
        targets = targets + np.int32(n_rows)
    else:
        is_loop = sources == targets
        loops[sources[is_loop]] = True
        sources, targets = sources[~is_loop], targets[~is_loop]
    incoming = sources + np.int32(nodes * shape.is_directed)
    owners, listed = np.concatenate([sources, targets]), np.concatenate([targets, incoming])
    neighbours = rows_from_cells(owners, listed, nodes, 2 * nodes)
    return Graph(shape._replace(has_loops=bool(loops.any())), n_rows, neighbours, loops)


def group_nodes(graph: Graph, labels: Int64s) -> Grouping:
    """Number the labels in use from 0. Those of rows must be below those of items."""
    sizes = np.bincount(labels)
    group_of = (np.cumsum(sizes > 0) - 1)[labels]
    sizes = sizes[sizes > 0]
    ones = np.zeros((len(sizes), len(sizes)), np.int64)
    grouping = Grouping(graph.shape, int(group_of[: graph.n_rows].max()) + 1, group_of, sizes, ones)
    count_ones(graph, grouping)
    return grouping


def single_block(graph: Graph) -> Grouping:
    return group_nodes(graph, (np.arange(len(graph.loops)) >= graph.n_rows).astype(np.int64))


@kernel
def count_ones(graph: Graph, grouping: Grouping) -> None:
    starts, neighbours = graph.neighbours
    for node in range(graph.n_rows):
        group = grouping.group_of[node]
        grouping.ones[group, group] += graph.loops[node]
        for edge in range(starts[node], starts[node + 1]):
            other = neighbours[edge]
            if other < (len(graph.loops) if graph.shape.is_directed else node):
                grouping.ones[block_at(grouping, group, grouping.group_of[other])] += 1


@inlined
def peers(grouping: Grouping, group: int) -> tuple[int, int]:
    """The range of the groups that hold the same kind of node."""
    return (
        (0, grouping.row_groups)
        if group < grouping.row_groups
        else (grouping.row_groups, len(grouping.sizes))
    )


@inlined
def slots(grouping: Grouping, group: int) -> tuple[int, int]:
    """The range of the slots in which a group's nodes can have edges."""
    groups, row_groups = len(grouping.sizes), grouping.row_groups
    if grouping.shape.is_matrix:
        return (row_groups, groups) if group < row_groups else (groups, groups + row_groups)
    return 0, 2 * groups if grouping.shape.is_directed else groups


@inlined
def group_at(grouping: Grouping, slot: int) -> int:
    return slot if slot < len(grouping.sizes) else slot - len(grouping.sizes)


@inlined
def block_at(grouping: Grouping, group: int, slot: int) -> tuple[int, int]:
    """The index in `ones` of the block that a group has in a slot."""
    other = group_at(grouping, slot)
    is_outgoing = other == slot if grouping.shape.is_directed else group <= other
    return (group, other) if is_outgoing else (other, group)


@inlined
def inner_cells(shape: Shape, size: int) -> int:
    """The cells of the block between a group and itself."""
    return size * (size - 1) // (1 if shape.is_directed else 2) + size * shape.has_loops


@inlined
def cells_of(grouping: Grouping, block: tuple[int, int]) -> int:
    size, other_size = int(grouping.sizes[block[0]]), int(grouping.sizes[block[1]])
    return inner_cells(grouping.shape, size) if block[0] == block[1] else size * other_size
