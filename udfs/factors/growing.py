"""Growing one factor on a cover: the best items for its rows, then the best rows for its items, in turn.

A row or an item joins only if more than half of the free cells that it brings are ones.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import copy_into, count, has_bit, list_positions, popcount
from sqlmine.udfs.code_lengths import PSEUDO_COUNT
from sqlmine.udfs.factors.cover import CELLS, ONES, Cover, factor_bits, pool_of, row_count, subset_bits
from sqlmine.udfs.jit import inlined, kernel, lean

MOST_TURNS = 8
SETTLED = 0.01  # A turn that adds less than this share to the saving is the last.
SAMPLE_ROWS = 48
FEW_ITEMS = 256  # Among more, a sample of the rows says which are worth a look.
HALVES = (np.uint64(0), np.uint64(32))
MASKS = np.uint32(1) << np.arange(32, dtype=np.uint32)


class Draft(NamedTuple):
    """A factor in the making, and room to work in. Its items are at the front of `items`."""

    rows: Words
    items: Int32s
    counts: Int64s  # [index in `items`, CELLS or ONES] what the item brings
    prices: NDArray[np.float32]  # [index in `items`, 2] the bits saved by covering a zero, and a one
    best_rows: Words
    best_items: Int32s
    positions: Int32s  # [row]
    hits: Int32s  # [item] zeros between uses
    savings: NDArray[np.float32]  # [bit of half a word]
    margins: Int32s  # [bit of half a word] ones less zeros


def new_draft(cover: Cover) -> Draft:
    n_items, words = cover.ones.shape
    return Draft(
        np.zeros(words, np.uint64),
        np.empty(n_items, np.int32),
        np.empty((n_items, 2), np.int64),
        np.empty((n_items, 2), np.float32),
        np.zeros(words, np.uint64),
        np.empty(n_items, np.int32),
        np.empty(row_count(cover), np.int32),
        np.zeros(n_items, np.int32),
        np.empty(32, np.float32),
        np.empty(32, np.int32),
    )


@kernel
def grow_each(
    cover: Cover,
    draft: Draft,
    starts: Words,
    error_rates: Floats,
    savings: Floats,
    rows: Words,
    items: Int32s,
) -> tuple[int, float]:
    """Write the best factor's rows and items, and return its number of items and its saving."""
    most, best_size = -math.inf, 0
    for start in range(len(starts)):
        copy_into(draft.rows, starts[start])
        savings[start], size = grow(cover, draft, error_rates[start])
        if savings[start] > most:
            most, best_size = savings[start], size
            copy_into(rows, draft.best_rows)
            for index in range(size):
                items[index] = draft.best_items[index]
    return best_size, most


@lean
def grow(cover: Cover, draft: Draft, error_rate: float) -> tuple[float, int]:
    """Start from `draft.rows`, and price cells as if a share `error_rate` of the covered cells were zeros.

    Return the bits that the best factor on the way saves, which may be negative, and its number of items.
    """
    most, best_size = -math.inf, 0
    for _ in range(MOST_TURNS):
        n_rows = count(draft.rows)
        size = (
            choose_items(cover, draft, error_rate, joining_bits(len(cover.ones), best_size)) if n_rows else 0
        )
        if size == 0:
            break
        saving = measure(cover, draft, n_rows, size)
        if saving <= most:
            break
        has_settled, most, best_size = saving - most < SETTLED * saving, saving, size
        copy_into(draft.best_rows, draft.rows)
        for index in range(size):
            draft.best_items[index] = draft.items[index]
        set_prices(cover, draft, size, error_rate)
        if has_settled or not choose_rows(cover, draft, size, joining_bits(row_count(cover), n_rows)):
            break
    return most, best_size


@lean
def joining_bits(total: int, chosen: int) -> float:
    """The cost of one more member, of which there are `chosen` now."""
    return math.log2((total - chosen + 1.0) / (chosen + 1.0))


