"""Exact trials: what adding or removing one pattern would do to the description length.

Only rows in which the pattern is or would be used can change, and in them only the tail: the codes from
its place in the cover order on. A trial collects changes of usage, and writes nothing until `commit`.
"""

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s
from sqlmine.udfs.bitmaps import ONE, lowest_bit
from sqlmine.udfs.code_table.cover import BLOCK_ROWS, append_codes, cover_block, free_item
from sqlmine.udfs.code_table.database import Database, find_rows
from sqlmine.udfs.code_table.encoding import own_bits, shared_bits
from sqlmine.udfs.code_table.model import Model, precedes, priority_of, slots_before
from sqlmine.udfs.code_table.records import Record, Records
from sqlmine.udfs.jit import inlined, lean

ROUNDING = 1e-6  # Gains of fewer bits than this are ties.


@inlined
def select_rows(database: Database, model: Model, code: int, min_support: int) -> int:
    """Put the rows in which no earlier code overlaps the pattern on trial, and return how many they are."""
    entry, rows = model.entries[code], model.scratch.rows
    itemset = model.pool[entry.start : entry.start + entry.length]
    n_holding, support = find_rows(database, itemset, model.scratch.bitmap, rows), 0
    for index in range(n_holding):
        support += database.weights[rows[index]]
    entry.priority = priority_of(entry.length, support)
    model.totals.trials += 1
    model.totals.work += 4 * n_holding + len(itemset) * len(model.scratch.bitmap) // 8
    for item in itemset:
        model.entries[item].trial = model.totals.trials
    return keep_open_rows(database, model, code, n_holding) if support >= min_support else 0


@inlined
def keep_open_rows(database: Database, model: Model, code: int, n_holding: int) -> int:
    entries, rows, trial = model.entries, model.scratch.rows, model.totals.trials
    n_rows, priority = 0, entries[code].priority
    for index in range(n_holding):
        # Some code of the row covers the pattern's items, so this walk ends inside the row.
        cell = database.rows.starts[rows[index]]
        while precedes(entries, model.covers[cell], priority, code):
            if overlaps(entries, model.pool, model.covers[cell], trial):
                break
            cell += 1
        else:
            rows[n_rows], model.scratch.tails[n_rows] = rows[index], cell
            n_rows += 1
    return n_rows


@lean
def overlaps(entries: Records, pool: Int32s, code: int, trial: int) -> bool:
    """Whether a pattern shares an item with the one on trial."""
    entry = entries[code]
    if entry.trial != trial:
        cell, end = entry.start, entry.start + entry.length
        while cell < end and entries[pool[cell]].trial != trial:
            cell += 1
        entry.trial, entry.overlaps = trial, cell < end
    return bool(entry.overlaps)


@lean
def change_usage(totals: Record, entries: Records, changed: Int64s, code: int, amount: int) -> None:
    entry = entries[code]
    entry.change += amount
    if not entry.changed:
        entry.changed, changed[totals.n_changed] = True, code
        totals.n_changed += 1


@inlined
def forget_changes(model: Model) -> None:
    for index in range(model.totals.n_changed):
        entry = model.entries[model.scratch.changed[index]]
        entry.change, entry.changed = 0, False
    model.totals.n_changed = 0


@inlined
def withdraw_tails(database: Database, model: Model, n_rows: int) -> int:
    """Start a trial by taking the tails out of the usages. Returns the rows' total weight."""
    forget_changes(model)
    total, scratch = 0, model.scratch
    for index in range(n_rows):
        weight = database.weights[scratch.rows[index]]
        total += weight
        for cell in range(scratch.tails[index], model.cover_ends[scratch.rows[index]]):
            change_usage(model.totals, model.entries, scratch.changed, model.covers[cell], -weight)
    return total


