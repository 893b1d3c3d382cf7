"""Synthetic rows: each pattern, in cover order, is dealt to its share of the rows that have room for it.

A row holds at most one item of a slot. A wide table's slots are its columns; in baskets each item is one.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Stop
from sqlmine.udfs.code_table.coding import between
from sqlmine.udfs.lists import Lists, group, rows_from_cells


class Recipe(NamedTuple):
    patterns: Lists  # in cover order
    usages: Int64s  # [code]
    supports: Int64s  # [code]
    n_entities: int


class Dealer:
    def __init__(self, slot_of: Int32s, n_rows: int, random: np.random.Generator) -> None:
        self.slot_of, self.n_rows, self.random = slot_of, n_rows, random
        self.filled: list[list[Int64s]] = [[] for _ in slot_of]  # [slot] the rows that have an item of it
        self.counts = np.zeros(len(slot_of), np.int64)  # [item]
        self.deals: list[tuple[Int64s, int]] = [(np.empty(0, np.int64), 0)]

    def free_rows(self, items: Int32s) -> Int64s:
        is_free: Flags = np.ones(self.n_rows, np.bool_)
        for slot in self.slot_of[items]:
            for rows in self.filled[slot]:
                is_free[rows] = False
        return np.flatnonzero(is_free)

    def give(self, rows: Int64s, item: int) -> None:
        self.filled[self.slot_of[item]].append(rows)
        self.counts[item] += len(rows)
        self.deals.append((rows, item))

    def deal_pattern(self, items: Int32s, share: float) -> None:
        free = self.free_rows(items)
        wanted = int(share * self.n_rows + self.random.random())
        rows = self.random.choice(free, min(wanted, len(free)), replace=False)
        for item in items:
            self.give(rows, item)

    def fill_slot(self, items: Int32s, supports: Int64s, n_entities: int) -> None:
        """Bring a slot's items up to their supports. As many rows stay without one as did in the data."""
        free, scale = self.free_rows(items[:1]), self.n_rows / n_entities
        lacking = np.maximum(supports * scale - self.counts[items], 0)
        weights = np.append(lacking, (n_entities - supports.sum()) * scale)
        if weights.any():
            ends = np.cumsum(self.random.multinomial(len(free), weights / weights.sum())[:-1])
            rows = self.random.choice(free, ends[-1], replace=False)
            for item, its_rows in zip(items, np.split(rows, ends[:-1]), strict=True):
                self.give(its_rows, item)

    def rows(self) -> Lists:
        owners, items = zip(*self.deals, strict=True)
        cells = (
            np.concatenate(owners).astype(np.int32),
            np.repeat(items, [*map(len, owners)]).astype(np.int32),
        )
        return rows_from_cells(*cells, self.n_rows, len(self.slot_of))


def generate(recipe: Recipe, slot_of: Int32s, n_rows: int, random: np.random.Generator, stop: Stop) -> Lists:
    dealer, n_items = Dealer(slot_of, n_rows, random), len(slot_of)
    for pattern, usage in enumerate(recipe.usages[n_items:]):
        if not stop[0]:
            dealer.deal_pattern(
                between(recipe.patterns, pattern, pattern + 1).values, usage / recipe.n_entities
            )
    slots = group(slot_of, np.arange(n_items, dtype=np.int32), slot_of.max() + 1)
    for items in np.split(slots.values, slots.starts[1:-1]):
        if not stop[0]:
            dealer.fill_slot(items, recipe.supports[items], recipe.n_entities)
    return dealer.rows()
