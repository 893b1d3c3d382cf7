"""Slim's queue: pairs of codes in a heap by estimated gain, and a memory of those that failed."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Words
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.records import Record, Records, new_records, record_type
from sqlmine.udfs.jit import lean
from sqlmine.udfs.randomness import scramble

MAX_QUEUED = 2_000_000  # Any further pairs wait for the next count.
BLUR = 0.3  # The width of the range, round 1, from which noise draws a factor for each pair.
STATE = record_type(
    filled=np.int64, noise=np.uint64, optimism=np.float64, min_support=np.int64, max_length=np.int64
)
QUEUED = record_type(gain=np.float64, left=np.int64, right=np.int64, shared=np.int64, counted_at=np.int64)


class Pair(NamedTuple):
    """Two codes, and the number of rows that used both after trial number `counted_at`."""

    left: int
    right: int
    shared: int
    counted_at: int


class Queue(NamedTuple):
    state: Record
    heap: Records
    rejected: Words  # fingerprints; a newer one may push an older one out


def new_queue(n_cells: int, noise: int, settings: Settings) -> Queue:
    state = new_records(1, STATE)[0]
    state.noise, state.min_support, state.max_length = noise, settings.min_support, settings.max_length
    heap = np.empty(min(MAX_QUEUED, 32 * n_cells), QUEUED).view(np.recarray)
    return Queue(state, heap, np.zeros(1 << (n_cells // 4 + 4096).bit_length(), np.uint64))


@lean
def push(queue: Queue, pair: Pair, gain: float) -> None:
    heap, place = queue.heap, queue.state.filled
    if place == len(heap):
        return
    queue.state.filled += 1
    while place and heap[(place - 1) >> 1].gain < gain:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    queued = heap[place]
    queued.gain = gain
    queued.left, queued.right, queued.shared, queued.counted_at = pair


@lean
def pop(queue: Queue) -> Pair:
    heap, top = queue.heap, queue.heap[0]
    pair = Pair(top.left, top.right, top.shared, top.counted_at)
    queue.state.filled -= 1
    place, last = 0, queue.state.filled
    while 2 * place + 1 < last:
        child = 2 * place + 1
        child += child + 1 < last and heap[child + 1].gain > heap[child].gain
        if heap[child].gain <= heap[last].gain:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[last]
    return pair


@lean
def best_gain(queue: Queue) -> float:
    return float(queue.heap[0].gain) if queue.state.filled else 0.0


@lean
def fingerprint(pair: Pair, salt: np.uint64) -> np.uint64:
    codes = (min(pair.left, pair.right) << 32) + max(pair.left, pair.right)
    return scramble(scramble(np.uint64(codes)) + salt)


@lean
def blurred(queue: Queue, pair: Pair, gain: float) -> float:
    if queue.state.noise == 0:
        return gain
    return gain * (1.0 + BLUR * (float(fingerprint(pair, queue.state.noise)) / 2.0**64 - 0.5))


@lean
def reject(queue: Queue, pair: Pair) -> None:
    """The pair is not queued again until its co-usage changes."""
    mark = fingerprint(pair, np.uint64(pair.shared))
    queue.rejected[mark & np.uint64(len(queue.rejected) - 1)] = mark


@lean
def was_rejected(queue: Queue, pair: Pair) -> bool:
    mark = fingerprint(pair, np.uint64(pair.shared))
    return bool(queue.rejected[mark & np.uint64(len(queue.rejected) - 1)] == mark)
