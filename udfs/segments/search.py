"""The search for the shortest segmentation: propose cuts at every scale, choose among them, and polish."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop
from sqlmine.udfs.job import Job
from sqlmine.udfs.segments.costs import Series, bits_between
from sqlmine.udfs.segments.cutting import choose_cuts, propose_cuts

NARROWEST = 16  # The steps in an interval of the finest scale.
SCALES_A_ROUND = 5  # Coarse scales go first, so that a search that is stopped has the large segments.
REACH = 32
POLISHING_ROUNDS = 10
NUDGES = np.array([-2, -1, 1, 2])
STEPS_A_TASK = 1 << 15
TOLERANCE = 1e-6  # In bits.


class Segmentation(NamedTuple):
    cuts: Int64s
    bits: Floats  # By segment.
    total_bits: float


def segmentation(series: Series, cuts: Int64s) -> Segmentation:
    bits = bits_between(series, cuts)
    return Segmentation(cuts, bits, series.header_bits + bits.sum())


def one_segment(series: Series) -> Segmentation:
    return segmentation(series, np.array([0, series.steps]))


def search_greedily(job: Job, series: Series) -> Segmentation:
    best, proposed = one_segment(series), np.zeros(0, np.int64)
    scales = intervals_by_scale(series.steps)
    for first in range(0, len(scales), SCALES_A_ROUND):
        intervals = np.concatenate(scales[first : first + SCALES_A_ROUND])
        proposed = np.union1d(proposed, propose(job, series, intervals, slack=0.0))
        best = improve(job, series, best, proposed, REACH)
    for _ in range(POLISHING_ROUNDS):
        best, previous = polish(job, series, best), best
        if best is previous:
            break
    return best


def search_exactly(job: Job, series: Series) -> Segmentation:
    """The greedy result is there to fall back on, should the search be stopped."""
    return improve(job, series, search_greedily(job, series), np.arange(series.steps), series.steps)


def intervals_by_scale(steps: int) -> list[Int64s]:
    """For widths that halve from the whole timeline down, rows of (start, end) that overlap by half."""
    scales, width = [np.array([[0, steps]])], steps // 2
    while width >= NARROWEST:
        starts = np.arange(0, steps - width // 2, width // 2)
        scales.append(np.column_stack([starts, np.minimum(starts + width, steps)]))
        width //= 2
    return scales


def polish(job: Job, series: Series, best: Segmentation) -> Segmentation:
    """Offer cuts that split a segment, that take the place of one or two cuts, or that nudge one."""
    cuts = best.cuts
    intervals = np.concatenate([np.column_stack([cuts[:-joined], cuts[joined:]]) for joined in (1, 2, 3)])
    nudged = np.clip(cuts[:, None] + NUDGES, 0, series.steps)
    return improve(job, series, best, np.union1d(nudged, propose(job, series, intervals, math.inf)), REACH)


def propose(job: Job, series: Series, intervals: Int64s, slack: float) -> Int64s:
    parts = np.array_split(intervals, min(series.steps // STEPS_A_TASK + 1, len(intervals)))
    return np.concatenate(job.map(propose_in, series, [(part, slack) for part in parts])).ravel()


def propose_in(series: Series, task: tuple[Int64s, float], stop: Stop) -> Int64s:
    return propose_cuts(series.private(), series.private(), *task, stop)


def improve(job: Job, series: Series, best: Segmentation, offered: Int64s, reach: int) -> Segmentation:
    """The best subset of the present cuts and the offered ones if that is shorter, else `best` itself."""
    candidates = np.union1d(best.cuts, offered)
    cuts = job.run(choose_cuts, series, candidates, reach, job.stop)
    while reach < len(candidates) > len(cuts):  # A cut may be there only because the reach ran out.
        candidates, cuts = cuts, job.run(choose_cuts, series, cuts, reach, job.stop)
    found = segmentation(series, cuts)
    return found if found.total_bits < best.total_bits - TOLERANCE else best
