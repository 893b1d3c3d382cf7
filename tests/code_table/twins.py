"""Slow, obvious versions of the code-table kernels, on lists of sets."""

from collections import Counter
from itertools import combinations
from math import lgamma, log, log2

import numpy as np

from sqlmine.udfs.code_lengths import universal_bits
from sqlmine.udfs.lists import Lists, starts_of

TOY = ["B", "ADE", "BF", "ADE", "ABCF", "ABDEF", "BCF", "C", "BC"]


def no_stop():
    return np.zeros(1, np.uint8)


def as_lists(sets):
    values = [item for items in sets for item in sorted(items)]
    return Lists(starts_of(np.array([len(items) for items in sets], np.int64)), np.array(values, np.int32))


def as_tuples(lists):
    return [tuple(lists.values[a:b].tolist()) for a, b in zip(lists.starts, lists.starts[1:], strict=False)]


def as_sets(lists):
    return [frozenset(items) for items in as_tuples(lists)]


def baskets(seed, n_rows=150, n_items=12, n_planted=5, noise=2):
    """Overlapping planted itemsets among noise, with items numbered by falling support."""
    random = np.random.default_rng(seed)
    planted = [random.choice(n_items, random.integers(2, 5), replace=False) for _ in range(n_planted)]
    rows = [
        {item for items in planted if random.random() < 0.3 for item in items}
        | set(random.integers(n_items, size=random.integers(noise + 1)))
        for _ in range(n_rows)
    ]
    ranked = Counter(item for row in rows for item in row).most_common()
    rank = {item: index for index, (item, _) in enumerate(ranked)}
    return [frozenset(rank[item] for item in row) for row in rows]


def count_items(rows):
    return 1 + max(item for row in rows for item in row)


def support(rows, itemset):
    return sum(itemset <= row for row in rows)


def cover(row, patterns):
    used = []
    for pattern in patterns:
        if pattern <= row:
            used.append(pattern)
            row = row - pattern
    return used + [frozenset([item]) for item in sorted(row)]


def usages(rows, patterns):
    return Counter(itemset for row in rows for itemset in cover(row, patterns))


def total_bits(rows, patterns, encoding="two_part"):
    counts, used = Counter(item for row in rows for item in row), usages(rows, patterns)
    spelling = {itemset: sum(log2(counts.total() / counts[item]) for item in itemset) for itemset in used}
    if encoding == "two_part":
        return sum(spelling[itemset] + (n + 1) * log2(used.total() / n) for itemset, n in used.items())
    listed = [itemset for itemset in used if len(itemset) > 1]
    table = universal_bits(len(listed) + 1) + sum(
        universal_bits(len(each)) + spelling[each] for each in listed
    )
    prior = (len(counts) + len(listed)) / 2
    data = (
        lgamma(used.total() + prior)
        - lgamma(prior)
        - sum(lgamma(n + 0.5) - lgamma(0.5) for n in used.values())
    )
    return table + data / log(2)


def candidates(rows, closed, min_support=1, max_length=99):
    counts = Counter(
        subset
        for row in rows
        for length in range(2, min(len(row), max_length) + 1)
        for subset in combinations(sorted(row), length)
    )

    def is_closed(items):
        return frozenset.intersection(*(row for row in rows if row.issuperset(items))) == set(items)

    kept = [items for items, n in counts.items() if n >= min_support and (not closed or is_closed(items))]
    return sorted(kept, key=lambda items: (-counts[items], -len(items), items))


def krimp(rows, closed, encoding):
    def bits(table):
        return total_bits(rows, table, encoding)

    def prune(before, table):
        old, new = usages(rows, before), usages(rows, table)
        stack = [pattern for pattern in table if new[pattern] < old[pattern]]
        while stack:
            doubted = stack.pop(0)
            smaller = [pattern for pattern in table if pattern != doubted]
            if bits(smaller) < bits(table) + 1e-7:
                old, new, table = usages(rows, table), usages(rows, smaller), smaller
                losers = [pattern for pattern in table if new[pattern] < old[pattern]]
                stack = losers + [pattern for pattern in stack if pattern not in losers]
        return table

    table, supports = [], {}
    for candidate in map(frozenset, candidates(rows, closed)):
        supports[candidate] = support(rows, candidate)
        larger = sorted([*table, candidate], key=lambda pattern: (-len(pattern), -supports[pattern]))
        if bits(larger) < bits(table) - 1e-6:
            table = prune(table, larger)
    return table
