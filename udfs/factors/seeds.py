"""Where factors start: from the free ones of an item, or of an item and a partner that goes with it."""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Stop
from sqlmine.udfs.bitmaps import count
from sqlmine.udfs.code_lengths import binary_bits
from sqlmine.udfs.factors.cover import ONES, Cover, row_count
from sqlmine.udfs.factors.growing import FEW_ITEMS, Draft, free_counts, grow, new_draft, shortlist
from sqlmine.udfs.jit import kernel, lean, stopped

NO_PARTNER = -1
OFTEN_TAKEN = 6


def list_seeds(cover: Cover, error_rate: float, stop: Stop) -> list[tuple[float, list[int]]]:
    """The seeds that save bits: their saving, negated to suit a heap, and their [item, partner]."""
    items = np.flatnonzero(cover.supports - cover.item_counts[:, ONES] > 1).astype(np.int32)
    seeds = np.column_stack([items.repeat(2), np.full(2 * len(items), NO_PARTNER, np.int32)])
    savings = np.zeros(len(seeds))
    grow_seeds(cover, new_draft(cover), seeds, error_rate, savings, stop)
    return list(zip((-savings[savings > 0]).tolist(), seeds[savings > 0].tolist(), strict=True))


@kernel
def grow_seeds(
    cover: Cover, draft: Draft, seeds: Int32s, error_rate: float, savings: Floats, stop: Stop
) -> None:
    """Every second seed is given a partner. Among many items, those that keep turning up are not tried."""
    times_taken = np.zeros(len(cover.ones), np.int64)
    for index in range(len(seeds)):
        if stopped(stop):
            break
        if len(cover.ones) > FEW_ITEMS and times_taken[seeds[index, 0]] >= OFTEN_TAKEN:
            continue
        if index % 2:
            seeds[index, 1] = find_partner(cover, draft, seeds[index, 0])
        if index % 2 == 0 or seeds[index, 1] != NO_PARTNER:
            sow(cover, draft, seeds[index])
            savings[index], size = grow(cover, draft, error_rate)
            for item in draft.best_items[:size]:
                times_taken[item] += savings[index] > 0


@kernel
def sow(cover: Cover, draft: Draft, seed: Int32s) -> None:
    """Set the draft's rows to those in which both of the seed's items are free ones."""
    item, other = seed[0], seed[0] if seed[1] == NO_PARTNER else seed[1]
    for word in range(len(draft.rows)):
        free = ~(cover.covered[item, word] | cover.covered[other, word])
        draft.rows[word] = cover.ones[item, word] & cover.ones[other, word] & free


@lean
def find_partner(cover: Cover, draft: Draft, item: int) -> int:
    """The item whose free ones say most about this one's, among those that go with it."""
    for word in range(len(draft.rows)):
        draft.rows[word] = cover.ones[item, word] & ~cover.covered[item, word]
    total, n_rows, partner, most = row_count(cover), count(draft.rows), NO_PARTNER, 0.0
    for other in draft.items[: shortlist(cover, draft)]:
        both, its_ones = (
            free_counts(cover, other, draft.rows)[1],
            cover.supports[other] - cover.item_counts[other, ONES],
        )
        if other != item and 1 < both < n_rows and both * total > n_rows * its_ones:
            bits = (
                binary_bits(its_ones, total)
                - binary_bits(both, n_rows)
                - binary_bits(its_ones - both, total - n_rows)
            )
            if bits > most:
                partner, most = other, bits
    return partner
