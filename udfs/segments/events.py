"""The cost of a segment of an event sequence, with its events in the best groups (Kiernan and Terzi).

Each of the `alphabet` events (m) occurs at a step or does not, and the events of a group share one rate.
The best groups are runs of the events ranked by count, and never part equal counts. So they are found
exactly, by dynamic programming over the `tiers`: the sets of events with one count.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.code_lengths import binary_bits, universal_bits
from sqlmine.udfs.jit import kernel, lean


class Window(NamedTuple):
    """The counts of the events in a stretch of the sequence, kept in rank order as it slides."""

    bounds: Int64s  # The stretch, as two indices of `Events.codes`.
    counts: Int32s  # By event.
    ranked: Int32s  # The same counts, highest first.
    at_least: Int32s  # By count: how many events have it or more.


class Tiers(NamedTuple):
    """Scratch for grouping. Entry t is about the t highest tiers."""

    events: Int64s
    occurrences: Int64s
    bits: Floats  # Of their best grouping.
    last_group: Int64s  # The tier at which that grouping's last group starts.


class Events(NamedTuple):
    steps: int
    header_bits: float
    alphabet: int
    offsets: Int64s  # Step s has the events codes[offsets[s]:offsets[s + 1]].
    codes: Int32s
    log_factorials: Floats
    window: Window
    tiers: Tiers

    def private(self) -> "Events":
        """The same sequence with scratch of its own, as each task needs."""
        return self._replace(window=new_window(self.steps, self.alphabet), tiers=new_tiers(self.alphabet))


def event_series(steps: int, at_steps: Int32s, codes: Int32s) -> Events:
    """From distinct (step, event) pairs in any order."""
    alphabet = int(codes.max()) + 1
    offsets = np.append(0, np.bincount(at_steps, minlength=steps).cumsum())
    log_factorials = np.append(0, np.log2(np.arange(1, alphabet + 1)).cumsum())
    scratch = new_window(steps, alphabet), new_tiers(alphabet)
    header_bits = universal_bits(steps) + universal_bits(alphabet)
    return Events(
        steps, header_bits, alphabet, offsets, codes[np.argsort(at_steps)], log_factorials, *scratch
    )


def new_window(steps: int, alphabet: int) -> Window:
    at_least = np.zeros(steps + 1, np.int32)
    at_least[0] = alphabet
    return Window(np.zeros(2, np.int64), np.zeros(alphabet, np.int32), np.zeros(alphabet, np.int32), at_least)


def new_tiers(alphabet: int) -> Tiers:
    events, occurrences, last_group = np.zeros((3, alphabet + 1), np.int64)
    return Tiers(events, occurrences, np.zeros(alphabet + 1), last_group)


@lean
def count_in(window: Window, codes: Int32s, first: int, last: int) -> None:
    for index in range(first, last):
        count = window.counts[codes[index]] + 1
        window.counts[codes[index]] = window.ranked[window.at_least[count]] = count
        window.at_least[count] += 1


@lean
def count_out(window: Window, codes: Int32s, first: int, last: int) -> None:
    for index in range(first, last):
        count = window.counts[codes[index]]
        window.at_least[count] -= 1
        window.counts[codes[index]] = window.ranked[window.at_least[count]] = count - 1


@lean
def slide(window: Window, codes: Int32s, first: int, last: int) -> None:
    """Move the window, in time that follows the distance moved."""
    old_first, old_last = window.bounds[0], window.bounds[1]
    count_out(window, codes, old_first, min(first, old_last))
    count_out(window, codes, max(last, old_first), old_last)
    count_in(window, codes, first, min(old_first, last))
    count_in(window, codes, max(old_last, first), last)
    window.bounds[0], window.bounds[1] = first, last


@lean
def list_tiers(window: Window, tiers: Tiers) -> int:
    tier = 0
    while tiers.events[tier] < len(window.ranked):
        count = window.ranked[tiers.events[tier]]
        tiers.events[tier + 1] = window.at_least[count]
        size = tiers.events[tier + 1] - tiers.events[tier]
        tiers.occurrences[tier + 1] = tiers.occurrences[tier] + size * count
        tier += 1
    return tier


@lean
def group_bits(series: Events, first: int, last: int, length: int) -> float:
    """The cost of the tiers from `first` up to `last` as one group, in a segment of `length` steps."""
    tiers = series.tiers
    size, ones = tiers.events[last] - tiers.events[first], tiers.occurrences[last] - tiers.occurrences[first]
    cells = float(size * length)
    model_bits = math.log2(series.alphabet * (cells + 1.0)) - series.log_factorials[size]
    return float(model_bits + binary_bits(float(ones), cells))


@lean
def is_hopeless(series: Events, first: int, last: int, length: int) -> bool:
    """Whether every group from `first` that goes past `last` loses to starting a new one at `last`."""
    tiers, log_factorials = series.tiers, series.log_factorials
    size, rest = tiers.events[last] - tiers.events[first], series.alphabet - tiers.events[last]
    # Parting a group never lengthens its data, and this is the most that it adds to the model.
    parting_bits = math.log2(series.alphabet * (rest * length + 1.0))
    parting_bits += log_factorials[size + rest] - log_factorials[size] - log_factorials[rest]
    return bool(tiers.bits[first] + group_bits(series, first, last, length) > tiers.bits[last] + parting_bits)


@lean
def group_tiers(series: Events, start: int, end: int) -> int:
    """Find a segment's best groups, leave them in `series.tiers`, and return the number of tiers."""
    slide(series.window, series.codes, series.offsets[start], series.offsets[end])
    tiers, earliest = series.tiers, 0
    tier_count = list_tiers(series.window, tiers)
    # Who is in which group is one of alphabet! / (size! size! ...) choices.
    tiers.bits[0] = series.log_factorials[series.alphabet]
    for last in range(1, tier_count + 1):
        tiers.bits[last] = math.inf
        for first in range(earliest, last):
            bits = tiers.bits[first] + group_bits(series, first, last, end - start)
            if bits < tiers.bits[last]:
                tiers.bits[last], tiers.last_group[last] = bits, first
        while earliest < tiers.last_group[last] and is_hopeless(series, earliest, last, end - start):
            earliest += 1
    return tier_count


@lean
def event_bits(series: Events, start: int, end: int) -> float:
    return float(series.tiers.bits[group_tiers(series, start, end)])


@kernel
def list_groups(series: Events, cuts: Int64s) -> Int64s:
    """A row a group, the rarest first: its segment, its size, and its lowest and highest count."""
    tiers, ranked = series.tiers, series.window.ranked
    groups, row = np.empty((len(series.codes) + len(cuts), 4), np.int64), 0
    for segment in range(len(cuts) - 1):
        last = group_tiers(series, cuts[segment], cuts[segment + 1])
        while last > 0:
            first = tiers.last_group[last]
            groups[row, 0], groups[row, 1] = segment, tiers.events[last] - tiers.events[first]
            groups[row, 2], groups[row, 3] = ranked[tiers.events[last] - 1], ranked[tiers.events[first]]
            last, row = first, row + 1
    return groups[:row]
