"""Local improvement: move a box until each of its slices, and no other, scores at most delta.

Bounding the mean alone, as delta-Trimax does, lets a very coherent core carry slices of pure noise.
"""

import math

from sqlmine.udfs.arrays import Floats, Stop
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Box
from sqlmine.udfs.triclusters.scores import rescore
from sqlmine.udfs.triclusters.search import Search
from sqlmine.udfs.triclusters.steps import Limits, add_to, delete_from, worst_slice
from sqlmine.udfs.triclusters.sums import SCORE, Sums, get_box, new_sums, recount, set_box

ROUNDS = 6
# Variables join first, so that a box is as specific as it can be before it takes in more observations.
GROWTH_ORDER = (VARIABLE, OBSERVATION, CONTEXT)
KEPT_SHARE = 0.8
# A step deletes the slices past this point between the mean score and the worst: about a tenth of an axis.
BOLDNESS = 0.5


class SliceBound:
    """Moves one box after another. Methods give None if the box reaches its least size unbounded."""

    def __init__(self, search: Search, stop: Stop) -> None:
        self.stop = stop
        self._values, self._limits, self._sums = (
            search.complete,
            search.limits,
            new_sums(search.complete.shape),
        )

    def cut(self, values: Floats, box: Box) -> Box | None:
        return self._settled(values, box, self._limits, 0)

    def grown(self, box: Box, delta: float | None = None) -> Box | None:
        return self._settled(
            self._values, box, self._limits._replace(delta=delta or self._limits.delta), ROUNDS
        )

    def grown_around(self, box: Box, delta: float) -> Box | None:
        """First fit the variables and contexts to most of the box's observations."""
        least_observations, least_variables, least_contexts = self._limits.least
        if len(box.observations) < least_observations:
            return None
        kept = max(least_observations, math.ceil(KEPT_SHARE * len(box.observations)))
        least = kept, least_variables, least_contexts
        fitted = self._settled(self._values, box, self._limits._replace(delta=delta, least=least), 0)
        return fitted and self.grown(fitted, delta)

    def last_box(self) -> Box:
        return get_box(self._sums)

    def _settled(self, values: Floats, box: Box, limits: Limits, rounds: int) -> Box | None:
        set_box(self._sums, box)
        return self.last_box() if settle(values, self._sums, limits, rounds, self.stop) else None


@kernel
def settle(values: Floats, sums: Sums, limits: Limits, rounds: int, stop: Stop) -> bool:
    """Shrink the box, then grow and shrink it up to `rounds` times. False if it cannot meet the bound."""
    recount(values, sums)
    for turn in range(rounds + 1):
        shrink(values, sums, limits, stop)
        if stopped(stop) or turn == rounds or not grow(values, sums, limits):
            break
    return is_bounded(sums, limits)


@lean
def shrink(values: Floats, sums: Sums, limits: Limits, stop: Stop) -> None:
    while True:
        msr = rescore(sums)
        axis, worst = worst_slice(sums, limits)
        if axis < 0 or stopped(stop) or is_bounded(sums, limits):
            return
        cut = max(limits.delta, msr + BOLDNESS * (worst - msr))
        delete_from(values, sums, limits, axis, min(cut, worst))


@lean
def grow(values: Floats, sums: Sums, limits: Limits) -> bool:
    grew = False
    for axis in GROWTH_ORDER:
        if add_to(values, sums, limits, axis, limits.delta):
            grew = True
            rescore(sums)
    return grew


@lean
def is_bounded(sums: Sums, limits: Limits) -> bool:
    for axis in range(3):
        for index in sums.members[axis, : sums.sizes[axis]]:
            if sums.slices[SCORE, axis, index] > limits.delta:
                return False
    return True
