"""Candidates, with an estimate of what each would save (the paper's Estimate).

A candidate puts a code, `other`, into a `slot` of a code in use: after its last event where one follows the
other in the cover, or between two of its events where `other` is often found in the gap.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s, Stop
from sqlmine.udfs.code_lengths import times_log
from sqlmine.udfs.episodes.cover import NONE, Cover, Windows
from sqlmine.udfs.episodes.ledger import ALL_USES, Ledger, episode_bits, length_of, spelling
from sqlmine.udfs.episodes.text import BORDER, NOWHERE, Text, places_by_code
from sqlmine.udfs.jit import kernel, lean, stopped

SAVING, CODE, SLOT, OTHER, USAGE, GAPS = range(6)  # The columns of a table of candidates.
USAGE_BITS = 3.0  # About what it costs to state one more usage.
SLACK = 4.0  # An estimate may lose this many bits and still be tried.
MOST_A_CODE = 16  # Candidates in a round.


class Uses(NamedTuple):
    """Where the cover uses each code, leaving out the events in gaps."""

    text: Text
    ledger: Ledger
    windows: Windows
    offsets: Int64s  # A code starts at starts[offsets[code]:offsets[code + 1]].
    starts: Int64s
    reach: int  # The most gaps between two codes that are joined.


class Tally(NamedTuple):
    """By other code and band: how often it was met, and after how many gaps in all.

    Band b is for distances of b binary digits, so that near pairs can be judged without the far ones.
    """

    counts: Int32s
    gaps: Int64s
    first_met: Int32s  # By other code: the first start from which it was met.
    last_met: Int32s  # The last one, or 0 if it has not been met.
    met: Int64s  # Those codes, with their number in the last cell.
    bands: Int64s  # By distance.


def list_uses(text: Text, ledger: Ledger, cover: Cover, reach: int) -> Uses:
    codes = np.where(cover.owner == NOWHERE, text.events, cover.windows.episode)
    return Uses(text, ledger, cover.windows, *places_by_code(codes, len(ledger.usage)), reach)


def estimate_for(uses: Uses, codes: Int64s, stop: Stop) -> Floats:
    """The best candidates that extend the given codes, a row each."""
    bands = np.array([distance.bit_length() for distance in range(uses.reach + 1)])
    size = len(uses.ledger.usage)
    counts, gaps = np.zeros((size, bands[-1] + 1), np.int32), np.zeros((size, bands[-1] + 1), np.int64)
    first_met, last_met = np.zeros((2, size), np.int32)
    tally = Tally(counts, gaps, first_met, last_met, np.zeros(size + 1, np.int64), bands)
    table = np.full((len(codes), MOST_A_CODE, GAPS + 1), -SLACK)
    fill_table(uses, tally, codes, table, stop)
    found: Floats = table[table[:, :, SAVING] > -SLACK]
    return found


@lean
def meet(tally: Tally, other: int, start: int, distance: int) -> None:
    """Count a code, once for each start."""
    if tally.last_met[other] == 0:
        tally.met[tally.met[-1]], tally.first_met[other] = other, start
        tally.met[-1] += 1
    if tally.last_met[other] != start:
        tally.last_met[other] = start
        tally.counts[other, tally.bands[distance]] += 1
        tally.gaps[other, tally.bands[distance]] += distance


@lean
def tally_followers(uses: Uses, tally: Tally, code: int) -> None:
    """Look on from each use of the code, as far as a window or its next use."""
    events, windows, paired = uses.text.events, uses.windows, 0
    for start in uses.starts[uses.offsets[code] : uses.offsets[code + 1]]:
        end = start + 1 if code < uses.ledger.alphabet else windows.end[start]
        spare_gaps = uses.text.max_gaps - (end - start - length_of(uses.ledger, code))
        for place in range(end, end + min(spare_gaps, uses.reach) + 1):
            is_window = windows.episode[place] != NONE
            other = windows.episode[place] if is_window else events[place]
            if other == BORDER or (other == code and start == paired):
                break
            meet(tally, other, start, place - end)
            if other == code:
                paired = place
            if is_window or other == code:
                break


@lean
def tally_gaps(uses: Uses, tally: Tally, episode: int, slot: int) -> None:
    """Count the events in the gaps that come after `slot` events of the episode."""
    word = uses.ledger.letters[spelling(uses.ledger, episode)]
    for start in uses.starts[uses.offsets[episode] : uses.offsets[episode + 1]]:
        place, matched = start, 0
        while matched <= slot:
            if uses.text.events[place] == word[matched]:
                matched += 1
            elif matched == slot:
                meet(tally, uses.text.events[place], start, 0)
            place += 1


@lean
def give_up(ledger: Ledger, code: int, uses: float) -> float:
    """The change in a code's own bits when it loses some uses, and their share of its gaps."""
    left = max(ledger.usage[code] - uses, 0.0)
    gaps = ledger.gaps[code] * left / ledger.usage[code]
    bits = episode_bits(length_of(ledger, code), ledger.spelling_bits[code], left, gaps) - times_log(left)
    return float(bits - ledger.own_bits[code])


