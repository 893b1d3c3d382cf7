"""delta-Trimax as published: delete until the objective meets its threshold, then add what fits the MSR."""

from typing import NamedTuple

from sqlmine.udfs.arrays import Floats, Stop
from sqlmine.udfs.jit import helper, kernel, stopped
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Box
from sqlmine.udfs.triclusters.objective import (
    QUALITY,
    Data,
    Objective,
    best_lifts,
    dpc,
    log10_p_value,
    mof,
    ssc,
)
from sqlmine.udfs.triclusters.scores import rescore
from sqlmine.udfs.triclusters.search import Search
from sqlmine.udfs.triclusters.steps import Limits, add_to, delete_from, worst_slice
from sqlmine.udfs.triclusters.sums import Sums, get_box, new_sums, recount, set_box

LONG_AXIS = 50  # Multiple deletion leaves shorter axes alone.


class Goal(NamedTuple):
    objective: Objective
    threshold: float
    deletion_ratio: float  # lambda


class MeanBound:
    """Moves one box after another. Methods give None if the box reaches its least size short of the goal."""

    def __init__(self, search: Search, stop: Stop) -> None:
        self.stop = stop
        self._search, self._sums = search, new_sums(search.complete.shape)
        self._goal = Goal(search.objective, search.threshold, float(search.options["deletion_ratio"]))

    def cut(self, values: Floats, box: Box) -> Box | None:
        set_box(self._sums, box)
        met = delete(values, self._search.data, self._sums, self._search.limits, self._goal, self.stop)
        return self.last_box() if met else None

    def grown(self, box: Box) -> Box | None:
        """Unmasking and addition can break the threshold, so deletion has the last word."""
        set_box(self._sums, box)
        add(self._search.complete, self._sums, self._search.limits, self.stop)
        return self.cut(self._search.complete, self.last_box())

    def last_box(self) -> Box:
        return get_box(self._sums)


@kernel
def delete(values: Floats, data: Data, sums: Sums, limits: Limits, goal: Goal, stop: Stop) -> bool:
    """Multiple deletion while it finds anything, then single deletion. False if the goal is out of reach."""
    recount(values, sums)
    msr, multiple = rescore(sums), True
    while not is_met(data, sums, goal, msr):
        if multiple:
            multiple = False
            for axis in range(3):
                cut = goal.deletion_ratio * msr
                if sums.sizes[axis] > LONG_AXIS and delete_from(values, sums, limits, axis, cut):
                    msr, multiple = rescore(sums), True
        else:
            axis, worst = worst_slice(sums, limits)
            if axis < 0:
                return False
            delete_from(values, sums, limits, axis, worst)
            msr = rescore(sums)
        if stopped(stop):
            return False
    return True


@kernel
def add(values: Floats, sums: Sums, limits: Limits, stop: Stop) -> None:
    """Add the slices that score no more than the MSR, until there are none."""
    recount(values, sums)
    msr, grew = rescore(sums), True
    while grew and not stopped(stop):
        grew = False
        for axis in range(3):
            if add_to(values, sums, limits, axis, msr):
                msr, grew = rescore(sums), True


@helper
def is_met(data: Data, sums: Sums, goal: Goal, msr: float) -> bool:
    objective, members, sizes = goal.objective, sums.members, sums.sizes
    if objective.form == QUALITY:
        return msr <= goal.threshold
    observations = members[OBSERVATION, : sizes[OBSERVATION]]
    power = dpc(objective, best_lifts(data.outcomes, data.outcome_counts, observations))
    if mof(objective, msr, power, -1 / objective.min_log10_p) > goal.threshold:
        return False  # No p-value could make up for this, so none is computed.
    sides = observations, members[VARIABLE, : sizes[VARIABLE]], members[CONTEXT, : sizes[CONTEXT]]
    log10_p = log10_p_value(data.values, data.deviations, sides, objective.bonferroni, objective.min_log10_p)
    return bool(mof(objective, msr, power, ssc(objective, log10_p)) <= goal.threshold)
