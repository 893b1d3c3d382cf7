"""Candidates that no join leads to: runs of events that recur, although no pair in them pays.

That happens where there are few different events, so that every pair is frequent, and in rare long passages.
"""

import math

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Stop
from sqlmine.udfs.episodes.ledger import Candidate

LENGTHS = (3, 4, 6, 8, 12)
ENTRY_BITS = 8.0  # About what an episode's entry costs, besides its events.
MOST_A_LENGTH = 200
MOST_GROWTH = 128  # The events added at each end of a run.
WITNESSES = 16  # The occurrences that have to agree on them.
MIXER = np.uint64(0x9E3779B97F4A7C15)


def recurring_runs(shared: tuple[Int32s, Floats], length: int, stop: Stop) -> list[Candidate]:
    """The best runs of a length, each grown at both ends as far as its occurrences agree.

    `shared` has the event at each place, negative where there is none to use, and the events' code lengths.
    """
    events, code_bits = shared
    if stop[0] or len(events) < length:
        return []
    starts, firsts, counts = group_runs(events, length)
    word_bits = code_bits[events[starts[firsts, None] + np.arange(length)]].sum(axis=1)
    savings = run_saving(counts, word_bits, len(starts))
    candidates = []
    for run in np.argsort(-savings, kind="stable")[: min(MOST_A_LENGTH, np.count_nonzero(savings > 0))]:
        word = grow(events, np.sort(starts[firsts[run] : firsts[run] + counts[run]])[:WITNESSES], length)
        saving = run_saving(counts[run], code_bits[word].sum(), len(starts))
        candidates.append(Candidate(float(saving), tuple(word.tolist()), word[0], word[-1], counts[run], 0.0))
    return candidates


def group_runs(events: Int32s, length: int) -> tuple[Int64s, Int64s, Int64s]:
    """The starts of all runs, equal ones together; and the first index and the count of each that recurs.

    Runs with equal hashes are taken to be equal, as a trial checks every candidate.
    """
    last = len(events) - length + 1
    hashes, is_whole = np.zeros(last, np.uint64), np.ones(last, np.bool_)
    for offset in range(length):
        hashes = (hashes + events[offset : last + offset].astype(np.uint64)) * MIXER
        is_whole &= events[offset : last + offset] >= 0
    starts = np.flatnonzero(is_whole)
    starts = starts[np.argsort(hashes[starts])]
    firsts = np.append(0, np.flatnonzero(np.diff(hashes[starts])) + 1)
    counts = np.diff(firsts, append=len(starts))
    return starts, firsts[counts > 1], counts[counts > 1]


def run_saving(counts: Int64s, word_bits: Floats, places: int) -> Floats:
    """What a run's count gains over a Poisson count at the rate of chance, less its entry."""
    log_excess = np.maximum(np.log2(counts / places) + word_bits, 0)
    savings: Floats = (
        counts * (log_excess - (1 - np.exp2(-log_excess)) / math.log(2)) - word_bits - ENTRY_BITS
    )
    return savings


def grow(events: Int32s, starts: Int64s, length: int) -> Int32s:
    first = starts[0] - agreement(events, starts - 1, -1)
    return events[first : starts[0] + length + agreement(events, starts + length, 1)]


def agreement(events: Int32s, places: Int64s, direction: int) -> int:
    """For how many steps in a direction the same event is met from all the places."""
    met = events.take(places[:, None] + direction * np.arange(MOST_GROWTH), mode="clip")
    return int(np.logical_and.accumulate((met == met[0]).all(axis=0) & (met[0] >= 0)).sum())
