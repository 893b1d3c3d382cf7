"""What both algorithms search with: the prepared data, one way to judge a box, and one way to choose."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s
from sqlmine.udfs.triclusters.boxes import Box, Indices, Kept, whole
from sqlmine.udfs.triclusters.fitting import msr
from sqlmine.udfs.triclusters.objective import (
    FORMS,
    NO_OUTCOME,
    QUALITY,
    Data,
    Objective,
    Verdict,
    rectified,
    verdict_of,
)
from sqlmine.udfs.triclusters.quality import MEASURES
from sqlmine.udfs.triclusters.steps import Limits

DELTA_SHARE = 0.4  # of the whole tensor's MSR
TINY = 1e-12
SHORT_GAP = 3
LEAST_PRESENT = 0.25
NOBODY: Indices = np.zeros(0, np.uint32)


class Search(NamedTuple):
    data: Data
    complete: Floats  # data.values with the missing cells filled in
    centres: Floats  # [variable]: the mean that was taken out
    ranges: Floats  # [least or greatest, variable]
    whole_msr: float
    limits: Limits
    objective: Objective
    threshold: float  # delta, rectified for the objective
    options: Mapping[str, Any]

    def generator(self, *task: int) -> np.random.Generator:
        return np.random.default_rng([self.options["seed"], *task])


class Candidate(NamedTuple):
    box: Box
    guides: Indices  # The observations whose outcomes steered the search to this box.
    bound: float  # An observation that scores no more than this matches it.


class Found(NamedTuple):
    candidates: list[Candidate]
    considered: int  # how many they were chosen from


def prepare(values: Floats, outcomes: Int32s, options: Mapping[str, Any]) -> Search:
    """Centres each variable of `values` in place, which changes no measure and keeps sums precise."""
    centres, deviations, ranges = centre(values)
    data = Data(values, deviations, outcomes, np.bincount(outcomes[outcomes != NO_OUTCOME]))
    whole_msr = msr(values, whole(values))
    limits = Limits(
        float(options["delta"] or max(DELTA_SHARE * whole_msr, TINY * deviations.max() ** 2)),
        (options["min_observations"], options["min_variables"], options["min_contexts"]),
        options["contiguous"],
    )
    objective = objective_of(options)
    threshold = rectified(objective, limits.delta, len(data.outcome_counts) > 0)
    portable = {name: value for name, value in options.items() if name != "source"}
    search = Search(data, values, centres, ranges, whole_msr, limits, objective, threshold, portable)
    return search._replace(complete=filled(search))


def centre(values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each variable's mean, which is taken out of `values`, its standard deviation and its new range."""
    summary = np.zeros((4, values.shape[1]))
    for variable, cells in enumerate(values.swapaxes(0, 1)):
        present = cells[~np.isnan(cells)]
        mean = present.mean()
        cells -= mean
        summary[:, variable] = mean, present.std(), present.min() - mean, present.max() - mean
    return summary[0], summary[1], summary[2:]


def objective_of(options: Mapping[str, Any]) -> Objective:
    return Objective(
        FORMS.index(options["objective"]),
        tuple(map(float, options["weights"])),  # type: ignore[arg-type]
        tuple(map(float, options["exponents"])),  # type: ignore[arg-type]
        float(options["lift_weight"]),
        float(options["desired_lift"]),
        float(options["max_p_value"]),
        options["bonferroni"],
        float(options["min_log10_p"]),
    )


def filled(search: Search) -> Floats:
    """A short gap repeats the value before it. A longer one gets wild noise, which keeps boxes out of it."""
    values = search.data.values
    if not np.isnan(values).any():
        return values
    values = values.copy()
    for _ in range(SHORT_GAP):
        np.copyto(values[..., 1:], values[..., :-1].copy(), where=np.isnan(values[..., 1:]))
    gaps, reach = np.isnan(values), 2 * max(np.ptp(search.ranges), math.sqrt(search.limits.delta))
    values[gaps] = search.generator(0).uniform(-reach, reach, gaps.sum())
    return values


def judge(search: Search, box: Box, exact: bool = False) -> Verdict:
    """The box's figures, on the unmasked data. Unless `exact`, the p-value is only as fine as SSC needs."""
    quality = MEASURES[search.options["quality"]](search.data.values, box)
    enough = -math.inf if exact else search.objective.min_log10_p
    return verdict_of(search.data, search.objective, box[:], quality, enough)


def everyone(search: Search) -> Indices:
    """The guides of a search that reads every outcome, unless its objective reads none."""
    return NOBODY if search.objective.form == QUALITY else whole(search.complete).observations


def is_new(search: Search, kept: Kept, box: Box) -> bool:
    """Whether a box may join the results: it is no near-duplicate, and no slice of it is mostly missing."""
    overlap = kept.overlap(box)
    if overlap == 1 or overlap > search.options["max_overlap"]:
        return False
    if search.complete is search.data.values:
        return True
    present = ~np.isnan(box.cells(search.data.values))
    return all(present.mean(others).min() >= LEAST_PRESENT for others in ((1, 2), (0, 2), (0, 1)))
