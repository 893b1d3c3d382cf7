"""The paper's objective and its parts. Lower is better.

DPC, the discriminative power component, is equation 8 with 1 - standard lift. SSC, the statistical
significance component, is equation 9 in base 10. The objective, MOF, is equation 10.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.jit import helper, kernel, lean
from sqlmine.udfs.tails import LOG_10, log_binomial_tail, log_choose
from sqlmine.udfs.triclusters.boxes import OBSERVATION, Indices, Sides

FORMS = ("quality", "additive", "multiplicative")
QUALITY, ADDITIVE, MULTIPLICATIVE = range(3)
NO_OUTCOME = -1
LATTICE = 10_000
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
LEAST_CHANCE = 1e-300  # Equal values give a window of no width, and the log of 0 is no number.


class Objective(NamedTuple):
    form: int
    weights: tuple[float, float, float]  # beta, for quality, DPC and SSC
    exponents: tuple[float, float, float]  # alpha
    lift_weight: float  # w_d1; w_d2 is the rest
    desired_lift: float
    max_p_value: float  # theta
    bonferroni: bool
    min_log10_p: float  # SSC takes smaller p-values for this one


class Data(NamedTuple):
    """The observations that are mined."""

    values: Floats  # scaled, less the mean of their variable; NaN where missing
    deviations: Floats  # [variable]
    outcomes: Int32s  # [observation]
    outcome_counts: Int64s  # [outcome]; empty without a target


class Lifts(NamedTuple):
    outcome: int
    lift: float
    standard_lift: float


class Verdict(NamedTuple):
    quality: float
    lifts: Lifts
    dpc: float
    log10_p: float
    ssc: float
    objective: float


@kernel
def verdict_of(data: Data, objective: Objective, sides: Sides, quality: float, enough: float) -> Verdict:
    lifts = best_lifts(data.outcomes, data.outcome_counts, sides[OBSERVATION])
    log10_p = log10_p_value(data.values, data.deviations, sides, objective.bonferroni, enough)
    power, significance = dpc(objective, lifts), ssc(objective, log10_p)
    return Verdict(quality, lifts, power, log10_p, significance, mof(objective, quality, power, significance))


@lean
def lifts_of(outcome: int, total: int, covered: int, in_class: int, both: int) -> Lifts:
    least, most = max(covered + in_class - total, 1), min(covered, in_class)
    standard_lift = (both - least) / (most - least) if both > least else 0.0
    return Lifts(outcome, both * total / (covered * in_class), standard_lift)


@helper
def best_lifts(outcomes: Int32s, outcome_counts: Int64s, observations: Indices) -> Lifts:
    """The outcome of highest lift among some observations; of several, the commonest."""
    counts = np.zeros(len(outcome_counts), np.int64)
    for observation in observations:
        if outcomes[observation] != NO_OUTCOME:
            counts[outcomes[observation]] += 1
    best = Lifts(NO_OUTCOME, 0.0, 0.0)
    for outcome in range(len(counts)):
        if counts[outcome]:
            lifts = lifts_of(
                outcome, len(outcomes), len(observations), outcome_counts[outcome], counts[outcome]
            )
            if lifts.lift > best.lift or (lifts.lift == best.lift and counts[outcome] > counts[best.outcome]):
                best = lifts
    return best


@lean
def dpc(objective: Objective, lifts: Lifts) -> float:
    if lifts.lift < objective.desired_lift:
        return 1.0
    weight = objective.lift_weight
    return weight * objective.desired_lift / lifts.lift + (1 - weight) * (1 - lifts.standard_lift)


@lean
def ssc(objective: Objective, log10_p: float) -> float:
    if log10_p >= math.log10(objective.max_p_value):
        return 1.0
    return -1 / max(log10_p, objective.min_log10_p)


@lean
def mof(objective: Objective, quality: float, dpc: Any, ssc: Any) -> Any:
    """The objective, for numbers or for arrays of them."""
    alpha, beta = objective.exponents, objective.weights
    if objective.form == ADDITIVE:
        parts = quality ** alpha[0], (dpc * quality) ** alpha[1], (ssc * quality) ** alpha[2]
        return beta[0] * parts[0] + beta[1] * parts[1] + beta[2] * parts[2]
    if objective.form == MULTIPLICATIVE:
        return quality ** alpha[0] * dpc ** alpha[1] * ssc ** alpha[2]
    return quality


def rectified(objective: Objective, delta: float, has_target: bool) -> float:
    """The threshold that replaces delta: the 5% quantile of the objective at that quality.

    The paper draws DPC and p-values at random. A lattice fills the square evenly, and alike in every run.
    """
    steps = np.arange(LATTICE) + 0.5
    p_values = steps * GOLDEN_RATIO % 1 * 2 * objective.max_p_value  # Half of them are significant.
    sscs = np.where(p_values < objective.max_p_value, -1 / np.log10(p_values).clip(objective.min_log10_p), 1)
    return float(np.quantile(mof(objective, delta, steps / LATTICE if has_target else 1.0, sscs), 0.05))


@lean
def log10_p_value(
    values: Floats,
    deviations: Floats,
    sides: Sides,
    bonferroni: bool,
    enough: float,
) -> float:
    """Equation 1. Each context makes it smaller, so the work ends once it is under 10 ** `enough`."""
    observations, variables, contexts = sides
    total, covered = len(values), len(observations)
    correction = log_choose(len(deviations), len(variables)) if bonferroni else 0.0
    low_enough = (enough * LOG_10 - correction - log_choose(total, covered)) / covered
    log_pattern = math.log(values.shape[2] - len(contexts) + 1)
    for context in contexts:
        log_pattern += math.log(context_chance(values, deviations, observations, variables, context))
        if log_pattern < low_enough:
            break
    return min(0.0, log_binomial_tail(total, covered, log_pattern) + correction) / LOG_10


@lean
def context_chance(
    values: Floats, deviations: Floats, observations: Indices, variables: Indices, context: int
) -> float:
    """The mean, over variables, of the normal mass within one deviation of the observations' mean."""
    chances = counted = 0.0
    for variable in variables:
        total = squares = present = 0.0
        for observation in observations:
            value = values[observation, variable, context]
            if not math.isnan(value):
                total, squares, present = total + value, squares + value * value, present + 1
        if present:
            mean = total / present
            chances += normal_mass(
                mean, math.sqrt(max(0.0, squares / present - mean * mean)), deviations[variable]
            )
            counted += 1
    return max(chances / counted, LEAST_CHANCE) if counted else 1.0


@lean
def normal_mass(centre: float, reach: float, deviation: float) -> float:
    if deviation == 0:
        return 1.0
    unit = deviation * math.sqrt(2)
    return (math.erfc((abs(centre) - reach) / unit) - math.erfc((abs(centre) + reach) / unit)) / 2
