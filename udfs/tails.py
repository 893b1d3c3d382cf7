"""Tail probabilities in log space, where the smallest p-values stay apart. Logs are natural."""

import math

from sqlmine.udfs.jit import lean

LOG_10 = math.log(10)
NEGLIGIBLE = 1e-17


@lean
def log_choose(total: float, chosen: float) -> float:
    return math.lgamma(total + 1.0) - math.lgamma(chosen + 1.0) - math.lgamma(total - chosen + 1.0)


@lean
def log_add(left: float, right: float) -> float:
    """log(exp(left) + exp(right))."""
    high, low = max(left, right), min(left, right)
    return high if low == -math.inf else high + math.log1p(math.exp(low - high))


@lean
def log_binomial_upper(trials: int, least: int, log_success: float, log_failure: float) -> float:
    """The upper tail from its leading terms, which fall quickly when `least` is above the mean."""
    odds = math.exp(log_success - log_failure)
    term = total = 1.0
    for successes in range(least, trials):
        term *= (trials - successes) / (successes + 1.0) * odds
        total += term
        if term < total * NEGLIGIBLE:
            break
    first = log_choose(trials, least) + least * log_success + (trials - least) * log_failure
    return first + math.log(total)


@lean
def log_binomial_tail(trials: int, least: int, log_success: float) -> float:
    """log P(X >= least) for a binomial X. The chance of success is a log too, as it may underflow."""
    if least <= 0 or log_success >= 0.0:
        return 0.0
    if least > trials or log_success == -math.inf:
        return -math.inf
    log_failure = math.log(-math.expm1(log_success))
    if least > trials * math.exp(log_success):
        return min(0.0, log_binomial_upper(trials, least, log_success, log_failure))
    return math.log1p(-math.exp(log_binomial_upper(trials, trials - least + 1, log_failure, log_success)))


@lean
def log_hypergeometric_tail(total: int, marked: int, drawn: int, least: int) -> float:
    """log P(at least `least` of the `drawn` are marked), drawing without replacement from `total`."""
    if least <= max(0, marked + drawn - total):
        return 0.0
    if least > min(marked, drawn):
        return -math.inf
    log_term = (
        log_choose(marked, least) + log_choose(total - marked, drawn - least) - log_choose(total, drawn)
    )
    log_total = log_term
    for hits in range(least, min(marked, drawn)):
        log_term += math.log(
            (marked - hits) / (hits + 1.0) * (drawn - hits) / (total - marked - drawn + hits + 1.0)
        )
        log_total = log_add(log_total, log_term)
        if log_term < log_total + math.log(NEGLIGIBLE):
            break
    return min(0.0, log_total)
