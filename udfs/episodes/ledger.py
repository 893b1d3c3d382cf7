"""The code table with its usages, and the description length, kept up to date as windows come and go."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int64s
from sqlmine.udfs.code_lengths import PSEUDO_COUNT, binary_bits, choice_bits, times_log, universal_bits
from sqlmine.udfs.episodes.text import BORDER, Text
from sqlmine.udfs.jit import lean

Word = tuple[int, ...]  # An episode's events.
ALL_USES, EPISODE_USES, EPISODES, STALE, SETTLEMENTS = range(5)  # The entries of `Ledger.counts`.


class Candidate(NamedTuple):
    """An episode to try, with estimates."""

    saving: float
    word: Word
    one_part: int  # Two codes whose uses it would take.
    other_part: int
    usage: float
    gaps: float


class Ledger(NamedTuple):
    """Arrays are by code. The single events come first."""

    alphabet: int
    offsets: Int64s
    letters: Int64s
    spelling_bits: Floats  # Of the code's events in the standard code.
    usage: Int64s
    gaps: Int64s
    own_bits: Floats  # The terms of the description length that depend on this code alone.
    own_total: Floats  # Their sum, as one cell.
    counts: Int64s
    is_stale: Flags  # Whether the usage has changed since `settle`.
    stale: Int64s  # Those codes.
    # What the cover is chosen by. Unlike the true lengths, these stay finite at a count of 0.
    log_usage: Floats
    gap_bits: Floats
    fill_bits: Floats  # Of all the fills of one window.
    gain: Floats  # What a window with no gaps saves over single events; see `appraise`.
    affordable_gaps: Int64s  # The most with which it still saves something.
    appraised_at: Int64s  # The number of settlements when those two were last set.


def new_ledger(text: Text, words: Sequence[Word]) -> Ledger:
    """For a cover with no windows. It needs settling."""
    supports = np.diff(text.offsets)
    alphabet, codes = len(supports), len(supports) + len(words)
    letters = np.fromiter(chain(range(alphabet), *words), np.int64)
    offsets = np.append(np.arange(alphabet), np.cumsum([alphabet, *map(len, words)]))
    return Ledger(
        alphabet,
        offsets,
        letters,
        spelling_bits=np.add.reduceat(np.log2(supports.sum() / supports)[letters], offsets[:-1]),
        usage=np.append(supports, np.zeros(len(words), np.int64)),
        gaps=np.zeros(codes, np.int64),
        own_bits=np.zeros(codes),
        own_total=np.zeros(1),
        counts=np.array([supports.sum(), 0, 0, codes, 0]),
        is_stale=np.ones(codes, np.bool_),
        stale=np.arange(codes),
        log_usage=np.zeros(codes),
        gap_bits=np.zeros(codes),
        fill_bits=np.zeros(codes),
        gain=np.zeros(codes),
        affordable_gaps=np.zeros(codes, np.int64),
        appraised_at=np.zeros(codes, np.int64),
    )


def fixed_bits(text: Text) -> float:
    """What every model pays: the number and lengths of the sequences, and the events' supports."""
    lengths = np.diff(np.flatnonzero(text.events == BORDER)) - 1
    lengths, repeats = np.unique(lengths[lengths > 0], return_counts=True)
    length_bits = universal_bits(repeats.sum()) + np.dot(repeats, list(map(universal_bits, lengths)))
    alphabet, events = len(text.offsets) - 1, np.dot(lengths, repeats)
    return float(length_bits + universal_bits(alphabet) + choice_bits(events - 1, alphabet - 1))


@lean
def spelling(ledger: Ledger, code: int) -> slice:
    """Where a code's events are in `letters`."""
    return slice(ledger.offsets[code], ledger.offsets[code + 1])


@lean
def length_of(ledger: Ledger, code: int) -> int:
    return int(ledger.offsets[code + 1] - ledger.offsets[code])


@lean
def change_usage(ledger: Ledger, code: int, change: int) -> None:
    ledger.usage[code] += change
    ledger.counts[ALL_USES] += change
    if not ledger.is_stale[code]:
        ledger.is_stale[code], ledger.stale[ledger.counts[STALE]] = True, code
        ledger.counts[STALE] += 1


@lean
def book(ledger: Ledger, episode: int, width: int, change: int) -> None:
    """Count a window in (a change of 1) or out (-1)."""
    was_used = ledger.usage[episode] > 0
    change_usage(ledger, episode, change)
    for event in ledger.letters[spelling(ledger, episode)]:
        change_usage(ledger, event, -change)
    ledger.gaps[episode] += change * (width - length_of(ledger, episode))
    ledger.counts[EPISODE_USES] += change
    ledger.counts[EPISODES] += int(ledger.usage[episode] > 0) - int(was_used)


@lean
def episode_bits(length: int, spelling_bits: float, usage: float, gaps: float) -> float:
    """An episode's entry in the code table, and its gap stream."""
    if length == 1 or usage == 0:
        return 0.0
    entry_bits = universal_bits(length) + spelling_bits + universal_bits(int(gaps) + 1)
    return entry_bits + binary_bits(gaps, gaps + usage * (length - 1))


@lean
def set_prices(ledger: Ledger, code: int, usage: float, gaps: float) -> None:
    ledger.log_usage[code] = math.log2(max(usage, PSEUDO_COUNT))
    length = length_of(ledger, code)
    gaps, fills = max(gaps, PSEUDO_COUNT), max(usage * (length - 1), PSEUDO_COUNT)
    ledger.gap_bits[code] = math.log2(1.0 + fills / gaps)
    ledger.fill_bits[code] = (length - 1) * math.log2(1.0 + gaps / fills)


@lean
def settle(ledger: Ledger) -> float:
    """Bring the prices up to date, and give the description length without `fixed_bits`."""
    for code in ledger.stale[: ledger.counts[STALE]]:
        usage, gaps = float(ledger.usage[code]), float(ledger.gaps[code])
        bits = episode_bits(length_of(ledger, code), ledger.spelling_bits[code], usage, gaps) - times_log(
            usage
        )
        ledger.own_total[0] += bits - ledger.own_bits[code]
        ledger.own_bits[code], ledger.is_stale[code] = bits, False
        set_prices(ledger, code, usage, gaps)
    ledger.counts[STALE] = 0
    ledger.counts[SETTLEMENTS] += 1
    episodes, uses = ledger.counts[EPISODES], ledger.counts[EPISODE_USES]
    usage_bits = universal_bits(episodes + 1) + universal_bits(uses + 1)
    if episodes > 0:
        usage_bits += choice_bits(uses - 1.0, episodes - 1.0)
    return float(usage_bits + times_log(float(ledger.counts[ALL_USES])) + ledger.own_total[0])


@lean
def appraise(ledger: Ledger, episode: int, max_gaps: int) -> None:
    """Set an episode's gain and affordable gaps. Most episodes are not met between two settlements."""
    log_uses = math.log2(ledger.counts[ALL_USES])
    gain = ledger.log_usage[episode] - log_uses - ledger.fill_bits[episode]
    for event in ledger.letters[spelling(ledger, episode)]:
        gain += log_uses - ledger.log_usage[event]
    ledger.gain[episode], ledger.appraised_at[episode] = gain, ledger.counts[SETTLEMENTS]
    ledger.affordable_gaps[episode] = int(min(max(gain, 0.0) / ledger.gap_bits[episode], max_gaps))
