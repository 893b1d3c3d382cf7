"""The search: add the factors that save bits, regrow them alone and in pairs, and go round again."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Stop, Words
from sqlmine.udfs.factors.cover import Cover, uncovered
from sqlmine.udfs.factors.model import Factor, Model
from sqlmine.udfs.factors.seeds import list_seeds

LEAST_SAVING = 2.0  # Covers the cost of a higher rank.
LEAST_CHANGE = 0.01
PROGRESS = 0.002  # A round that adds less than this share to the bits saved is the last.
NEAREST = 3
NEARLY_BEST = 0.95


class Start(NamedTuple):
    error_rate: float  # The share of covered zeros that each factor is first grown for.
    max_patterns: int


class Result(NamedTuple):
    bits: float
    factors: list[Factor]


def search(data: Cover, start: Start, stop: Stop) -> Result:
    model = Model(uncovered(data), start.error_rate, start.max_patterns)
    standard, number = model.bits, 0
    while not stop[0]:
        before = model.bits
        add_factors(model, stop)
        regrow_each(model, stop)
        regrow_pairs(model, number % NEAREST, stop)
        number += 1
        if before - model.bits <= PROGRESS * (standard - model.bits):
            break
    return Result(model.bits, list(model.factors))


def add_factors(model: Model, stop: Stop) -> None:
    """Take the seeds best first. Each factor changes what the others save, so a seed is grown again first."""
    queue = list_seeds(model.cover, model.first_error_rate, stop) if model.room else []
    heapq.heapify(queue)
    while queue and model.room and not stop[0]:
        _, seed = heapq.heappop(queue)
        factor = model.grow_from_seed(np.array(seed, np.int32))
        if factor.saving <= LEAST_SAVING:
            continue
        if not queue or factor.saving >= NEARLY_BEST * -queue[0][0]:
            model.add(factor)
        heapq.heappush(queue, (-factor.saving, seed))


def regrow_each(model: Model, stop: Stop) -> None:
    for factor in list(model.factors):
        if not stop[0]:
            replace(model, [factor], [factor.rows])


def regrow_pairs(model: Model, distance: int, stop: Stop) -> None:
    """This joins two halves of one factor, and parts two that have taken each other's cells."""
    for factor in list(model.factors):
        if not stop[0] and factor in model.factors and (nearest := model.nearest(factor)):
            other = nearest[distance % len(nearest)]
            left, right = factor.rows, other.rows
            replace(
                model,
                [factor, other],
                [left | right, left & right, left & ~right, right & ~left, left, right],
            )


def replace(model: Model, old: Sequence[Factor], starts: Sequence[Words]) -> None:
    """Swap some factors for at most one more, grown from the rows in `starts`, if that is shorter."""
    before, error_rate = model.bits, model.error_rate
    new: list[Factor] = []
    for factor in old:
        model.remove(factor)
    rows = np.array([*starts, *(factor.rows for factor in old)])
    error_rates = np.array([model.first_error_rate] * len(starts) + [error_rate] * len(old))
    while len(new) <= len(old) and model.room:
        best, savings = model.grow_best(rows, error_rates)
        if best.saving <= LEAST_SAVING:
            break
        new.append(best)
        model.add(best)
        rows, error_rates = rows[savings > LEAST_SAVING], error_rates[savings > LEAST_SAVING]
    if model.bits > before - LEAST_CHANGE:
        for factor in new:
            model.remove(factor)
        for factor in old:
            model.add(factor)
