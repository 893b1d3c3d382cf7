"""A set of factors that keeps its cover and its length up to date."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from sqlmine.udfs.arrays import Int32s, Words
from sqlmine.udfs.bitmaps import count_both
from sqlmine.udfs.code_lengths import PSEUDO_COUNT
from sqlmine.udfs.factors.cover import CELLS, ONES, Cover, correction_bits, factor_bits, recount, size_bits
from sqlmine.udfs.factors.growing import grow, new_draft
from sqlmine.udfs.factors.seeds import sow
from sqlmine.udfs.jit import kernel


@kernel
def overlap(left: Words, right: Words) -> int:
    return count_both(left, right)


@dataclass(frozen=True, eq=False)
class Factor:
    rows: Words
    items: Int32s
    n_rows: int
    saving: float  # On the cover that it was grown on.


class Model:
    def __init__(self, cover: Cover, first_error_rate: float, max_patterns: int) -> None:
        self.cover = cover
        self.first_error_rate = first_error_rate
        self._max_patterns = max_patterns
        self.factors: list[Factor] = []
        self._holders: defaultdict[int, list[Factor]] = defaultdict(list)
        self._bits = correction_bits(cover)
        self._draft = new_draft(cover)

    @property
    def bits(self) -> float:
        return self._bits + size_bits(self.cover, len(self.factors))

    @property
    def room(self) -> int:
        return self._max_patterns - len(self.factors)

    @property
    def error_rate(self) -> float:
        cells, ones = self.cover.totals[CELLS], self.cover.totals[ONES]
        return float((cells - ones + PSEUDO_COUNT) / (cells + 2 * PSEUDO_COUNT))

    def add(self, factor: Factor) -> None:
        self.factors.append(factor)
        for item in factor.items.tolist():
            self._holders[item].append(factor)
        self.cover.covered[factor.items] |= factor.rows
        self._bits += recount(self.cover, factor.items) + self.bits_of(factor)

    def remove(self, factor: Factor) -> None:
        self.factors.remove(factor)
        for item in factor.items.tolist():
            self._holders[item].remove(factor)
            covered = self.cover.covered[item]
            covered[:] = 0
            for other in self._holders[item]:
                covered |= other.rows
        self._bits += recount(self.cover, factor.items) - self.bits_of(factor)

    def bits_of(self, factor: Factor) -> float:
        return factor_bits(self.cover, factor.n_rows, len(factor.items))

    def grow_from_rows(self, rows: Words, error_rate: float) -> Factor:
        self._draft.rows[:] = rows
        return self._grow(error_rate)

    def grow_from_seed(self, seed: Int32s) -> Factor:
        sow(self.cover, self._draft, seed)
        return self._grow(self.first_error_rate)

    def nearest(self, factor: Factor) -> list[Factor]:
        """The factors that share items or most rows with this one, the most alike first."""
        shared_items = Counter(other for item in factor.items.tolist() for other in self._holders[item])
        likeness = {}
        for other in self.factors:
            by_rows = overlap(factor.rows, other.rows) / min(factor.n_rows, other.n_rows)
            if other is not factor and (other in shared_items or by_rows > 0.5):
                likeness[other] = by_rows + shared_items[other] / min(len(factor.items), len(other.items))
        return sorted(likeness, key=likeness.__getitem__, reverse=True)

    def _grow(self, error_rate: float) -> Factor:
        saving, size = grow(self.cover, self._draft, error_rate)
        rows = self._draft.best_rows.copy()
        return Factor(rows, np.sort(self._draft.best_items[:size]), int(np.bitwise_count(rows).sum()), saving)
