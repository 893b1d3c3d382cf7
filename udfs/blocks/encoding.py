"""The length of a description by blocks: the survey's equation 2, with or without its free order."""

import math

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.blocks.graph import Grouping, block_at, cells_of, slots
from sqlmine.udfs.code_lengths import LOG_2, binary_bits, times_log, universal_bits
from sqlmine.udfs.jit import kernel, lean

LOOPS_FLAG_BITS = 1.0


@lean
def block_bits(ones: int, cells: int) -> float:
    """The number of ones in a block, and then its cells."""
    return math.log2(cells + 1.0) + (binary_bits(ones, cells) if ones else 0.0)


@lean
def order_bits(size: int) -> float:
    """The cost of one order of `size` nodes among all."""
    return math.lgamma(size + 1.0) / LOG_2


@kernel
def bits_by_block(grouping: Grouping) -> Floats:
    """Laid out as `grouping.ones`, with zero where there is no block."""
    bits = np.zeros(grouping.ones.shape)
    for group in range(grouping.row_groups):
        price_blocks(grouping, group, bits)
    return bits


@lean
def price_blocks(grouping: Grouping, group: int, bits: Floats) -> None:
    first, end = slots(grouping, group)
    for slot in range(first, end):
        block = block_at(grouping, group, slot)
        bits[block] = block_bits(grouping.ones[block], cells_of(grouping, block))


def partition_bits(sizes: Int64s, free_order: bool) -> float:
    """The number of nodes and of groups, the groups' sizes from the largest down, and who is in which."""
    nodes = int(sizes.sum())
    bounds = (np.cumsum(np.sort(sizes)) - np.arange(len(sizes)))[1:]
    members = times_log(nodes) if free_order else order_bits(nodes) - sum(map(order_bits, sizes.tolist()))
    return universal_bits(nodes) + universal_bits(len(sizes)) + float(np.log2(bounds).sum()) + members


def total_bits(grouping: Grouping) -> float:
    shape, (rows, items) = grouping.shape, np.split(grouping.sizes, [grouping.row_groups])
    rest = partition_bits(items, shape.free_order) if shape.is_matrix else LOOPS_FLAG_BITS
    return partition_bits(rows, shape.free_order) + rest + float(bits_by_block(grouping).sum())