@lean
def estimate_saving(ledger: Ledger, code: int, other: int, usage: float, gaps: float) -> float:
    length = length_of(ledger, code) + length_of(ledger, other)
    spelling_bits = ledger.spelling_bits[code] + ledger.spelling_bits[other]
    cost = USAGE_BITS + episode_bits(length, spelling_bits, usage, gaps) - times_log(usage)
    if code == other:
        cost += give_up(ledger, code, 2 * usage)
    else:
        cost += give_up(ledger, code, usage) + give_up(ledger, other, usage)
    all_uses = float(ledger.counts[ALL_USES])
    return times_log(all_uses) - times_log(all_uses - usage) - cost


@lean
def best_estimate(
    ledger: Ledger, tally: Tally, code: int, slot: int, other: int
) -> tuple[float, float, float]:
    """The saving, usage and gaps of a candidate, with as many bands as pay."""
    inner_gaps = ledger.gaps[code] / ledger.usage[code] + ledger.gaps[other] / ledger.usage[other]
    if slot < length_of(ledger, code):
        inner_gaps = max(inner_gaps - 1.0, 0.0)
    by_chance = ledger.usage[code] * ledger.usage[other] / ledger.counts[ALL_USES]  # At any one distance.
    best, usage, between = (-math.inf, 0.0, 0.0), 0.0, 0.0
    for band in range(tally.counts.shape[1]):
        usage, between = usage + tally.counts[other, band], between + tally.gaps[other, band]
        if tally.counts[other, band] > 0 and usage > max(1.0, by_chance * (1.0 + between / usage)):
            gaps = between + usage * inner_gaps
            saving = estimate_saving(ledger, code, other, usage, gaps)
            if saving > best[0]:
                best = saving, usage, gaps
    return best


@lean
def offer(ledger: Ledger, tally: Tally, code: int, slot: int, other: int, best: Floats) -> None:
    """Let a candidate take the place of the worst row of `best`, if it is better."""
    saving, usage, gaps = best_estimate(ledger, tally, code, slot, other)
    if saving > -SLACK:
        row = best[best[:, SAVING].argmin()]
        if saving > row[SAVING]:
            row[SAVING], row[USAGE], row[GAPS] = saving, usage, gaps
            row[CODE], row[SLOT], row[OTHER] = code, slot, other


@lean
def judge(ledger: Ledger, tally: Tally, code: int, slot: int, best: Floats) -> None:
    """Offer each code that was met more than once, and empty the tally."""
    for other in tally.met[: tally.met[-1]]:
        if tally.first_met[other] != tally.last_met[other]:
            offer(ledger, tally, code, slot, other, best)
        tally.last_met[other] = 0
        for band in range(tally.counts.shape[1]):
            tally.counts[other, band] = tally.gaps[other, band] = 0
    tally.met[-1] = 0


@kernel
def fill_table(uses: Uses, tally: Tally, codes: Int64s, table: Floats, stop: Stop) -> None:
    for index in range(len(codes)):
        code, length = codes[index], length_of(uses.ledger, codes[index])
        for slot in range(1 if uses.ledger.gaps[code] > 0 else length, length + 1):
            if stopped(stop):
                return
            if slot < length:
                tally_gaps(uses, tally, code, slot)
            else:
                tally_followers(uses, tally, code)
            judge(uses.ledger, tally, code, slot, table[index])
