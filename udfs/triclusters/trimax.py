"""delta-Trimax: cut a box down until it is coherent, grow it again, and hide it from the next search."""

import math

import numpy as np

from sqlmine.udfs.arrays import Floats, Stop
from sqlmine.udfs.job import Job
from sqlmine.udfs.triclusters.boxes import Box, Kept, box_of, whole
from sqlmine.udfs.triclusters.objective import QUALITY
from sqlmine.udfs.triclusters.published import MeanBound
from sqlmine.udfs.triclusters.ranking import Ranked, choose, ranked
from sqlmine.udfs.triclusters.search import NOBODY, Candidate, Found, Search, everyone, is_new
from sqlmine.udfs.triclusters.settling import SliceBound
from sqlmine.udfs.triclusters.starts import some_delta, some_of_outcome, some_variables, some_window

TRIES_PER_PATTERN = 6
STARTS_PER_PATTERN = 15
LEAST_STARTS = 100
MOST_CELLS = 2e8  # Starts a pattern times the tensor's cells: large tensors get fewer starts.
STARTS_PER_TASK = 20
UNGUIDED_SHARE = 0.2


def trimax(job: Job, search: Search) -> Found:
    wanted = search.options["max_patterns"]
    if search.options["search"] == "published":
        boxes = job.run(peel, search, MeanBound(search, job.stop), TRIES_PER_PATTERN * wanted)
        return Found([Candidate(box, everyone(search), 0.0) for box in boxes], len(boxes))
    starts = max(LEAST_STARTS, wanted * STARTS_PER_PATTERN)
    starts = min(starts, math.ceil(wanted * MOST_CELLS / search.complete.size))
    tasks = range(1 + math.ceil(starts / STARTS_PER_TASK))
    return choose(search, [one for found in job.map(explore, search, tasks) for one in found])


def explore(search: Search, task: int, stop: Stop) -> list[Ranked]:
    """Task 0 peels the whole tensor, and the others settle random starts."""
    if stop[0]:
        return []
    bound, generator = SliceBound(search, stop), search.generator(1, task)
    if task == 0:
        boxes = peel(search, bound, search.options["max_patterns"])
        return ranked(search, (Candidate(box, NOBODY, search.limits.delta) for box in boxes))
    found = (from_random_start(search, bound, generator) for _ in range(STARTS_PER_TASK) if not stop[0])
    return ranked(search, filter(None, found))


def peel(search: Search, bound: MeanBound | SliceBound, tries: int) -> list[Box]:
    """Search the whole tensor again and again, each time with the earlier boxes masked by noise."""
    masked, generator, kept = search.complete.copy(), search.generator(1, 0), Kept(search.complete.shape)
    for _ in range(tries):
        core = bound.cut(masked, whole(masked)) or bound.last_box()
        if bound.stop[0]:
            break
        box = bound.grown(core)
        if isinstance(bound, MeanBound) and not (box and is_new(search, kept, box)):
            # It grew into an earlier box. The refined search has other starts, and keeps no ungrown core.
            box = bound.cut(search.complete, core)
        if box and is_new(search, kept, box):
            kept.add(box)
            if len(kept) == search.options["max_patterns"]:
                break
            mask(search, masked, box, generator)
        mask(search, masked, core, generator)
    return kept.boxes


def mask(search: Search, values: Floats, box: Box, generator: np.random.Generator) -> None:
    low, high = search.ranges[:, box.variables, np.newaxis]
    values[np.ix_(*box)] = low + (high - low) * generator.random(box.shape)


def from_random_start(search: Search, bound: SliceBound, generator: np.random.Generator) -> Candidate | None:
    """Settle a few variables over a window of contexts, from a sample of one outcome or from everyone."""
    observations, variables, _ = whole(search.complete)
    variables, contexts = some_variables(search, generator, variables), some_window(search, generator)
    delta, outcomes = some_delta(search, generator), len(search.data.outcome_counts)
    if search.objective.form == QUALITY or not outcomes or generator.random() < UNGUIDED_SHARE:
        seed, box = NOBODY, bound.grown(box_of(observations, variables, contexts), delta)
    else:
        seed = some_of_outcome(search, generator, int(generator.integers(outcomes)))
        box = bound.grown_around(box_of(seed, variables, contexts), delta)
    return Candidate(box, seed, delta) if box else None
