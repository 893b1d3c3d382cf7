"""A code table while it is searched for, with the cover of every row.

Cover order is by falling length, then falling support, then age. A candidate is written after the last
code, and becomes a code by being counted. Codes of pruned patterns are not used again.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Words
from sqlmine.udfs.code_table.cover import SLOT, Block, new_block
from sqlmine.udfs.code_table.database import Database
from sqlmine.udfs.code_table.encoding import Encoding, entry_bits, shared_bits
from sqlmine.udfs.code_table.records import Indexes, Record, Records, extended, new_records, record_type
from sqlmine.udfs.jit import inlined, lean

FIRST_CAPACITY = 1024
SUPPORT_BITS = 32

ENTRY = record_type(
    priority=np.int64,  # length and support in one number; the higher covers first
    start=np.int32,  # its items are pool[start : start + length]
    length=np.int32,
    usage=np.int64,
    change=np.int32,  # of the usage, in the present trial
    block_rows=np.uint64,  # the rows of the present block that give it up
    bits=np.float64,  # to list it in the table
    spelling_bits=np.float64,  # its items under the standard code
    trial=np.int64,  # the last trial for which `overlaps` was set; for an item, the last to hold it
    review_usage=np.int32,  # pruning looks at it again when its usage is down to this
    counted_at=np.int64,  # the trial after which Slim last counted its pairs,
    counted_usage=np.int64,  # and its usage then
    overlaps=np.bool_,
    changed=np.bool_,  # whether it is in Scratch.changed
)
STEP = record_type(patterns=np.int32, bits=np.float64)
TOTALS = record_type(
    bits=np.float64,
    shared_bits=np.float64,
    uses=np.int64,
    singletons=np.int64,  # in use
    patterns=np.int64,  # in use
    n_codes=np.int64,
    n_slots=np.int64,
    n_changed=np.int64,
    n_doubted=np.int64,
    pool_end=np.int64,
    trials=np.int64,
    candidates=np.int64,
    work=np.int64,  # a clock that is the same on every run: roughly, the array cells read
)


class Settings(NamedTuple):
    """What a fit is asked for; see the options of mine_code_table."""

    algorithm: str = "slim"
    encoding: str = "two_part"
    candidates: str = "closed"
    min_support: float = 1  # rows or, under 1, a share of them
    max_length: int = 2**31 - 1
    max_patterns: int = 2**31 - 1
    max_candidates: int = 5_000_000
    starts: int | None = None
    seed: int = 0


class Scratch(NamedTuple):
    bitmap: Words
    rows: Indexes  # the rows on trial
    tails: Int64s  # for each of them, the cell of `covers` from which its cover changes
    changed: Int64s  # codes
    doubted: Int64s  # a stack of the codes that pruning is to review


class Model(NamedTuple):
    totals: Record
    entries: Records  # [code]
    pool: Int32s
    slots: Records  # the patterns in cover order
    covers: Indexes  # a row's codes, in cover order, start where its items do in the database
    cover_ends: Int64s  # [row]
    steps: Records  # [code] the table just after that pattern joined
    encoding: Encoding
    block: Block
    scratch: Scratch


def standard_model(database: Database, supports: Int64s, encoding: Encoding) -> Model:
    """The table of singletons."""
    n_items = len(supports)
    entries, totals = new_records(n_items, ENTRY), new_records(1, TOTALS)[0]
    entries.start, entries.length, entries.usage = np.arange(n_items), 1, supports
    entries.spelling_bits = np.log2(supports.sum() / supports)
    entries.bits = entry_bits(encoding, 1, entries.spelling_bits)
    totals.uses = supports.sum()
    totals.singletons = totals.n_codes = totals.pool_end = n_items
    totals.shared_bits = shared_bits(encoding, totals.uses, n_items, 0)
    totals.bits = totals.shared_bits + np.sum(entries.bits - encoding.savings[supports])
    model = Model(
        totals=totals,
        entries=entries,
        pool=np.arange(n_items, dtype=np.int32),
        slots=new_records(0, SLOT),
        covers=database.rows.values.astype(np.uint32),
        cover_ends=database.rows.starts[1:].copy(),
        steps=new_records(0, STEP),
        encoding=encoding,
        block=new_block(n_items, 0),
        scratch=new_scratch(database),
    )
    return with_more_room(model)


def new_scratch(database: Database) -> Scratch:
    n_rows, no_codes = len(database.weights), np.empty(0, np.int64)
    bitmap = np.empty(database.bitmaps.shape[1], np.uint64)
    return Scratch(bitmap, np.empty(n_rows + 1, np.uint32), np.empty(n_rows, np.int64), no_codes, no_codes)


def with_more_room(model: Model) -> Model:
    """Kernels do not allocate: they return when `has_room` fails, and are called again."""
    capacity, n_items = 2 * model.totals.n_codes + FIRST_CAPACITY, model.encoding.n_items
    changed, doubted = extended(model.scratch.changed, capacity), np.empty(capacity, np.int64)
    return model._replace(
        entries=extended(model.entries, capacity),
        pool=extended(model.pool, 2 * (len(model.pool) + n_items) + 8 * FIRST_CAPACITY),
        slots=extended(model.slots, capacity),
        steps=extended(model.steps, capacity),
        block=new_block(n_items, capacity),
        scratch=model.scratch._replace(changed=changed, doubted=doubted),
    )


@inlined
def has_room(model: Model) -> bool:
    """Whether one more candidate fits."""
    pool_fits = model.totals.pool_end + model.encoding.n_items <= len(model.pool)
    return bool(pool_fits and model.totals.n_codes + 1 < len(model.entries))


@inlined
def draft(model: Model, length: int) -> int:
    """Make a candidate of the `length` items written at the pool's end, and return its code."""
    code, start, spelling_bits = model.totals.n_codes, model.totals.pool_end, 0.0
    for cell in range(start, start + length):
        spelling_bits += model.entries[model.pool[cell]].spelling_bits
    entry = model.entries[code]
    entry.start, entry.length, entry.spelling_bits = start, length, spelling_bits
    entry.bits = entry_bits(model.encoding, length, spelling_bits)
    model.totals.candidates += 1
    return int(code)


