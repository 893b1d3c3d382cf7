"""How settled boxes are ranked, and the best of them chosen."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from sqlmine.udfs.triclusters.boxes import Box, Kept
from sqlmine.udfs.triclusters.objective import mof
from sqlmine.udfs.triclusters.quality import msr
from sqlmine.udfs.triclusters.search import TINY, Candidate, Found, Search, is_new, judge

# For each form of the objective. With default weights, a box that marks an outcome well (DPC 0.1) then
# ranks with one that marks none and is about a hundred times as large.
EMPHASIS = (3.0, 18.0, 6.0)


class Ranked(NamedTuple):
    merit: float
    candidate: Candidate


def ranked(search: Search, candidates: Iterable[Candidate]) -> list[Ranked]:
    return [Ranked(merit(search, candidate.box), candidate) for candidate in candidates]


def merit(search: Search, box: Box) -> float:
    """Higher is better.

    The objective alone is best for the smallest boxes. So the MSR counts here through the information
    that the box saves, which grows with its size, and the objective at a fixed MSR weighs the rest.
    """
    verdict, by_msr, delta = judge(search, box), search.options["quality"] == "msr", search.limits.delta
    residual = verdict.quality if by_msr else msr(search.data.values, box)
    if not residual <= delta:  # Its missing cells were filled in too kindly.
        return -math.inf
    freedom = box.volume - sum(box.shape) + 2
    saved = freedom / 2 * math.log(max(search.whole_msr, 2 * delta) / max(residual, delta / 100))
    cost = mof(search.objective, 1.0 if by_msr else verdict.quality, verdict.dpc, verdict.ssc)
    return math.log1p(saved) - EMPHASIS[search.objective.form] * math.log(max(cost, TINY))


def choose(search: Search, pool: list[Ranked]) -> Found:
    """The best candidates that are no near-duplicates of better ones."""
    kept, chosen = Kept(search.complete.shape), list[Candidate]()
    for merit, candidate in sorted(pool, key=lambda one: (-one.merit, len(one.candidate.guides))):
        if len(kept) == search.options["max_patterns"] or merit == -math.inf:
            break
        if is_new(search, kept, candidate.box):
            kept.add(candidate.box)
            chosen.append(candidate)
    return Found(chosen, len(pool))
