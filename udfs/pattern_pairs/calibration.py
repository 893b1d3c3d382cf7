"""How far votes can be trusted, measured on rows that the voting model was not fitted on.

A class's probability is the softmax of `scale` times its votes. A class that Table 5 overrules in spite
of more votes counts as just behind the winner, so the prediction is always the likeliest class.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.pattern_pairs.decision import LEVELS, decide
from sqlmine.udfs.pattern_pairs.literals import NO_CLASS
from sqlmine.udfs.pattern_pairs.model import POINTS, Votes

LOG_SCALES = (-7.0, 3.0)
HALVINGS = 11


class Calibration(NamedTuple):
    scale: float
    rows: Int64s  # [level - 1]
    correct: Int64s  # [level - 1]


def calibrate(votes: Votes, labels: Int32s, class_weights: Floats) -> Calibration:
    winners, levels = decide(votes)
    recognised = winners != NO_CLASS
    leads = behind_winner(votes.prime[recognised], winners[recognised]) / POINTS
    return Calibration(
        best_scale(leads, labels[recognised], class_weights) if recognised.any() else 1.0,
        np.bincount(levels - 1, minlength=LEVELS),
        np.bincount(levels[winners == labels] - 1, minlength=LEVELS),
    )


def behind_winner(points: Int64s, winners: Int32s) -> Int64s:
    """[class, row]: each class's points less the winner's, and below zero for all but the winner."""
    rows = np.arange(len(winners))
    leads: Int64s = np.minimum(points.T - points[rows, winners], -1, order="C")
    leads[winners, rows] = 0
    return leads


def best_scale(leads: Floats, labels: Int32s, class_weights: Floats) -> float:
    """The scale of the greatest likelihood, by bisection on its slope."""
    # As in Platt's method, a little doubt in the labels keeps the scale finite when no row is wrong.
    doubt = 2 / (len(labels) + 2)
    observed = (1 - doubt) * leads[labels, np.arange(len(labels))] + doubt * leads.mean(axis=0)
    weights, (low, high) = class_weights[labels], LOG_SCALES
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        odds = np.exp(np.exp(middle) * leads)
        expected = (odds * leads).sum(axis=0) / odds.sum(axis=0)
        low, high = (middle, high) if (weights * (observed - expected)).sum() > 0 else (low, middle)
    return float(f"{np.exp((low + high) / 2):.3g}")
