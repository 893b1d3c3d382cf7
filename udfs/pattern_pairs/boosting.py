"""The default search: a set cover in which a row counts for as much as the votes so far get it wrong.

Each round gives every class a pattern for the rows still misjudged, and the weights are refitted as it goes.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Stop, Words
from sqlmine.udfs.bitmaps import copy_into, count, count_both, list_positions
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.pattern_pairs.literals import Literals
from sqlmine.udfs.pattern_pairs.problem import Problem, side_of
from sqlmine.udfs.pattern_pairs.settings import Settings
from sqlmine.udfs.pattern_pairs.steepest import Climb, climb_term, sample_rows
from sqlmine.udfs.pattern_pairs.terms import (
    NONE,
    Side,
    cover_into,
    dominates,
    is_pattern,
    length,
    make_prime,
    tighten,
)
from sqlmine.udfs.pattern_pairs.weights import RIDGE, Beliefs, Patterns, reweigh, silence, summed_derivatives
from sqlmine.udfs.randomness import random_stream, uniform
from sqlmine.udfs.table import Table

MIN_ROUNDS = 75
EARLY_ROUNDS = 8  # Later patterns disturb the weights less, so a large table is refitted less often.
LARGE_TABLE, LARGE_TABLE_INTERVAL = 20_000, 4
MAX_LENGTH = 6  # Literals chosen for gain. Meeting the budget may take more.
MIN_GAIN = 0.4
LITERAL_SHARE = 0.1  # What each literal must add to the gain of the others.
FULL_GAIN_ROWS = 150  # A smaller table cannot show that much gain, and is asked for less.
SURPLUS = 40  # Patterns found beyond `max_patterns`, so that the weakest can go.


class Plan(NamedTuple):
    rounds: int
    sweep_interval: int
    max_patterns: int
    max_conditions: int
    min_gain: float
    seed: int


def boost(table: Table, literals: Literals, problem: Problem, settings: Settings, stop: Stop) -> Patterns:
    n_rows, n_classes = len(problem.labels), len(problem.own)
    rounds = max(MIN_ROUNDS, 3 * settings.max_patterns // (2 * n_classes))
    capacity = min(settings.max_patterns + SURPLUS, rounds * n_classes)
    patterns = Patterns(
        np.zeros((capacity, len(problem.bitmaps)), np.bool_),
        np.zeros((capacity, len(problem.everyone)), np.uint64),
        np.zeros(capacity, np.int32),
        np.zeros(capacity),
    )
    min_gain = MIN_GAIN * min(1, n_rows / FULL_GAIN_ROWS)
    interval = 1 if n_rows < LARGE_TABLE else LARGE_TABLE_INTERVAL
    plan = Plan(rounds, interval, settings.max_patterns, settings.max_conditions, min_gain, settings.seed)
    found = run_rounds(problem, Beliefs.even(problem), Climb.of(table, literals), patterns, plan, stop)
    return patterns.take(slice(found))


@kernel
def run_rounds(
    problem: Problem, beliefs: Beliefs, climb: Climb, patterns: Patterns, plan: Plan, stop: Stop
) -> int:
    """Fill the front of `patterns`, and return how many there are."""
    stream, worth = random_stream(plan.seed, 0), np.zeros(len(patterns.labels))
    found = 0
    for turn in range(plan.rounds):
        for label in range(len(problem.own)):
            if found == len(worth) or stopped(stop):
                break
            side = side_of(problem, label)
            patterns.labels[found] = label
            propose(problem, beliefs, climb, side, patterns, found, plan, stream)
            if is_worth_adding(problem, beliefs, side, patterns, found, plan):
                worth[found] = reweigh(problem, beliefs, patterns, found)
                found = drop_dominated(beliefs, side, patterns, worth, found + 1)
        if found == len(worth) or stopped(stop):
            break
        if turn < EARLY_ROUNDS or turn % plan.sweep_interval == 0:
            found = sweep(problem, beliefs, patterns, worth, found)
    return trim(problem, beliefs, patterns, worth, found, plan.max_patterns, stop)


@lean
def propose(
    problem: Problem,
    beliefs: Beliefs,
    climb: Climb,
    side: Side,
    patterns: Patterns,
    slot: int,
    plan: Plan,
    stream: Words,
) -> None:
    """Write a prime term for the slot's class, within budget if it can be."""
    label, term, cover = patterns.labels[slot], patterns.terms[slot], patterns.covers[slot]
    n_sampled = sample_rows(problem, beliefs, label, climb, stream)
    climb_term(side, climb, n_sampled, term, min(MAX_LENGTH, plan.max_conditions), stream)
    cover_into(cover, side, term)
    if count_both(cover, side.other) > side.budget and count_both(cover, side.own):
        tighten(side, misjudged_row(problem, beliefs, label, cover, stream), term, cover)
    prune(problem, beliefs, side, label, term, cover)
    make_prime(side, term, cover, count_both(cover, side.other))


