"""Labelled training rows, binarised and split by class: what every search starts from."""

from typing import Any, NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import pack
from sqlmine.udfs.jit import helper
from sqlmine.udfs.pattern_pairs.literals import Literals, allowed_literals, binarise, literal_bitmaps
from sqlmine.udfs.pattern_pairs.settings import Settings
from sqlmine.udfs.pattern_pairs.support_set import support_set
from sqlmine.udfs.pattern_pairs.terms import Side
from sqlmine.udfs.randomness import scramble
from sqlmine.udfs.table import Table


class Problem(NamedTuple):
    labels: Int32s  # [row]
    class_weights: Floats  # [class]; the mean over the rows is 1
    bitmaps: Words  # [literal, word]
    everyone: Words
    # The rest is one Side a class.
    allowed: Flags
    own: Words
    other: Words
    budgets: Int64s


@helper
def side_of(problem: Problem, label: int) -> Side:
    return Side(
        problem.bitmaps,
        problem.everyone,
        problem.allowed[label],
        problem.own[label],
        problem.other[label],
        problem.budgets[label],
    )


def pose(table: Table, labels: Int32s, settings: Settings, stop: Stop) -> tuple[Literals, Problem]:
    n_classes = len(settings.class_weights)
    features = binarise(table, labels, n_classes, settings.max_cuts)
    literals = Literals.of(support_set(features, table, labels, stop) if settings.support_set else features)
    own = labels == np.arange(n_classes)[:, None]
    other = ~own & ~outvoted_twins(table.codes, own) if settings.fuzziness < 1 else ~own
    return literals, Problem(
        labels=labels,
        class_weights=settings.class_weights / settings.class_weights[labels].mean(),
        bitmaps=literal_bitmaps(table.codes, literals),
        everyone=pack(np.ones(len(labels), np.bool_)),
        allowed=allowed_literals(literals, settings.rises_with, n_classes),
        own=pack(own),
        other=pack(other),
        # Rounded first, or 0.29 of 100 rows would be 28.
        budgets=np.round(settings.fuzziness * (~own).sum(axis=1), 6).astype(np.int64),
    )


def outvoted_twins(codes: Codes, own: Flags) -> Flags:
    """[class, row]: whether no class is more frequent than this one among the rows equal to the row.

    No pattern can separate equal rows, so such a row must not count against the class's patterns.
    """
    hashes: Any = np.zeros(codes.shape[1], np.uint64)
    for column in codes:
        hashes = scramble(hashes + column + 1)
    distinct, groups = np.unique(hashes, return_inverse=True)
    counts = np.array([np.bincount(groups[rows], minlength=len(distinct)) for rows in own])
    leading: Flags = (counts == counts.max(axis=0))[:, groups]
    return leading
