"""Merging groups, the best pair first, for as long as that shortens the description."""

import math

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop
from sqlmine.udfs.blocks.encoding import bits_by_block, block_bits, order_bits, price_blocks
from sqlmine.udfs.blocks.graph import (
    Graph,
    Grouping,
    block_at,
    group_at,
    group_nodes,
    inner_cells,
    peers,
    slots,
)
from sqlmine.udfs.jit import kernel, lean, stopped

NO_PAIR = -math.inf
TIE_BITS = 1e-9


def merge_groups(graph: Graph, grouping: Grouping, max_groups: int, stop: Stop) -> Grouping:
    """Each side ends with at most `max_groups`, unless told to stop. `grouping` is used up."""
    groups = len(grouping.sizes)
    merged_into, savings = np.arange(groups), np.full((groups, groups), NO_PAIR)
    merge_best_pairs(grouping, bits_by_block(grouping), savings, merged_into, max_groups, stop)
    return group_nodes(graph, merged_into[grouping.group_of])


@kernel
def merge_best_pairs(
    grouping: Grouping, bits: Floats, savings: Floats, merged_into: Int64s, max_groups: int, stop: Stop
) -> None:
    """A merge changes all savings a little, so the best one is computed again before it is taken."""
    groups = len(grouping.sizes)
    for group in range(groups):
        if not stopped(stop):
            price_pairs(grouping, bits, savings, group, group)
    while not stopped(stop):
        first, end = crowded_side(grouping, max_groups)
        one, other = best_pair(savings, 0, groups)
        is_forced = savings[one, other] <= 0
        if is_forced and first == end:
            break
        if is_forced:
            one, other = best_pair(savings, first, end)
        expected, savings[one, other] = savings[one, other], merge_saving(grouping, bits, one, other)
        if savings[one, other] >= expected - TIE_BITS:
            merge(grouping, one, other, merged_into)
            for group in (one, other):
                price_blocks(grouping, group, bits)
                price_pairs(grouping, bits, savings, group, groups)


@lean
def crowded_side(grouping: Grouping, max_groups: int) -> tuple[int, int]:
    """The range of a side that has too many groups, or an empty one."""
    for any_peer in (0, len(grouping.sizes) - 1):
        first, end = peers(grouping, any_peer)
        left = 0
        for group in range(first, end):
            left += grouping.sizes[group] > 0
        if left > max_groups:
            return first, end
    return 0, 0


@lean
def best_pair(savings: Floats, first: int, end: int) -> tuple[int, int]:
    best, most = (first, first), NO_PAIR
    for one in range(first, end):
        for other in range(one + 1, end):
            if savings[one, other] > most:
                best, most = (one, other), savings[one, other]
    return best


@lean
def price_pairs(grouping: Grouping, bits: Floats, savings: Floats, group: int, below: int) -> None:
    """Set the saving of merging a group with each of its peers that is numbered under `below`."""
    first, end = peers(grouping, group)
    for peer in range(first, min(end, below)):
        one, other = min(group, peer), max(group, peer)
        exists = one != other and grouping.sizes[one] > 0 and grouping.sizes[other] > 0
        savings[one, other] = merge_saving(grouping, bits, one, other) if exists else NO_PAIR


@lean
def merge_saving(grouping: Grouping, bits: Floats, one: int, other: int) -> float:
    """Exact but for the cost of one more group and its size, which is taken as it is for two groups."""
    sizes, ones = grouping.sizes, grouping.ones
    size = sizes[one] + sizes[other]
    saving = 1.0 + math.log2(size - 1)
    if not grouping.shape.free_order:
        saving += order_bits(size) - order_bits(sizes[one]) - order_bits(sizes[other])
    first, end = slots(grouping, one)
    for slot in range(first, end):
        partner = group_at(grouping, slot)
        if partner != one and partner != other and sizes[partner]:
            left, right = block_at(grouping, one, slot), block_at(grouping, other, slot)
            saving += bits[left] + bits[right] - block_bits(ones[left] + ones[right], size * sizes[partner])
    if not grouping.shape.is_matrix:
        inner_ones = ones[one, one] + ones[one, other] + ones[other, one] + ones[other, other]
        saving += bits[one, one] + bits[one, other] + bits[other, one] + bits[other, other]
        saving -= block_bits(inner_ones, inner_cells(grouping.shape, size))
    return float(saving)


@lean
def merge(grouping: Grouping, one: int, other: int, merged_into: Int64s) -> None:
    """Leave `other` empty."""
    ones = grouping.ones
    first, end = slots(grouping, one)
    for slot in range(first, end):
        source = block_at(grouping, other, slot)
        is_inner = group_at(grouping, slot) == other
        ones[(one, one) if is_inner else block_at(grouping, one, slot)] += ones[source]
        ones[source] = 0
    grouping.sizes[one] += grouping.sizes[other]
    grouping.sizes[other] = 0
    for group in range(len(merged_into)):
        if merged_into[group] == other:
            merged_into[group] = one
