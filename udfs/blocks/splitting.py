"""Cutting every group in two along its first principal component.

The published search moves out the rows that lower a group's entropy. That sees only counts by group, so it
cannot start where all rows have equally many ones. The component is found on the cells themselves.
"""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Stop
from sqlmine.udfs.blocks.graph import Graph, Grouping, Singles, group_nodes
from sqlmine.udfs.jit import inlined, kernel, lean, stopped
from sqlmine.udfs.lists import Lists, group
from sqlmine.udfs.randomness import random_stream, uniform


def split_groups(graph: Graph, grouping: Grouping, steps: int, seed: tuple[int, int], stop: Stop) -> Grouping:
    nodes = np.arange(len(grouping.group_of), dtype=np.int32)
    members = group(grouping.group_of.astype(np.int32), nodes, len(grouping.sizes))
    labels = 2 * grouping.group_of
    label_halves(graph.neighbours, members, labels, steps, seed, stop)
    return group_nodes(graph, labels)


@kernel
def label_halves(
    neighbours: Lists, members: Lists, labels: Int64s, steps: int, seed: tuple[int, int], stop: Stop
) -> None:
    """Add one to the labels of the nodes on one side of each cut."""
    stream = random_stream(seed[0], seed[1])
    scores, own_shares, sums = (
        np.zeros(len(labels)),
        np.zeros(len(labels)),
        np.zeros(2 * len(labels), np.float32),
    )
    for index in range(len(members.starts) - 1):
        nodes = members.values[members.starts[index] : members.starts[index + 1]]
        if len(nodes) > 2 and not stopped(stop):
            find_own_shares(neighbours, nodes, own_shares, sums)
            for node in nodes:
                scores[node] = uniform(stream)
            standardise(nodes, scores)
            for _ in range(steps):
                if not stopped(stop):
                    power_step(neighbours, nodes, scores, own_shares, sums)
        elif len(nodes) == 2:
            scores[nodes[0]] = 1.0
        for node in nodes:
            labels[node] += scores[node] > 0


@lean
def find_own_shares(neighbours: Lists, nodes: Int32s, own_shares: Floats, sums: Singles) -> None:
    """What each node adds to its own score. Left in, the component would only point at the busiest node."""
    for node in nodes:
        spread(neighbours, node, 1.0 / len(nodes), sums)
    for node in nodes:
        own_shares[node] = (
            neighbours.starts[node + 1] - neighbours.starts[node] - collect(neighbours, node, sums)
        )
    clear(neighbours, nodes, sums)


@lean
def power_step(neighbours: Lists, nodes: Int32s, scores: Floats, own_shares: Floats, sums: Singles) -> None:
    for node in nodes:
        spread(neighbours, node, scores[node], sums)
    for node in nodes:
        scores[node] = collect(neighbours, node, sums) - own_shares[node] * scores[node]
    clear(neighbours, nodes, sums)
    standardise(nodes, scores)


@inlined
def spread(neighbours: Lists, node: int, amount: float, sums: Singles) -> None:
    for edge in range(neighbours.starts[node], neighbours.starts[node + 1]):
        sums[neighbours.values[edge]] += amount


@inlined
def collect(neighbours: Lists, node: int, sums: Singles) -> float:
    total = 0.0
    for edge in range(neighbours.starts[node], neighbours.starts[node + 1]):
        total += sums[neighbours.values[edge]]
    return total


@lean
def clear(neighbours: Lists, nodes: Int32s, sums: Singles) -> None:
    for node in nodes:
        for edge in range(neighbours.starts[node], neighbours.starts[node + 1]):
            sums[neighbours.values[edge]] = 0.0


@lean
def standardise(nodes: Int32s, scores: Floats) -> None:
    mean = largest = 0.0
    for node in nodes:
        mean += scores[node] / len(nodes)
        largest = max(largest, abs(scores[node]))
    for node in nodes:
        scores[node] = (scores[node] - mean) / largest if largest > 0 else 0.0
