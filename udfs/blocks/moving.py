"""Moving each node to the group that codes its cells in the fewest bits."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop
from sqlmine.udfs.blocks.encoding import block_bits, order_bits
from sqlmine.udfs.blocks.graph import Graph, Grouping, Singles, block_at, cells_of, group_at, peers, slots
from sqlmine.udfs.code_lengths import PSEUDO_COUNT
from sqlmine.udfs.jit import inlined, kernel, lean, stopped

# A smaller group's densities lean towards each of its nodes, so its moves are judged with more care.
SMALL_GROUP = 64
SETTLED_SHARE = 0.01  # Of the first sweep's saving.
SETTLED_BITS = 0.01


class Prices(NamedTuple):
    """What a node costs in each group, at the densities of the start of a sweep."""

    empty: Singles  # [group] a node without edges
    edge: Singles  # [slot, group] each edge more
    node: Singles  # [group] the node at hand


class Profile(NamedTuple):
    """The edges of the node at hand."""

    edges: Int64s  # [slot]
    used: Int64s  # The slots that have some, at the front.


def settle(graph: Graph, grouping: Grouping, most_sweeps: int, stop: Stop) -> None:
    """Sweep until little is saved."""
    groups, nodes = len(grouping.sizes), len(grouping.group_of)
    prices = Prices(*(np.zeros(shape, np.float32) for shape in (groups, (2 * groups, groups), groups)))
    profile = Profile(np.zeros(2 * groups, np.int64), np.zeros(2 * groups + 1, np.int64))
    sides = [(0, graph.n_rows), (graph.n_rows, nodes)] if graph.shape.is_matrix else [(0, nodes)]
    enough = SETTLED_BITS
    for _ in range(most_sweeps):
        saved = sum(sweep(graph, grouping, first, end, prices, profile, stop) for first, end in sides)
        enough = max(enough, SETTLED_SHARE * saved)
        if saved <= enough:
            break


@kernel
def sweep(
    graph: Graph, grouping: Grouping, first: int, end: int, prices: Prices, profile: Profile, stop: Stop
) -> float:
    """Offer a move to each node of one side, and return about how many bits that saved."""
    set_prices(grouping, grouping.group_of[first], prices)
    saved = 0.0
    for node in range(first, end):
        if stopped(stop):
            break
        if grouping.sizes[grouping.group_of[node]] > 1:  # To end a group is a merge.
            n_used = fill_profile(graph, grouping, node, profile)
            saved += offer_move(grouping, node, graph.loops[node], prices, profile, profile.used[:n_used])
            for slot in profile.used[:n_used]:
                profile.edges[slot] = 0
    return saved


@lean
def cell_prices(ones: int, cells: int) -> tuple[float, float]:
    """The bits of a zero in a block, and how many more a one takes."""
    zeros = cells - ones + PSEUDO_COUNT
    return math.log2((cells + 2 * PSEUDO_COUNT) / zeros), math.log2(zeros / (ones + PSEUDO_COUNT))


@lean
def joining_bits(grouping: Grouping, size: int) -> float:
    """Up to a constant, the cost of saying that a node is in a group with `size` others."""
    return 0.0 if grouping.shape.free_order else -math.log2(size)


@lean
def set_prices(grouping: Grouping, any_peer: int, prices: Prices) -> None:
    first, end = slots(grouping, any_peer)
    first_peer, end_peer = peers(grouping, any_peer)
    for group in range(first_peer, end_peer):
        empty = joining_bits(grouping, grouping.sizes[group])
        for slot in range(first, end):
            block = block_at(grouping, group, slot)
            zero, prices.edge[slot, group] = cell_prices(grouping.ones[block], cells_of(grouping, block))
            empty += zero * grouping.sizes[group_at(grouping, slot)]
        prices.empty[group] = empty


@inlined
def fill_profile(graph: Graph, grouping: Grouping, node: int, profile: Profile) -> int:
    """Return how many slots are in use."""
    nodes, groups, n_used = len(grouping.group_of), len(grouping.sizes), 0
    for edge in range(graph.neighbours.starts[node], graph.neighbours.starts[node + 1]):
        other = graph.neighbours.values[edge]
        slot = grouping.group_of[other] if other < nodes else groups + grouping.group_of[other - nodes]
        profile.used[n_used] = slot
        n_used += profile.edges[slot] == 0
        profile.edges[slot] += 1
    return n_used


@inlined
def offer_move(
    grouping: Grouping, node: int, loop: bool, prices: Prices, profile: Profile, used: Int64s
) -> float:
    own = grouping.group_of[node]
    first, end = peers(grouping, own)
    costs = prices.node[first:end]
    add_up(costs, prices, first, profile, used)
    if grouping.sizes[own] < SMALL_GROUP:
        costs[own - first] = cost_as_newcomer(grouping, own, profile)
    if not any_below(costs, costs[own - first]):
        return 0.0
    best = first + cheapest(costs)
    if min(grouping.sizes[own], grouping.sizes[best]) >= SMALL_GROUP:
        move(grouping, node, best, loop, profile, used)
        return float(costs[own - first] - costs[best - first])
    before = bits_around(grouping, own, best)
    move(grouping, node, best, loop, profile, used)
    saved = before - bits_around(grouping, own, best)
    if saved < 0:
        move(grouping, node, own, loop, profile, used)
    return max(saved, 0.0)


@inlined
def add_up(costs: Singles, prices: Prices, first: int, profile: Profile, used: Int64s) -> None:
    """The cost of the profile in each group from `first` on."""
    empty = prices.empty[first:]
    for index in range(len(costs)):
        costs[index] = empty[index]
    for slot in used:
        edges, edge_prices = np.float32(profile.edges[slot]), prices.edge[slot, first:]
        for index in range(len(costs)):
            costs[index] += edges * edge_prices[index]


@inlined
def any_below(costs: Singles, limit: float) -> bool:
    """Unlike the search for a minimum, this loop vectorises."""
    found = False
    for index in range(len(costs)):
        found |= costs[index] < limit
    return found


@lean
def cheapest(costs: Singles) -> int:
    best, least = 0, costs[0]
    for index in range(len(costs)):
        if costs[index] < least:
            best, least = index, costs[index]
    return best


@lean
def cost_as_newcomer(grouping: Grouping, own: int, profile: Profile) -> float:
    """The node's cost in its own group, at the densities of the others in it."""
    cost = joining_bits(grouping, grouping.sizes[own] - 1)
    first, end = slots(grouping, own)
    for slot in range(first, end):
        block, its_cells = block_at(grouping, own, slot), grouping.sizes[group_at(grouping, slot)]
        ones = grouping.ones[block] - profile.edges[slot]
        zero, edge = cell_prices(ones, max(ones, cells_of(grouping, block) - its_cells))
        cost += zero * its_cells + edge * profile.edges[slot]
    return cost


@lean
def move(grouping: Grouping, node: int, target: int, loop: bool, profile: Profile, used: Int64s) -> None:
    own = grouping.group_of[node]
    for slot in used:
        grouping.ones[block_at(grouping, own, slot)] -= profile.edges[slot]
        grouping.ones[block_at(grouping, target, slot)] += profile.edges[slot]
    grouping.ones[own, own] -= loop
    grouping.ones[target, target] += loop
    grouping.sizes[own] -= 1
    grouping.sizes[target] += 1
    grouping.group_of[node] = target


@lean
def bits_around(grouping: Grouping, one: int, other: int) -> float:
    """The terms of the description that a move between two groups changes."""
    bits = 0.0
    first, end = slots(grouping, one)
    for group in (one, other):
        if not grouping.shape.free_order:
            bits -= order_bits(grouping.sizes[group])
        for slot in range(first, end):
            partner = group_at(grouping, slot)
            is_repeat = (partner == group and slot != group) or (group == other and partner == one)
            if not is_repeat:
                block = block_at(grouping, group, slot)
                bits += block_bits(grouping.ones[block], cells_of(grouping, block))
    return bits
