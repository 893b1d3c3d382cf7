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


def grouping_bits(groups, steps):
    """`groups` has a list of its events' counts for each group."""
    alphabet = sum(map(len, groups))
    bits = math.log2(math.factorial(alphabet) // math.prod(math.factorial(len(group)) for group in groups))
    for group in groups:
        cells = len(group) * steps
        bits += math.log2(alphabet) + math.log2(cells + 1) + binary_bits(sum(group), cells)
    return bits


def best_grouping_bits(occurs):
    """Over every partition of the events, not only the runs of their ranking."""
    return min(grouping_bits(groups, len(occurs)) for groups in partitions(occurs.sum(axis=0).tolist()))


def best_segmentation_bits(cost, steps):
    @cache
    def from_step(start):
        return min((cost(start, end) + from_step(end) for end in range(start + 1, steps + 1)), default=0.0)

    return from_step(0)
