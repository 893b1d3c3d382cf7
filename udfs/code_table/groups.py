"""Comparing groups of rows: how far apart they are, and which patterns they share (DiffNorm).

In DiffNorm's description each pattern is listed once, with the groups that use it. A group is covered by
its patterns and the single items, and pays for that with a prequential code of its own.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import unpack
from sqlmine.udfs.code_lengths import choice_bits, prequential_total_bits, universal_bits
from sqlmine.udfs.code_table.coding import Coder, bits_by_table, concatenate, holder_bitmaps, sum_lists
from sqlmine.udfs.code_table.cover import cover_with, slots_of
from sqlmine.udfs.code_table.database import merge_duplicates
from sqlmine.udfs.code_table.encoding import new_encoding
from sqlmine.udfs.job import Job
from sqlmine.udfs.lists import Lists

MOST_PASSES = 4


class Sharing(NamedTuple):
    patterns: Lists  # in cover order
    usages: Int64s  # [pattern, group]
    supports: Int64s  # [pattern, group]
    saved_bits: Floats  # [pattern, group] what the group's data would cost more without it


def excess_bits(job: Job, coders: list[Coder], groups: list[Lists]) -> Floats:
    """[group, table] how much longer the group is under the table than under its own, as a share."""
    bits = np.array([bits_by_table(job, coders, rows).sum(axis=0) for rows in groups])
    own = bits.diagonal()[:, None]
    return np.asarray(np.divide(bits - own, own, out=np.zeros_like(bits), where=own > 0))


class Group:
    """A group's rows, covered by those of the candidates that it has taken."""

    def __init__(self, rows: Lists, candidates: Lists, n_items: int, n_occurring: int) -> None:
        self.rows, self.weights = merge_duplicates(rows, np.arange(n_items, dtype=np.int32), n_items)
        self.candidates, self.n_items, self.n_occurring = candidates, n_items, n_occurring
        self.slots = slots_of(candidates, n_items)
        self.holders: Words = holder_bitmaps(self.rows, candidates, n_items)
        self.savings = new_encoding(True, n_occurring, rows.size).savings
        self.start_with(np.zeros(candidates.size, np.bool_))

    def start_with(self, taken: Flags) -> None:
        self.taken = taken.copy()
        self.usages = self.count_uses(self.cover(np.arange(self.rows.size), taken), self.weights)

    def holding(self, candidate: int) -> Int64s:
        return np.flatnonzero(unpack(self.holders[candidate], self.rows.size))

    def cover(self, rows: Int64s, taken: Flags) -> Lists:
        """Candidate j has the code n_items + j."""
        slots = np.compress(taken, self.slots)
        return cover_with(self.rows.take(rows), slots, self.candidates.values, self.n_items)

    def count_uses(self, covers: Lists, weights: Int32s) -> Int64s:
        n_codes = self.n_items + self.candidates.size
        return np.bincount(covers.values, np.repeat(weights, covers.lengths()), n_codes).astype(np.int64)

    def effect(self, candidate: int) -> Int64s:
        """[code] the usages with the candidate, less those without. Only rows that use it can differ."""
        rows, taken = self.holding(candidate), self.taken.copy()
        taken[candidate] = True
        covers = self.cover(rows, taken)
        users = covers.owners()[covers.values == self.n_items + candidate]
        taken[candidate], weights = False, self.weights[rows[users]]
        without = self.cover(rows[users], taken)
        return self.count_uses(covers.take(users), weights) - self.count_uses(without, weights)

    def data_bits(self, usages: Int64s, n_taken: int) -> float:
        total = prequential_total_bits(usages.sum(), self.n_occurring + n_taken)
        return float(total - self.savings[usages].sum())

    def try_toggling(self, candidate: int) -> tuple[float, Int64s]:
        """The bits that having the candidate saves, and the usages were it taken or given up."""
        sign, n_taken = -1 if self.taken[candidate] else 1, int(self.taken.sum())
        usages = self.usages + sign * self.effect(candidate) if self.holders[candidate].any() else self.usages
        return sign * (self.data_bits(self.usages, n_taken) - self.data_bits(usages, n_taken + sign)), usages


def share_patterns(job: Job, groups: list[Lists], common: Lists, others: Lists, n_items: int) -> Sharing:
    """All groups start with the `common` patterns. Then each candidate in turn goes where it pays."""
    pooled = concatenate(groups)
    candidates, is_common = in_cover_order(pooled, common, others, n_items)
    supports = np.bincount(pooled.values, minlength=n_items)
    spelling = sum_lists(candidates, np.log2(pooled.size / np.maximum(supports, 1)))
    listing = spelling + [universal_bits(length) for length in candidates.lengths()]
    members = [Group(rows, candidates, n_items, int(np.count_nonzero(supports))) for rows in groups]
    for member in members:
        member.start_with(is_common)
    for _ in range(MOST_PASSES):
        moves = [
            place(members, candidate, listing[candidate])
            for candidate in range(candidates.size)
            if not job.should_stop()
        ]
        if not any(moves):
            break
    return tally(members, candidates, job.stop)


def in_cover_order(rows: Lists, common: Lists, others: Lists, n_items: int) -> tuple[Lists, Flags]:
    """The distinct patterns by falling length and support, and whether each is among the common ones."""
    patterns = concatenate([common, others])
    keys = (items.tobytes() for items in np.split(patterns.values, patterns.starts[1:-1]))
    firsts: dict[bytes, int] = {}
    for index, key in zip(range(patterns.size), keys, strict=False):
        firsts.setdefault(key, index)
    distinct = np.array(list(firsts.values()), np.int64)
    holders = holder_bitmaps(rows, patterns.take(distinct), n_items)
    supports = np.bitwise_count(holders).sum(axis=1, dtype=np.int64)
    order = distinct[np.lexsort((-supports, -patterns.lengths()[distinct]))]
    return patterns.take(order), order < common.size


def place(members: list[Group], candidate: int, listing_bits: float) -> bool:
    """Give a candidate to the groups that make the description shortest. Returns whether it moved."""
    gains, usages = zip(*(member.try_toggling(candidate) for member in members), strict=True)
    moved = False
    for member, takes, toggled in zip(
        members, best_takers(np.array(gains), listing_bits), usages, strict=True
    ):
        if takes != member.taken[candidate]:
            member.taken[candidate], member.usages, moved = takes, toggled, True
    return moved


def best_takers(gains: Floats, listing_bits: float) -> Flags:
    """To list a pattern is to give its items, how many groups take it, and which."""
    n_groups, order = len(gains), np.argsort(-gains, kind="stable")
    naming = np.log2(n_groups) + np.array([choice_bits(n_groups, count + 1) for count in range(n_groups)])
    net = np.append(0, np.cumsum(gains[order]) - naming - listing_bits)
    return np.asarray(np.argsort(order) < net.argmax())


def tally(members: list[Group], candidates: Lists, stop: Stop) -> Sharing:
    usages = np.column_stack([member.usages[member.n_items :] for member in members])
    kept = np.flatnonzero(usages.any(axis=1))
    supports, saved_bits = np.zeros_like(usages[kept]), np.zeros(usages[kept].shape)
    for (index, group), usage in np.ndenumerate(usages[kept]):
        member, candidate = members[group], int(kept[index])
        supports[index, group] = member.weights[member.holding(candidate)].sum()
        saved_bits[index, group] = member.try_toggling(candidate)[0] if usage and not stop[0] else 0
    return Sharing(candidates.take(kept), usages[kept], supports, saved_bits)
