"""Candidates that no join leads to: runs of events that recur although their pairs are hardly above chance.

They are common where there are few different events, so that every pair is frequent.
"""

import math

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Stop
from sqlmine.udfs.episodes.ledger import Word

LENGTHS = (3, 4, 6, 8, 12)
ENTRY_BITS = 8.0  # About what an episode's entry costs, besides its events.
MOST_A_LENGTH = 200
MIXER = np.uint64(0x9E3779B97F4A7C15)


def recurring_runs(shared: tuple[Int32s, Floats], length: int, stop: Stop) -> list[tuple[float, int, Word]]:
    """The estimated saving, count and events of the best runs of a length.

    `shared` has the event at each place, negative where there is none to use, and the events' code lengths.
    """
    events, code_bits = shared
    if stop[0] or len(events) < length:
        return []
    starts, counts = repeated_runs(events, length)
    words = events[starts[:, None] + np.arange(length)]
    word_bits = code_bits[words].sum(axis=1)
    # Against a Poisson count at the rate that chance would give.
    log_excess = np.log2(counts / np.count_nonzero(events >= 0)) + word_bits
    savings = counts * (log_excess - (1 - np.exp2(-log_excess)) / math.log(2)) - word_bits - ENTRY_BITS
    best = np.argsort(-savings, kind="stable")[:MOST_A_LENGTH]
    return [(savings[run], counts[run], tuple(words[run].tolist())) for run in best if savings[run] > 0 < log_excess[run]]


def repeated_runs(events: Int32s, length: int) -> tuple[Int64s, Int64s]:
    """The first start and the count of each run that recurs. Runs with equal hashes are taken to be equal."""
    last = len(events) - length + 1
    hashes, is_whole = np.zeros(last, np.uint64), np.ones(last, np.bool_)
    for offset in range(length):
        hashes = (hashes + events[offset : last + offset].astype(np.uint64)) * MIXER
        is_whole &= events[offset : last + offset] >= 0
    starts = np.flatnonzero(is_whole)
    starts = starts[np.argsort(hashes[starts])]
    firsts = np.flatnonzero(np.diff(hashes[starts], prepend=hashes[starts[:1]] + np.uint64(1)))
    counts = np.diff(firsts, append=len(starts))
    return np.minimum.reduceat(starts, firsts)[counts > 1], counts[counts > 1]