@lean
def priority_of(length: int, support: int) -> int:
    return (length << SUPPORT_BITS) + support


@lean
def precedes(entries: Records, code: int, priority: int, other: int) -> bool:
    """Whether `code` covers before a pattern `other` of the given priority."""
    own = entries[code].priority
    return bool((own > priority) | ((own == priority) & (code < other)))


@lean
def slots_before(entries: Records, slots: Records, n_slots: int, priority: int, code: int) -> int:
    low, high = 0, n_slots
    while low < high:
        middle = (low + high) >> 1
        if precedes(entries, slots[middle].code, priority, code):
            low = middle + 1
        else:
            high = middle
    return low


@lean
def insert_slot(model: Model, code: int) -> None:
    """Let the candidate join the table."""
    totals, entry = model.totals, model.entries[code]
    place = slots_before(model.entries, model.slots, totals.n_slots, entry.priority, code)
    for index in range(totals.n_slots, place, -1):
        model.slots[index] = model.slots[index - 1]
    slot, end = model.slots[place], entry.start + entry.length
    slot.code, slot.start, slot.end = code, entry.start, end
    slot.last, slot.second_last = model.pool[end - 1], model.pool[end - 2]
    totals.n_slots, totals.n_codes, totals.pool_end = totals.n_slots + 1, code + 1, end


@lean
def remove_slot(model: Model, code: int) -> None:
    totals = model.totals
    place = slots_before(model.entries, model.slots, totals.n_slots, model.entries[code].priority, code)
    totals.n_slots -= 1
    for index in range(place, totals.n_slots):
        model.slots[index] = model.slots[index + 1]
