"""The paper's Table 5, for any number of classes. sql/pattern_pairs/decision.sql says the same in SQL.

Classes with a spanned pattern that fires come before those with prime patterns only. Among the classes
in front, all their firing pairs vote. A tie goes to the first in sorted order.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.pattern_pairs.literals import NO_CLASS
from sqlmine.udfs.pattern_pairs.model import Votes

MODES = ("pairs", "prime", "spanned")
LEVELS = 6


class Decisions(NamedTuple):
    winners: Int32s  # [row]; NO_CLASS for an unrecognised row
    levels: Int32s  # [row], 1 to 6


def in_mode(votes: Votes, mode: str) -> Votes:
    """The votes as seen by a mode that uses one kind of pattern only."""
    if mode == "prime":
        return Votes(votes.prime, np.zeros_like(votes.spanned))
    return Votes(votes.spanned, votes.spanned) if mode == "spanned" else votes


@lean
def winner_of(prime: Int64s, spanned: Int64s) -> int:
    winner, best = NO_CLASS, (False, 0)
    for label in range(len(prime)):
        standing = (spanned[label] > 0, prime[label])
        if standing > best:
            winner, best = label, standing
    return winner


@lean
def level_of(prime: Int64s, spanned: Int64s) -> int:
    prime_classes = spanned_classes = 0
    for label in range(len(prime)):
        prime_classes += prime[label] > 0
        spanned_classes += spanned[label] > 0
    if prime_classes <= 1:
        return 1 if spanned_classes else 2 if prime_classes else 6
    return 3 if spanned_classes == 1 else 4 if spanned_classes else 5


@kernel
def decide(votes: Votes) -> Decisions:
    n_rows = len(votes.prime)
    decisions = Decisions(np.empty(n_rows, np.int32), np.empty(n_rows, np.int32))
    for row in range(n_rows):
        decisions.winners[row] = winner_of(votes.prime[row], votes.spanned[row])
        decisions.levels[row] = level_of(votes.prime[row], votes.spanned[row])
    return decisions
