"""What is reported of each tricluster, all from the unmasked values."""

import math
from typing import Any

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.jit import kernel, vectorised
from sqlmine.udfs.tails import LOG_10, log_hypergeometric_tail
from sqlmine.udfs.triclusters.boxes import Box
from sqlmine.udfs.triclusters.fitting import mean_along, msr, residuals
from sqlmine.udfs.triclusters.objective import NO_OUTCOME
from sqlmine.udfs.triclusters.search import Candidate, Search, judge

MOST_SERIES = 100  # Correlations are taken among this many series, evenly spread, in a box that has more.
ROUNDING = 1e-6  # of delta, so that a member matches its own tricluster in SQL too


def figures(search: Search, candidate: Candidate, considered: int) -> dict[str, Any]:
    box, values = candidate.box, search.data.values
    verdict, cells = judge(search, box, exact=True), box.cells(values)
    outcome, lift, standard_lift = verdict.lifts
    has_outcome = outcome != NO_OUTCOME
    series = cells.reshape(-1, cells.shape[2])
    series = series[np.linspace(0, len(series) - 1, min(len(series), MOST_SERIES)).astype(int)]
    return {
        **verdict._asdict(),
        "msr": msr(values, box),
        "class_index": outcome,
        "lift": lift if has_outcome else math.nan,
        "standard_lift": standard_lift if has_outcome else math.nan,
        "outcome_log10_p": outcome_test(search, candidate, outcome, considered) if has_outcome else math.nan,
        "pearson": mean_correlation(series),
        "spearman": mean_correlation(ranks(series)),
        "match_limit": max(candidate.bound, worst_score(values, box)) + ROUNDING * search.limits.delta,
    }


def outcome_test(search: Search, candidate: Candidate, outcome: int, considered: int) -> float:
    """The log10 chance that any candidate gathers an outcome so well if outcomes are unrelated to values.

    The search did not read the outcomes of observations other than its guides, so among those the
    hypergeometric tail is exact. Bonferroni's factor counts the candidates and the outcomes. If the guides
    named one outcome in advance, it gets half of a candidate's share.
    """
    marked, guides = search.data.outcomes == outcome, candidate.guides
    unread = np.ones(len(marked), np.bool_)
    unread[guides] = False
    members = candidate.box.observations[unread[candidate.box.observations]]
    tail = log10_tail(int(unread.sum()), int(marked[unread].sum()), len(members), int(marked[members].sum()))
    outcomes = len(search.data.outcome_counts)
    if len(guides):
        outcomes = 2 if marked[guides].all() else 2 * outcomes
    return min(0.0, tail + math.log10(considered * outcomes))


def log10_tail(total: int, marked: int, drawn: int, hits: int) -> float:
    return log_hypergeometric_tail(total, marked, drawn, hits) / LOG_10


def worst_score(values: Floats, box: Box) -> float:
    return float(mean_along(residuals(values, box) ** 2, (1, 2)).max())


def spread(cells: Floats, axis: int) -> Floats:
    """The standard deviations of the cells that are present."""
    return np.sqrt(mean_along((cells - mean_along(cells, axis)) ** 2, axis))


def mean_correlation(series: Floats) -> float:
    """The mean absolute correlation over all pairs of series that vary. A missing cell adds nothing."""
    varying = series[np.fmax.reduce(series, 1) > np.fmin.reduce(series, 1)]
    centred = np.nan_to_num(varying - mean_along(varying, 1))
    return mean_absolute_product(centred / np.sqrt((centred**2).sum(1, keepdims=True)))


@kernel
def mean_absolute_product(rows: Floats) -> float:
    """Over all pairs of rows. BLAS would start threads of its own, which cost more than this work."""
    total = 0.0
    for one in range(len(rows)):
        for other in range(one):
            total += abs(dot(rows[one], rows[other]))
    return total / (len(rows) * (len(rows) - 1) / 2)


@vectorised
def dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for place in range(len(one)):
        total += one[place] * other[place]
    return total


def ranks(series: Floats) -> Floats:
    return tied_ranks(series, series.argsort(1))


@kernel
def tied_ranks(series: Floats, order: Int64s) -> Floats:
    """Ranks within each row, given its sorted order. Ties share their mean rank, and NaN stays."""
    result = np.empty(series.shape)
    for row in range(len(series)):
        values, places, first = series[row], order[row], 0
        for end in range(1, len(places) + 1):
            if end == len(places) or values[places[end]] != values[places[first]]:
                for place in places[first:end]:
                    result[row, place] = math.nan if math.isnan(values[place]) else (first + end) / 2
                first = end
    return result
