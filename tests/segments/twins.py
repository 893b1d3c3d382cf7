"""The costs of segments, by trying everything."""

import math
from functools import cache

from sqlmine.udfs.code_lengths import binary_bits


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        for index, group in enumerate(rest):
            yield [*rest[:index], [items[0], *group], *rest[index + 1 :]]


def group_bits(counts, alphabet, steps):
    cells = len(counts) * steps
    return math.log2(alphabet * (cells + 1) / math.factorial(len(counts))) + binary_bits(sum(counts), cells)


def grouping_bits(groups, steps):
    """`groups` has a list of its events' counts for each group."""
    alphabet = sum(map(len, groups))
    return math.log2(math.factorial(alphabet)) + sum(group_bits(group, alphabet, steps) for group in groups)


def best_grouping_bits(occurs):
    """Over every partition of the events, not only the runs of their ranking."""
    return min(grouping_bits(groups, len(occurs)) for groups in partitions(occurs.sum(axis=0).tolist()))


def best_segmentation_bits(cost, steps):
    @cache
    def from_step(start):
        return min((cost(start, end) + from_step(end) for end in range(start + 1, steps + 1)), default=0.0)

    return from_step(0)