@lean
def shortlist(cover: Cover, draft: Draft) -> int:
    """Put the items that may be common in the draft's rows in `draft.items`, and return their number."""
    if len(cover.ones) <= FEW_ITEMS:
        for item in range(len(cover.ones)):
            draft.items[item] = item
        return len(cover.ones)
    n_rows, seen, size = list_positions(draft.rows, draft.positions), 0, 0
    samples = min(n_rows, SAMPLE_ROWS)
    for sample in range(samples):
        row = draft.positions[sample * n_rows // samples]
        for item in cover.rows.values[cover.rows.starts[row] : cover.rows.starts[row + 1]]:
            if not (cover.item_counts[item, CELLS] and has_bit(cover.covered[item], row)):
                if draft.hits[item] == 0:
                    draft.items[seen] = item
                    seen += 1
                draft.hits[item] += 1
    for index in range(seen):
        item = draft.items[index]
        draft.items[size] = item
        size += draft.hits[item] > (0 if cover.item_counts[item, CELLS] else samples // 8)
        draft.hits[item] = 0
    return size


@lean
def free_counts(cover: Cover, item: int, rows: Words) -> tuple[int, int]:
    """The item's free cells in the rows, and the ones among them."""
    covered, holders, cells, ones = cover.covered[item], cover.ones[item], 0, 0
    for word in range(len(rows)):
        free = rows[word] & ~covered[word]
        cells += popcount(free)
        ones += popcount(free & holders[word])
    return cells, ones


@lean
def pool_saving(cover: Cover, item: int, cells: int, ones: int) -> float:
    """How much cheaper the item's pool is without some of its cells."""
    pool = cover.pool_counts[pool_of(cover, item)]
    return subset_bits(pool[CELLS], pool[ONES]) - subset_bits(pool[CELLS] - cells, pool[ONES] - ones)


@lean
def choose_items(cover: Cover, draft: Draft, error_rate: float, joining: float) -> int:
    zero_bits, one_bits, size = -math.log2(error_rate), -math.log2(1.0 - error_rate), 0
    for index in range(shortlist(cover, draft)):
        item = draft.items[index]
        cells, ones = free_counts(cover, item, draft.rows)
        cost = joining + ones * one_bits + (cells - ones) * zero_bits
        if 2 * ones > cells and pool_saving(cover, item, cells, ones) > cost:
            draft.items[size], draft.counts[size, CELLS], draft.counts[size, ONES] = item, cells, ones
            size += 1
    return size


@lean
def measure(cover: Cover, draft: Draft, n_rows: int, size: int) -> float:
    """The bits that the draft saves."""
    saving, cells, ones = -factor_bits(cover, n_rows, size), 0, 0
    for index in range(size):
        cells += draft.counts[index, CELLS]
        ones += draft.counts[index, ONES]
        if not cover.is_pooled:
            saving += pool_saving(
                cover, draft.items[index], draft.counts[index, CELLS], draft.counts[index, ONES]
            )
    if cover.is_pooled:
        saving += pool_saving(cover, 0, cells, ones)
    old_cells, old_ones = cover.totals[CELLS], cover.totals[ONES]
    return saving + subset_bits(old_cells, old_ones) - subset_bits(old_cells + cells, old_ones + ones)


@lean
def set_prices(cover: Cover, draft: Draft, size: int, error_rate: float) -> None:
    """From the share of ones among the cells that the draft leaves free."""
    for index in range(size):
        pool = cover.pool_counts[pool_of(cover, draft.items[index])]
        cells, ones = pool[CELLS] - draft.counts[index, CELLS], pool[ONES] - draft.counts[index, ONES]
        density = (ones + PSEUDO_COUNT) / (cells + 2 * PSEUDO_COUNT)
        draft.prices[index, 0] = math.log2(error_rate / (1.0 - density))
        draft.prices[index, 1] = math.log2((1.0 - error_rate) / density)


@lean
def choose_rows(cover: Cover, draft: Draft, size: int, joining: float) -> bool:
    """Return whether the rows changed."""
    changed = False
    for word in range(len(draft.rows)):
        chosen = reached = np.uint64(0)
        for item in draft.items[:size]:
            reached |= cover.ones[item, word] & ~cover.covered[item, word]
        for shift in HALVES:
            if np.uint32(reached >> shift):
                chosen |= np.uint64(joining_rows(cover, draft, size, word, shift, joining)) << shift
        changed |= chosen != draft.rows[word]
        draft.rows[word] = chosen
    return changed


@inlined
def joining_rows(cover: Cover, draft: Draft, size: int, word: int, shift: np.uint64, joining: float) -> int:
    """Of half a word of rows. All values have 32 bits and nothing branches, so a vector holds most rows."""
    savings, margins = draft.savings, draft.margins
    for bit in range(32):
        savings[bit], margins[bit] = 0, 0
    for index in range(size):
        item, zero_price, one_price = draft.items[index], draft.prices[index, 0], draft.prices[index, 1]
        free = np.uint32(~cover.covered[item, word] >> shift)
        held = np.uint32(cover.ones[item, word] >> shift)
        for bit in range(32):
            is_free, is_one = np.uint32(free & MASKS[bit]) != 0, np.uint32(held & MASKS[bit]) != 0
            savings[bit] += (one_price if is_one else zero_price) if is_free else np.float32(0)
            margins[bit] += (np.int32(1) if is_one else np.int32(-1)) if is_free else np.int32(0)
    chosen = np.uint32(0)
    for bit in range(32):
        joins = (savings[bit] > np.float32(joining)) & (margins[bit] > 0)
        chosen = np.uint32(chosen | (MASKS[bit] if joins else np.uint32(0)))
    return int(chosen)
