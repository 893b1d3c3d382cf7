"""Binarisation: the literals that patterns are made of (the paper's x_t and its negation).

An ordered column gives x >= t and x < t at each cut point t, and a missing value satisfies neither.
A category v gives x = v and x <> v, and if some are missing, that counts as one more category.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Int32s, Int64s, Words
from sqlmine.udfs.binning import even_cuts
from sqlmine.udfs.bitmaps import word_count
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.table import MISSING, Condition, Table, select

NO_CLASS = -1
Feature = list[Condition]  # A binary attribute: a literal and, as a rule, its negation.


class Literals(NamedTuple):
    """The fields of `Condition`, one array each."""

    column_index: Int32s
    low: Int32s
    high: Int32s
    negated: Flags
    or_missing: Flags

    @classmethod
    def of(cls, features: list[Feature]) -> "Literals":
        conditions = [condition for feature in features for condition in feature]
        column_index, low, high, negated, or_missing = np.array(conditions, np.int32).reshape(-1, 5).T.copy()
        return cls(column_index, low, high, negated > 0, or_missing > 0)


@lean
def condition_of(literals: Literals, literal: int) -> Condition:
    return Condition(
        literals.column_index[literal],
        literals.low[literal],
        literals.high[literal],
        literals.negated[literal],
        literals.or_missing[literal],
    )


@kernel
def literal_bitmaps(codes: Codes, literals: Literals) -> Words:
    bitmaps = np.empty((len(literals.low), word_count(codes.shape[1])), np.uint64)
    for literal in range(len(bitmaps)):
        select(codes, condition_of(literals, literal), bitmaps[literal])
    return bitmaps


@kernel
def count_classes(codes: Codes, labels: Int32s, n_codes: int, n_classes: int) -> Int64s:
    """The rows of each class that hold each code of one column."""
    counts = np.zeros((n_codes, n_classes), np.int64)
    for row in range(len(labels)):
        counts[codes[row], labels[row]] += 1
    return counts


def binarise(table: Table, labels: Int32s, n_classes: int, max_cuts: int) -> list[Feature]:
    features: list[Feature] = []
    for column, last_code in enumerate(table.last_code.tolist()):
        counts = count_classes(table.codes[column], labels, last_code + 1, n_classes)
        if table.ordered[column]:
            features += [
                [Condition(column, cut, last_code, False, False), Condition(column, 1, cut - 1, False, False)]
                for cut in cut_points(counts, max_cuts).tolist()
            ]
        else:
            features += category_features(column, counts.sum(axis=1), max_cuts)
        if 0 < counts[MISSING].sum() < len(labels):
            features.append(
                [Condition(column, MISSING, MISSING, known, not known) for known in (False, True)]
            )
    return features


def cut_points(counts: Int64s, max_cuts: int) -> Int64s:
    """The first code above each cut. No cut lies between two values that hold one and the same class only."""
    present = np.flatnonzero(counts[1:].any(axis=1)) + 1
    held = counts[present] > 0
    gaps = np.flatnonzero((held[:-1] | held[1:]).sum(axis=1) > 1)
    gaps = even_cuts(counts[present].sum(axis=1), max_cuts + 1, gaps)
    middles: Int64s = (present[gaps] + present[gaps + 1] + 1) // 2
    return middles


def category_features(column: int, rows: Int64s, max_negated: int) -> list[Feature]:
    """x = v for each category, with x <> v for the most frequent ones."""
    equal = {
        code: Condition(column, code, code, False, False)
        for code in range(1, len(rows) - 1)
        if 0 < rows[code] < rows.sum()
    }
    if len(equal) == np.count_nonzero(rows) == 2:
        return [list(equal.values())]
    frequent = sorted(equal, key=lambda code: -rows[code])[:max_negated]
    return [
        [literal, literal._replace(negated=True, or_missing=rows[MISSING] > 0)]
        if code in frequent
        else [literal]
        for code, literal in equal.items()
    ]


def allowed_literals(literals: Literals, rises_with: Int32s, n_classes: int) -> Flags:
    """[class, literal]. In a monotone column one class may use only x >= t, and the others only x < t."""
    favoured = rises_with[literals.column_index]
    free = (favoured == NO_CLASS) | (literals.low == MISSING)
    upward = literals.low > 1  # Code 1 is the lowest bin, and also false.
    allowed: Flags = free | (upward == (favoured == np.arange(n_classes)[:, None]))
    return allowed
