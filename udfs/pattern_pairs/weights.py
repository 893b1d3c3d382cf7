"""Vote weights, fitted as a logistic model in which each pattern adds to its own class's score.

Weights are never negative, so a pattern only ever speaks for its class. A ridge penalty spreads the
weight over patterns that say much the same, which does for a small table what averaging does for a forest.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Stop, Words
from sqlmine.udfs.bitmaps import list_positions
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.pattern_pairs.problem import Problem

RIDGE = 6.0
MAX_STEP = 1.0


class Patterns(NamedTuple):
    terms: Flags  # [pattern, literal]
    covers: Words  # [pattern, word]
    labels: Int32s
    weights: Floats

    def take(self, kept: Flags | Int32s | slice) -> "Patterns":
        return Patterns._make(field[kept] for field in self)


class Beliefs(NamedTuple):
    """What the weights so far say of each training row: its probabilities are odds / totals."""

    odds: Floats  # [class, row]
    totals: Floats  # [row]
    rows: Int32s  # Scratch: the rows of the pattern in hand.

    @classmethod
    def even(cls, problem: Problem) -> "Beliefs":
        n_classes, n_rows = len(problem.own), len(problem.labels)
        return cls(
            np.ones((n_classes, n_rows)), np.full(n_rows, float(n_classes)), np.empty(n_rows, np.int32)
        )


@lean
def derivatives(problem: Problem, beliefs: Beliefs, label: int, row: int) -> tuple[float, float]:
    """The slope and curvature of one row's log likelihood in one class's score."""
    probability = beliefs.odds[label, row] / beliefs.totals[row]
    weight = problem.class_weights[problem.labels[row]]
    return weight * ((problem.labels[row] == label) - probability), weight * probability * (1 - probability)


@lean
def summed_derivatives(problem: Problem, beliefs: Beliefs, label: int, n_rows: int) -> tuple[float, float]:
    """Over the first `n_rows` of the scratch rows."""
    slope = curvature = 0.0
    for index in range(n_rows):
        row_slope, row_curvature = derivatives(problem, beliefs, label, beliefs.rows[index])
        slope += row_slope
        curvature += row_curvature
    return slope, curvature


@lean
def add_score(beliefs: Beliefs, label: int, n_rows: int, score: float) -> None:
    growth = np.expm1(score)
    for index in range(n_rows):
        row = beliefs.rows[index]
        added = beliefs.odds[label, row] * growth
        beliefs.odds[label, row] += added
        beliefs.totals[row] += added


@lean
def reweigh(problem: Problem, beliefs: Beliefs, patterns: Patterns, pattern: int) -> float:
    """One Newton step on one weight. Returns about what the fit would lose without the pattern."""
    label, weight = patterns.labels[pattern], patterns.weights[pattern]
    n_rows = list_positions(patterns.covers[pattern], beliefs.rows)
    slope, curvature = summed_derivatives(problem, beliefs, label, n_rows)
    step = (slope - RIDGE * weight) / (curvature + RIDGE)
    step = max(min(step, MAX_STEP), -MAX_STEP, -weight)
    add_score(beliefs, label, n_rows, step)
    patterns.weights[pattern] += step
    return float((weight + step) ** 2 * (curvature + RIDGE))


@lean
def silence(beliefs: Beliefs, patterns: Patterns, pattern: int) -> None:
    n_rows = list_positions(patterns.covers[pattern], beliefs.rows)
    add_score(beliefs, patterns.labels[pattern], n_rows, -patterns.weights[pattern])
    patterns.weights[pattern] = 0.0


@kernel
def fit_weights(problem: Problem, beliefs: Beliefs, patterns: Patterns, sweeps: int, stop: Stop) -> None:
    """Coordinate descent. The first sweep always runs, so that every pattern has a weight."""
    for _ in range(sweeps):
        for pattern in range(len(patterns.labels)):
            reweigh(problem, beliefs, patterns, pattern)
        if stopped(stop):
            return
