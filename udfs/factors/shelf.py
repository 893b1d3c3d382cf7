"""A model's factors as bitmaps, so that a change to the model is one kernel call and searches overlap."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import clear, copy_into, count, count_both, has_bit, set_bit, unite, word_count
from sqlmine.udfs.factors.cover import Cover, factor_bits, recount
from sqlmine.udfs.jit import kernel

FIRST_SLOTS = 8


class Shelf(NamedTuple):
    """An empty slot has no items."""

    rows: Words  # [slot, word]
    items: Words  # [slot, word]
    n_rows: Int64s  # [slot]

    @classmethod
    def of(cls, cover: Cover) -> "Shelf":
        n_items, words = cover.ones.shape
        rows, items = (np.zeros((FIRST_SLOTS, width), np.uint64) for width in (words, word_count(n_items)))
        return cls(rows, items, np.zeros(FIRST_SLOTS, np.int64))

    def doubled(self) -> "Shelf":
        return Shelf._make(np.concatenate([field, np.zeros_like(field)]) for field in self)


@kernel
def put(cover: Cover, shelf: Shelf, slot: int, rows: Words, items: Int32s) -> float:
    """Cover a factor's cells, and return the rise in bits."""
    copy_into(shelf.rows[slot], rows)
    shelf.n_rows[slot] = count(rows)
    for item in items:
        set_bit(shelf.items[slot], item)
        unite(cover.covered[item], rows)
    return recount(cover, items) + factor_bits(cover, shelf.n_rows[slot], len(items))


@kernel
def take_out(cover: Cover, shelf: Shelf, slot: int, items: Int32s) -> float:
    """Free the cells that only this slot's factor covers, and return the rise in bits."""
    clear(shelf.items[slot])
    for item in items:
        clear(cover.covered[item])
        for other in range(len(shelf.items)):
            if has_bit(shelf.items[other], item):
                unite(cover.covered[item], shelf.rows[other])
    return recount(cover, items) - factor_bits(cover, shelf.n_rows[slot], len(items))


@kernel
def fill_likeness(shelf: Shelf, slot: int, others: Int64s, likeness: Floats) -> None:
    """The shares of rows and of items in common, added up. It is 0 without an item or most rows in common."""
    rows, items = shelf.rows[slot], shelf.items[slot]
    for index in range(len(others)):
        other = others[index]
        by_rows = count_both(rows, shelf.rows[other]) / min(shelf.n_rows[slot], shelf.n_rows[other])
        by_items = count_both(items, shelf.items[other]) / min(count(items), count(shelf.items[other]))
        likeness[index] = (by_rows + by_items) * (other != slot and (by_items > 0 or by_rows > 0.5))
