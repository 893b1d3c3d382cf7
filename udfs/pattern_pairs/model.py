"""One fit, from labelled rows to weighted pairs, and the votes that the pairs give other rows."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import intersect_into, list_positions, pack
from sqlmine.udfs.jit import kernel
from sqlmine.udfs.pattern_pairs.boosting import boost
from sqlmine.udfs.pattern_pairs.covering import cover_base_rows
from sqlmine.udfs.pattern_pairs.literals import Literals, literal_bitmaps
from sqlmine.udfs.pattern_pairs.problem import Problem, pose
from sqlmine.udfs.pattern_pairs.settings import Settings
from sqlmine.udfs.pattern_pairs.spanning import span
from sqlmine.udfs.pattern_pairs.weights import Beliefs, Patterns, fit_weights
from sqlmine.udfs.table import Table

# Weights are whole thousandths, so every database adds them up alike and sees the same ties.
POINTS = 1000
SHARED_VOTE = 100  # What a class's patterns weigh together, where weights are not fitted.
SWEEPS = 20


class Model(NamedTuple):
    literals: Literals
    primes: Flags  # [pattern, literal]
    spanned: Flags  # [pattern, literal]
    labels: Int32s  # [pattern]
    points: Int64s  # [pattern]


class Votes(NamedTuple):
    """[row, class]: the points of the pairs that fire, by their prime pattern and by their spanned one."""

    prime: Int64s
    spanned: Int64s


def fit(table: Table, labels: Int32s, settings: Settings, stop: Stop) -> Model:
    literals, problem = pose(table, labels, settings, stop)
    if settings.algorithm == "boosted":
        patterns = boost(table, literals, problem, settings, stop)
    else:
        patterns = cover_base_rows(problem, settings, stop)
    points = np.maximum(np.rint(POINTS * vote_weights(problem, patterns, settings, stop)), 1).astype(np.int64)
    spanned = span(problem, patterns, literals.column_index, settings.max_clarifying)
    return Model(literals, patterns.terms, spanned, patterns.labels, points)


def vote_weights(problem: Problem, patterns: Patterns, settings: Settings, stop: Stop) -> Floats:
    if settings.votes == "fitted":
        if settings.algorithm != "boosted":
            fit_weights(problem, Beliefs.even(problem), patterns, SWEEPS, stop)
        return patterns.weights
    coverages = np.bitwise_count(patterns.covers & problem.own[patterns.labels]).sum(axis=1)
    claims = coverages if settings.votes == "coverage" else np.ones(len(coverages))
    shares = claims / np.bincount(patterns.labels, claims)[patterns.labels]
    weights: Floats = SHARED_VOTE * shares * problem.class_weights[patterns.labels]
    return weights


def firing(model: Model, codes: Codes) -> tuple[Words, Words]:
    """The bitmaps of the prime and of the spanned patterns, over any rows."""
    bitmaps = literal_bitmaps(codes, model.literals)
    primes = np.tile(pack(np.ones(codes.shape[1], np.bool_)), (len(model.labels), 1))
    spanned = primes.copy()
    restrict(primes, model.primes, bitmaps)
    restrict(spanned, model.spanned, bitmaps)
    return primes, spanned


@kernel
def restrict(covers: Words, terms: Flags, bitmaps: Words) -> None:
    for pattern in range(len(terms)):
        for literal in range(len(bitmaps)):
            if terms[pattern, literal]:
                intersect_into(covers[pattern], covers[pattern], bitmaps[literal])


def count_votes(model: Model, codes: Codes, n_classes: int) -> Votes:
    return Votes._make(
        add_points(covers, model.labels, model.points, codes.shape[1], n_classes)
        for covers in firing(model, codes)
    )


@kernel
def add_points(covers: Words, labels: Int32s, points: Int64s, n_rows: int, n_classes: int) -> Int64s:
    votes, rows = np.zeros((n_rows, n_classes), np.int64), np.empty(n_rows, np.int32)
    for pattern in range(len(covers)):
        for index in range(list_positions(covers[pattern], rows)):
            votes[rows[index], labels[pattern]] += points[pattern]
    return votes
