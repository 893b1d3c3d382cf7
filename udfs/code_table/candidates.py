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
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.lists import Lists

# A sort key is a rank, from support and length, and then the candidate's place in the buffer.
PLACE_BITS, LENGTH_BITS = 22, 10
BUFFER_SIZE = 1 << PLACE_BITS
CELLS_PER_CANDIDATE = 8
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


def candidate_batches(
    database: Database, supports: Int64s, settings: Settings, stop: Stop, buffer_size: int = BUFFER_SIZE
) -> Iterator[tuple[Lists, Int64s]]:
    """Yields itemsets, and the order in which to try them."""
    cells: Int32s = np.empty(CELLS_PER_CANDIDATE * buffer_size + 4 * len(supports), np.int32)
    itemsets = Lists(np.zeros(buffer_size + 1, np.int64), cells)
    buffer = Buffer(new_records(1, STATE)[0], np.empty(buffer_size, np.int64), itemsets)
    first_rank, n_taken = np.iinfo(np.int64).min, 0
    while not stop[0]:
        state = buffer.state
        state.filled, state.first_rank, state.to_skip, state.end_rank = 0, first_rank, n_taken, NO_END
        walk = start_walk(
            database, supports, settings.candidates == "closed", settings.min_support, settings.max_length
        )
        keys = fill_buffer(database, walk, buffer, stop)
        yield itemsets, keys & (BUFFER_SIZE - 1)
        if state.end_rank == NO_END:
            return
        n_taken = np.count_nonzero(keys >> PLACE_BITS == state.end_rank) + n_taken * (
            state.end_rank == first_rank
        )
        first_rank = state.end_rank


def fill_buffer(database: Database, walk: Walk, buffer: Buffer, stop: Stop) -> Int64s:
    """Walk to the end, and return the sorted keys of the candidates kept."""
    while not collect(database, walk, buffer, stop):
        if can_step(database, walk):
            drop_worse_half(buffer)
            walk.state.min_support = -buffer.state.end_rank >> LENGTH_BITS
        else:
            walk = with_deeper_stacks(walk)
    return np.sort(buffer.keys[: buffer.state.filled])


def drop_worse_half(buffer: Buffer) -> None:
    size = (buffer.state.filled + 1) // 2
    keys = np.sort(buffer.keys[: buffer.state.filled])[:size]
    kept = buffer.itemsets.take(keys & (BUFFER_SIZE - 1))
    buffer.itemsets.starts[: size + 1], buffer.itemsets.values[: len(kept.values)] = kept
    buffer.keys[:size] = (keys >> PLACE_BITS << PLACE_BITS) + np.arange(size)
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


@lean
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
