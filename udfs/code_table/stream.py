"""Change points in a stream of rows (StreamKrimp).

A table is fitted to the stretch since the last change, and refitted each time that doubles.
Recent rows whose bits are unusual under it get a table of their own, and the two are compared. Tables are
fitted to a random half of the rows and compared on the rest, the witnesses, so that overfitting is no change.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int64s, Stop
from sqlmine.udfs.code_table.coding import (
    Coder,
    between,
    concatenate,
    holder_bitmaps,
    new_coder,
    single_items,
)
from sqlmine.udfs.code_table.fitting import fit
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.lists import Lists

MOST_BLOCKS_FITTED = 256
UNUSUAL_BITS = 2.33  # Standard errors: a tail of 1%.
CERTAIN_CHANGE = 5.0  # Standard errors. High, as a long stream is tested many times.
WINDOW_BLOCKS = (1, 2, 4, 8, 16, 32, 64)  # A slight change shows only in many rows.
BLOCKS_BACK = 128
FEWEST_WITNESSES = 10


class Change(NamedTuple):
    step: int  # the first row after it
    difference: float
    z_score: float
    rising: Lists  # one itemset
    falling: Lists


class Stretch(NamedTuple):
    """What is known of the rows since the last change."""

    coder: Coder
    fitted_to: int
    usual: Floats  # the bits of its witnesses


@dataclass
class Stream:
    rows: Lists
    n_items: int
    block_rows: int
    min_difference: float  # The paper's minCTD.
    settings: Settings
    stop: Stop

    def __post_init__(self) -> None:
        self.is_witness: Flags = np.random.default_rng(self.settings.seed).random(self.rows.size) < 0.5
        self.bits = np.zeros(self.rows.size)  # Of the rows passed, under the table of the time.

    def changes(self) -> list[Change]:
        found: list[Change] = []
        while change := self.next_change(found[-1].step if found else 0):
            found.append(change)
        return found

    def next_change(self, start: int) -> Change | None:
        stretch = self.learn(start, start + self.block_rows)
        for first in self.blocks(stretch.fitted_to):
            end = first + self.block_rows
            self.bits[first:end] = stretch.coder.row_bits(between(self.rows, first, end))
            refits = 2 * (stretch.fitted_to - start) <= end - start <= MOST_BLOCKS_FITTED * self.block_rows
            # A refit would take a missed change in, so the rows that it adds are tested whatever their bits.
            suspect = stretch.fitted_to if refits else self.unusual_since(stretch, end)
            if suspect is not None and (change := self.compare(stretch.coder, start, suspect, end)):
                return change
            if refits:
                stretch = self.learn(start, end)
        return None

    def learn(self, start: int, end: int) -> Stretch:
        coder = self.fit(start, end)
        return Stretch(coder, end, coder.row_bits(self.rows.take(self.witnesses(start, end))))

    def unusual_since(self, stretch: Stretch, end: int) -> int | None:
        """The start of the most unusual window up to `end`. Windows of one length do not overlap."""
        n_blocks = (end - stretch.fitted_to) // self.block_rows
        is_last = end >= self.rows.size
        lengths = [
            count for count in WINDOW_BLOCKS if count <= n_blocks and (is_last or n_blocks % count == 0)
        ]
        firsts = [end - count * self.block_rows for count in lengths]
        scores = [abs(z_score(stretch.usual, self.bits[first:end])) for first in firsts]
        return firsts[np.argmax(scores)] if max(scores) > UNUSUAL_BITS else None

    def compare(self, old: Coder, start: int, first: int, end: int) -> Change | None:
        """The change, if recent rows favour a table of the rows from `first` more than earlier ones do."""
        end += self.block_rows  # A change late in a block shows in the next.
        since = max(start, first - BLOCKS_BACK * self.block_rows)
        rough = self.weigh(old, since, first, end)
        if rough is None:
            return None
        # A table of the rows after the change alone tells them apart better.
        exact = self.weigh(old, since, rough.step, max(end, rough.step + 2 * self.block_rows))
        change = exact if exact and exact.z_score > rough.z_score else rough
        return change if change.difference >= self.min_difference else None

    def weigh(self, old: Coder, since: int, first: int, end: int) -> Change | None:
        """Judge the witnesses from `since` to `end` by the old table and by one of the rows from `first`."""
        new, steps = self.fit(first, end), self.witnesses(since, end)
        rows = self.rows.take(steps)
        old_bits, new_bits = old.row_bits(rows), new.row_bits(rows)
        favour = old_bits - new_bits
        split, certainty = best_split(favour)
        if certainty < CERTAIN_CHANGE:
            return None
        # Each table's excess on the other's rows, over their own bits. The tables' quality cancels out.
        before, after = favour[:split].mean(), favour[split:].mean()
        difference = (after - before) / (old_bits[:split].mean() + new_bits[split:].mean())
        unjudged = between(self.rows, steps[split - 1] + 1, steps[split])
        lean = np.cumsum(old.row_bits(unjudged) - new.row_bits(unjudged) - (before + after) / 2)
        step = int(steps[split - 1] + 1 + np.append(0, lean).argmin())
        moved = most_moved([old, new], between(rows, 0, split), between(rows, split, rows.size))
        return Change(step, float(difference), certainty, *moved)

    def blocks(self, first: int) -> Iterator[int]:
        return (step for step in range(first, self.rows.size, self.block_rows) if not self.stop[0])

    def witnesses(self, first: int, end: int) -> Int64s:
        return first + np.flatnonzero(self.is_witness[first:end])

    def fit(self, first: int, end: int) -> Coder:
        rows = self.rows.take(first + np.flatnonzero(~self.is_witness[first:end]))
        table = fit(rows, self.n_items, self.settings._replace(starts=1), self.stop)
        return new_coder(table.patterns, table.usages)


def z_score(usual: Floats, recent: Floats) -> float:
    """The rise of the mean, in standard errors."""
    if not len(usual):
        return 0.0
    spread = np.sqrt((usual.var() + recent.var()) / 2 * (1 / len(usual) + 1 / len(recent)))
    return float((recent.mean() - usual.mean()) / max(spread, 1e-9))


def best_split(values: Floats) -> tuple[int, float]:
    """Where the mean rises most, and how surely in standard errors, against a shuffle of the values."""
    if len(values) < 2 * FEWEST_WITNESSES or values.std() < 1e-9:
        return 0, 0.0
    standard = (values - values.mean()) / values.std()
    before = np.arange(FEWEST_WITNESSES, len(values) - FEWEST_WITNESSES + 1)
    size = np.sqrt(before * (len(values) - before) / len(values))
    scores = np.maximum(-np.cumsum(standard)[before - 1] / size, 0)
    # As in Bernstein's inequality: a few skewed values stray further than the normal curve allows.
    cautious = scores / np.sqrt(1 + scores * abs(np.mean(standard**3)) / (3 * size))
    return int(before[scores.argmax()]), float(cautious.max())


def most_moved(coders: list[Coder], before: Lists, after: Lists) -> tuple[Lists, Lists]:
    """Of the tables' entries, those whose share of the rows rose and fell most. Patterns win ties."""
    itemsets = concatenate([coders[1].patterns, coders[0].patterns, single_items(coders[0].n_items)])
    earlier, later = (
        np.bitwise_count(holder_bitmaps(rows, itemsets, coders[0].n_items)).sum(axis=1) / rows.size
        for rows in (before, after)
    )
    # A share's arcsine has the same noise at any size, so a rare itemset's arrival counts.
    rise = np.arcsin(np.sqrt(later)) - np.arcsin(np.sqrt(earlier))
    return itemsets.take(rise.argmax(keepdims=True)), itemsets.take(rise.argmin(keepdims=True))
