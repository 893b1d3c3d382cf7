"""A wide table as kernels see it: one small code a cell, and conditions as ranges of codes."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Floats, Int32s, Words
from sqlmine.udfs.jit import lean

MISSING = 0
# What a UDF returns for each condition, so that the shared SQL stage can put it into words.
CONDITION_COLUMNS = {
    "column_index": "INTEGER",
    "low": "INTEGER",
    "high": "INTEGER",
    "negated": "BOOLEAN",
    "or_missing": "BOOLEAN",
}


class Table(NamedTuple):
    """Code 0 is a missing value, and values have the codes 1 to `last_code`.

    In an ordered column (numbers, dates) code b holds edges[b - 1] <= value < edges[b], and the two
    outer bins are open. In any other column each code is a category, in sorted order, except the
    last: that one gathers rare and unseen categories, may be empty, and no condition may name it.
    Bins and categories come from the entities that are not held out.
    """

    codes: Codes  # [column, position]
    last_code: Int32s  # [column]
    ordered: Flags  # [column]
    edges: Floats  # [column, code]; edges[0] is the least value and edges[last_code] the greatest
    held_out: Flags  # [position]

    def take(self, positions: Int32s | Flags) -> "Table":
        """The table of some of the entities."""
        codes = np.ascontiguousarray(self.codes[:, positions])
        return self._replace(codes=codes, held_out=self.held_out[positions])

    def training(self) -> "Table":
        """The table of the entities that are not held out."""
        return self.take(~self.held_out) if self.held_out.any() else self


class Condition(NamedTuple):
    """True where low <= code <= high, or outside that range if negated. On NULL it is `or_missing`.

    A category has low == high. With low == high == 0 the range is empty, which gives IS NULL
    (`or_missing`) and IS NOT NULL (`negated`).
    """

    column_index: int
    low: int
    high: int
    negated: bool
    or_missing: bool


@lean
def holds(condition: Condition, code: int) -> bool:
    inside = (condition.low <= code) & (code <= condition.high)
    return condition.or_missing if code == MISSING else inside != condition.negated


@lean
def select(codes: Codes, condition: Condition, bitmap: Words) -> None:
    """Fill `bitmap` with the positions where the condition holds. `codes` is the whole matrix."""
    column = codes[condition.column_index]
    for index in range(len(bitmap)):
        block, word = column[index << 6 : (index + 1) << 6], np.uint64(0)
        for bit in range(len(block)):
            word |= np.uint64(holds(condition, block[bit])) << np.uint64(bit)
        bitmap[index] = word
