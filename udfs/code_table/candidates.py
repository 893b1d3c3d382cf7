"""Krimp's candidates, in batches of bounded size: by falling support, then falling length, then lexically.

Each batch is one walk over the itemsets that keeps the best of those not yet handed out. When its
buffer fills, the worse half goes, and the walk skips all that is rarer than what is left.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Stop
from sqlmine.udfs.code_table.database import Database
from sqlmine.udfs.code_table.itemsets import Walk, can_step, start_walk, step, with_deeper_stacks
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.records import Record, new_records, record_type
from sqlmine.udfs.jit import inlined, kernel, stopped
from sqlmine.udfs.lists import Lists

# A sort key is a rank, from support and length, and then the candidate's place in the buffer.
PLACE_BITS, LENGTH_BITS = 22, 10
PLACE_MASK = (1 << PLACE_BITS) - 1
CELLS_PER_CANDIDATE = 8
# On large data the first batches are small, so that a search that is stopped early has something to show.
FIRST_BATCH_WORK, BATCH_GROWTH = 10**11, 8
PIECE = 1 << 14  # Candidates are put in order this many at a time, which stays in the cache.
STATE = record_type(
    filled=np.int64,
    first_rank=np.int64,  # lower ranks have been handed out,
    to_skip=np.int64,  # and this many of that rank
    end_rank=np.int64,  # from here on, candidates wait for a later batch
)
NO_END = 1


class Buffer(NamedTuple):
    state: Record
    keys: Int64s
    itemsets: Lists


def stream_candidates(
    database: Database, supports: Int64s, settings: Settings, stop: Stop
) -> Iterator[Lists]:
    """The first `max_candidates` itemsets of two items or more, in order and in pieces."""
    size, wanted = FIRST_BATCH_WORK // len(database.rows.values), settings.max_candidates
    first_rank, n_taken = np.iinfo(np.int64).min, 0
    while wanted > 0 and first_rank != NO_END and not stop[0]:
        buffer = new_buffer(max(2, min(size, 2 * wanted, PLACE_MASK)), len(supports), first_rank, n_taken)
        keys = fill_buffer(database, start_walk(database, supports, settings), buffer, stop)[:wanted]
        for first in range(0, len(keys), PIECE):
            yield buffer.itemsets.take(keys[first : first + PIECE] & PLACE_MASK)
        end_rank = buffer.state.end_rank
        n_taken = (
            n_taken * (end_rank == first_rank) + len(keys) - np.searchsorted(keys, end_rank << PLACE_BITS)
        )
        first_rank, size, wanted = end_rank, size * BATCH_GROWTH, wanted - len(keys)


def new_buffer(size: int, n_items: int, first_rank: int, to_skip: int) -> Buffer:
    state = new_records(1, STATE)[0]
    state.first_rank, state.to_skip, state.end_rank = first_rank, to_skip, NO_END
    cells = np.empty(CELLS_PER_CANDIDATE * size + 4 * n_items, np.int32)
    return Buffer(state, np.empty(size, np.int64), Lists(np.zeros(size + 1, np.int64), cells))


def fill_buffer(database: Database, walk: Walk, buffer: Buffer, stop: Stop) -> Int64s:
    """Walk to the end, and return the sorted keys of the candidates kept."""
    while not collect(database, walk, buffer, stop):
        if can_step(database, walk):
            drop_worse_half(buffer)
            walk.state.min_support = -buffer.state.end_rank >> LENGTH_BITS
        else:
            walk = with_deeper_stacks(walk)
    return sorted_keys(buffer)


def sorted_keys(buffer: Buffer) -> Int64s:
    keys = buffer.keys[: buffer.state.filled]
    keys.sort()
    return keys


def drop_worse_half(buffer: Buffer) -> None:
    size = (buffer.state.filled + 1) // 2
    keys = sorted_keys(buffer)[:size]
    kept = buffer.itemsets.take(keys & PLACE_MASK)
    buffer.itemsets.starts[: size + 1], buffer.itemsets.values[: len(kept.values)] = kept
    keys[:] = (keys & ~PLACE_MASK) + np.arange(size)
    buffer.state.filled, buffer.state.end_rank = size, keys[-1] >> PLACE_BITS


@kernel
def collect(database: Database, walk: Walk, buffer: Buffer, stop: Stop) -> bool:
    """Returns whether the walk is over. If not, the buffer or the walk's stacks are full."""
    state = buffer.state
    while walk.state.n_nodes and not stopped(stop):
        cells_fit = buffer.itemsets.starts[state.filled] + len(walk.path) <= len(buffer.itemsets.values)
        if state.filled == len(buffer.keys) or not cells_fit or not can_step(database, walk):
            return False
        support = step(database, walk)
        rank = -((support << LENGTH_BITS) + min(walk.state.length, (1 << LENGTH_BITS) - 1))
        if support and walk.state.length > 1 and state.first_rank <= rank < state.end_rank:
            if rank == state.first_rank and state.to_skip:
                state.to_skip -= 1
            else:
                append_sorted(buffer, rank, walk.path[: walk.state.length])
    return True


@inlined
def append_sorted(buffer: Buffer, rank: int, items: Int32s) -> None:
    place, cells = buffer.state.filled, buffer.itemsets.values
    start = buffer.itemsets.starts[place]
    for index in range(len(items)):
        cell = start + index
        while cell > start and cells[cell - 1] > items[index]:
            cells[cell] = cells[cell - 1]
            cell -= 1
        cells[cell] = items[index]
    buffer.keys[place], buffer.itemsets.starts[place + 1] = (rank << PLACE_BITS) + place, start + len(items)
    buffer.state.filled += 1