@lean
def cover_tails(model: Model, code: int, adding: bool, first: int, last: int) -> int:
    """Cover the tails of a block of the rows on trial afresh. Returns the number of codes in the block."""
    entries, block, entry = model.entries, model.block, model.entries[code]
    n_codes, longest = collect_tails(model, first, last)
    n_freed = 0
    for index in range(n_codes):
        given_up = entries[block.codes[index]]
        for cell in range(given_up.start, given_up.start + given_up.length):
            n_freed = free_item(block, n_freed, model.pool[cell], given_up.block_rows)
        given_up.block_rows = 0
    if adding:
        longest -= entry.length
        for cell in range(entry.start, entry.start + entry.length):
            block.free[model.pool[cell]] = 0
    n_slots, priority = model.totals.n_slots, min(entry.priority, priority_of(longest + 1, 0))
    start = slots_before(entries, model.slots, n_slots, priority, code + 1)
    model.totals.work += n_slots - start + 8 * (last - first) * (1 + n_codes // 8)
    return cover_block(block, n_freed, model.slots[start:n_slots], model.pool)


@inlined
def collect_tails(model: Model, first: int, last: int) -> tuple[int, int]:
    """List the tails' codes in the block. Returns their number, and the most items in one tail."""
    n_codes = longest = 0
    for index in range(first, last):
        bit, n_items = ONE << np.uint64(index - first), 0
        for cell in range(model.scratch.tails[index], model.cover_ends[model.scratch.rows[index]]):
            entry = model.entries[model.covers[cell]]
            model.block.codes[n_codes] = model.covers[cell]
            n_codes += entry.block_rows == 0
            entry.block_rows |= bit
            n_items += entry.length
        longest = max(longest, n_items)
    return n_codes, longest


@inlined
def count_new_tails(database: Database, model: Model, code: int, adding: bool, n_rows: int) -> None:
    block, scratch = model.block, model.scratch
    for first in range(0, n_rows, BLOCK_ROWS):
        for index in range(cover_tails(model, code, adding, first, min(first + BLOCK_ROWS, n_rows))):
            rows, weight = block.rows[index], 0
            while rows:
                weight += database.weights[scratch.rows[first + lowest_bit(rows)]]
                rows &= rows - ONE
            change_usage(model.totals, model.entries, scratch.changed, block.codes[index], weight)


@inlined
def outcome(model: Model) -> tuple[float, int, int, int]:
    """The bits that the changes save, and the uses, singletons and patterns that they leave."""
    totals, encoding = model.totals, model.encoding
    saved, uses, singletons, patterns = 0.0, totals.uses, totals.singletons, totals.patterns
    for index in range(totals.n_changed):
        entry = model.entries[model.scratch.changed[index]]
        usage = entry.usage + entry.change
        saved += own_bits(encoding, entry.bits, entry.usage) - own_bits(encoding, entry.bits, usage)
        uses += entry.change
        entering = (usage > 0) - (entry.usage > 0)
        singletons += entering * (entry.length == 1)
        patterns += entering * (entry.length > 1)
    saved += totals.shared_bits - shared_bits(encoding, uses, singletons, patterns)
    return saved, uses, singletons, patterns


@inlined
def trial_gain(database: Database, model: Model, code: int, adding: bool, n_rows: int) -> float:
    """The bits saved by adding or removing the pattern. For an addition that loses, it may be a bound."""
    weight = withdraw_tails(database, model, n_rows)
    if adding:
        change_usage(model.totals, model.entries, model.scratch.changed, code, weight)
        # No use of a code is free, so most candidates fail before the rest of their rows is covered.
        bound = outcome(model)[0]
        if bound <= 0.0:
            return bound
    count_new_tails(database, model, code, adding, n_rows)
    return outcome(model)[0]


@lean
def commit(model: Model, code: int, adding: bool, n_rows: int) -> None:
    """Make the last trial's covers and usages the model's. The caller inserts or removes the slot."""
    totals, rows, tails = model.totals, model.scratch.rows, model.scratch.tails
    for first in range(0, n_rows, BLOCK_ROWS):
        last = min(first + BLOCK_ROWS, n_rows)
        n_used = cover_tails(model, code, adding, first, last)
        for index in range(first, last if adding else first):
            model.covers[tails[index]] = code
            tails[index] += 1
        append_codes(model.block, n_used, model.covers, tails[first:])
        for index in range(first, last):
            model.cover_ends[rows[index]] = tails[index]
    saved, totals.uses, totals.singletons, totals.patterns = outcome(model)
    totals.bits -= saved
    totals.shared_bits = shared_bits(model.encoding, totals.uses, totals.singletons, totals.patterns)
    for index in range(totals.n_changed):
        entry = model.entries[model.scratch.changed[index]]
        entry.usage += entry.change
