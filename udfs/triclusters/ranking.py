"""How settled boxes are ranked, and the best of them chosen."""

import math
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

from sqlmine.udfs.triclusters.boxes import Kept
from sqlmine.udfs.triclusters.fitting import msr
from sqlmine.udfs.triclusters.objective import mof
from sqlmine.udfs.triclusters.search import TINY, Candidate, Found, Search, is_new, judge

# For each form of the objective. With default weights, a box that marks an outcome well (DPC 0.1) then
# ranks with one that marks none and is about a hundred times as large.
EMPHASIS = (3.0, 18.0, 6.0)
FRAGMENT = 0.95  # A box with this share of its cells in a better one must be twice as coherent as that.


class Ranked(NamedTuple):
    merit: float
    msr: float
    candidate: Candidate


def ranked(search: Search, candidates: Iterable[Candidate]) -> list[Ranked]:
    return [rank(search, candidate) for candidate in candidates]


def rank(search: Search, candidate: Candidate) -> Ranked:
    """Higher merit is better.

    The objective alone is best for the smallest boxes. So the MSR counts here through the information
    that the box saves, which grows with its size, and the objective at a fixed MSR weighs the rest.
    """
    box, by_msr, delta = candidate.box, search.options["quality"] == "msr", search.limits.delta
    verdict = judge(search, box)
    residual = verdict.quality if by_msr else msr(search.data.values, box)
    if not residual <= delta:  # Its missing cells were filled in too kindly.
        return Ranked(-math.inf, residual, candidate)
    residual, freedom = max(residual, delta / 100), box.volume - sum(box.shape) + 2
    saved = freedom / 2 * math.log(max(search.whole_msr, 2 * delta) / residual)
    cost = mof(search.objective, 1.0 if by_msr else verdict.quality, verdict.dpc, verdict.ssc)
    merit = math.log1p(saved) - EMPHASIS[search.objective.form] * math.log(max(cost, TINY))
    return Ranked(merit, residual, candidate)


def choose(search: Search, pool: list[Ranked]) -> Found:
    """The best candidates that are neither near-duplicates nor fragments of better ones."""
    kept, chosen = Kept(search.complete.shape), list[Ranked]()
    for one in sorted(pool, key=lambda one: (-one.merit, len(one.candidate.guides))):
        if len(kept) == search.options["max_patterns"] or one.merit == -math.inf:
            break
        box = one.candidate.box
        holders = compress(chosen, kept.shared(box) >= FRAGMENT * box.volume)
        if all(2 * one.msr < holder.msr for holder in holders) and is_new(search, kept, box):
            kept.add(box)
            chosen.append(one)
    return Found([one.candidate for one in chosen], len(pool))