@lean
def prune(problem: Problem, beliefs: Beliefs, side: Side, label: int, term: Flags, cover: Words) -> None:
    """Drop the literals that fitted the sample but do not pay their way on all rows. Leaves the new cover."""
    gain = gain_of(problem, beliefs, label, cover)
    for literal in range(len(term)):
        if term[literal] and length(term) > 1:
            term[literal] = False
            cover_into(cover, side, term)
            without = gain_of(problem, beliefs, label, cover)
            if count_both(cover, side.other) <= side.budget and without * (1 + LITERAL_SHARE) >= gain:
                gain = without
            else:
                term[literal] = True
    cover_into(cover, side, term)


@lean
def gain_of(problem: Problem, beliefs: Beliefs, label: int, cover: Words) -> float:
    """About twice the log likelihood that a new pattern would add. Negative if it would mislead."""
    slope, curvature = summed_derivatives(problem, beliefs, label, list_positions(cover, beliefs.rows))
    return slope * abs(slope) / (curvature + RIDGE)


@lean
def misjudged_row(problem: Problem, beliefs: Beliefs, label: int, cover: Words, stream: Words) -> int:
    """A covered row of the class, drawn by the probability that it is not yet given."""
    chosen, total = NONE, 0.0
    for index in range(list_positions(cover, beliefs.rows)):
        row = beliefs.rows[index]
        if problem.labels[row] == label:
            doubt = max(1 - beliefs.odds[label, row] / beliefs.totals[row], 0.0)
            total += doubt
            if uniform(stream) * total <= doubt:
                chosen = row
    return chosen


@lean
def is_worth_adding(
    problem: Problem, beliefs: Beliefs, side: Side, patterns: Patterns, slot: int, plan: Plan
) -> bool:
    label, cover = patterns.labels[slot], patterns.covers[slot]
    # A pattern must be evidence for its class when read alone, not a mere correction to the others.
    enriched = count_both(cover, side.own) * len(problem.labels) > count(cover) * count(side.own)
    if not (enriched and is_pattern(side, patterns.terms[slot], cover, plan.max_conditions)):
        return False
    is_first = True
    for pattern in range(slot):
        if patterns.labels[pattern] == label:
            is_first = False
            if dominates(side, patterns.covers[pattern], cover):
                return False
    return gain_of(problem, beliefs, label, cover) > (0 if is_first else plan.min_gain)


@lean
def drop(beliefs: Beliefs, patterns: Patterns, worth: Floats, pattern: int, found: int) -> int:
    """Put the last pattern in this one's place, and return how many are left."""
    last = found - 1
    silence(beliefs, patterns, pattern)
    for literal in range(patterns.terms.shape[1]):
        patterns.terms[pattern, literal] = patterns.terms[last, literal]
    copy_into(patterns.covers[pattern], patterns.covers[last])
    patterns.labels[pattern], worth[pattern] = patterns.labels[last], worth[last]
    patterns.weights[pattern] = patterns.weights[last]
    patterns.weights[last] = 0.0
    return last


@lean
def drop_dominated(beliefs: Beliefs, side: Side, patterns: Patterns, worth: Floats, found: int) -> int:
    """Drop the patterns that the newest one makes needless."""
    newest = found - 1
    for pattern in range(found - 2, -1, -1):
        same_class = patterns.labels[pattern] == patterns.labels[newest]
        if same_class and dominates(side, patterns.covers[newest], patterns.covers[pattern]):
            found = drop(beliefs, patterns, worth, pattern, found)
            newest = pattern if newest == found else newest
    return found


@lean
def sweep(problem: Problem, beliefs: Beliefs, patterns: Patterns, worth: Floats, found: int) -> int:
    """Refit every weight once, and drop the patterns that are left without any."""
    for pattern in range(found - 1, -1, -1):
        worth[pattern] = reweigh(problem, beliefs, patterns, pattern)
        if patterns.weights[pattern] <= 0:
            found = drop(beliefs, patterns, worth, pattern, found)
    return found


@lean
def trim(
    problem: Problem, beliefs: Beliefs, patterns: Patterns, worth: Floats, found: int, wanted: int, stop: Stop
) -> int:
    """Drop the least useful patterns, a few between refits, until no more than `wanted` are left."""
    while True:
        if not stopped(stop):
            found = sweep(problem, beliefs, patterns, worth, sweep(problem, beliefs, patterns, worth, found))
        if found <= wanted:
            return found
        for _ in range(min(found - wanted, 1 + found // 16)):
            weakest = 0
            for pattern in range(found):
                weakest = pattern if worth[pattern] < worth[weakest] else weakest
            found = drop(beliefs, patterns, worth, weakest, found)
