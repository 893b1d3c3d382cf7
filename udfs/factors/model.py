"""A set of factors that keeps its cover and its length up to date."""

from dataclasses import dataclass

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Words
from sqlmine.udfs.code_lengths import PSEUDO_COUNT
from sqlmine.udfs.factors.cover import CELLS, ONES, Cover, correction_bits, size_bits
from sqlmine.udfs.factors.growing import grow_each, new_draft
from sqlmine.udfs.factors.seeds import sow
from sqlmine.udfs.factors.shelf import Shelf, fill_likeness, put, take_out


@dataclass(frozen=True, eq=False)
class Factor:
    rows: Words
    items: Int32s
    saving: float  # On the cover that it was grown on.


class Model:
    def __init__(self, cover: Cover, first_error_rate: float, max_patterns: int) -> None:
        self.cover = cover
        self.first_error_rate = first_error_rate
        self.factors: dict[Factor, int] = {}  # With their slots, oldest first.
        self._max_patterns = max_patterns
        self._shelf = Shelf.of(cover)
        self._free_slots: list[int] = []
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
        slot = self.factors[factor] = self._free_slots.pop() if self._free_slots else len(self.factors)
        if slot == len(self._shelf.rows):
            self._shelf = self._shelf.doubled()
        self._bits += put(self.cover, self._shelf, slot, factor.rows, factor.items)

    def remove(self, factor: Factor) -> None:
        self._free_slots.append(self.factors.pop(factor))
        self._bits += take_out(self.cover, self._shelf, self._free_slots[-1], factor.items)

    def grow_best(self, starts: Words, error_rates: Floats) -> tuple[Factor, Floats]:
        """The best factor that grows from any of the sets of rows, and what each one's saves."""
        rows, items = np.empty_like(starts[0]), np.empty_like(self._draft.items)
        savings = np.empty(len(starts))
        size, saving = grow_each(self.cover, self._draft, starts, error_rates, savings, rows, items)
        return Factor(rows, np.sort(items[:size]), saving), savings

    def grow_from_seed(self, seed: Int32s) -> Factor:
        sow(self.cover, self._draft, seed)
        return self.grow_best(self._draft.rows[None], np.array([self.first_error_rate]))[0]

    def nearest(self, factor: Factor) -> list[Factor]:
        """The factors that share items or most rows with this one, the most alike first."""
        others, likeness = list(self.factors), np.empty(len(self.factors))
        fill_likeness(
            self._shelf, self.factors[factor], np.fromiter(self.factors.values(), np.int64), likeness
        )
        return [others[index] for index in np.argsort(-likeness, stable=True)[: np.count_nonzero(likeness)]]
