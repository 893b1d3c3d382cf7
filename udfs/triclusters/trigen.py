"""TriGen: a genetic run for each tricluster, steered away from the solutions of earlier runs."""

from collections.abc import Iterator

import numpy as np

from sqlmine.udfs.arrays import Stop
from sqlmine.udfs.job import Job
from sqlmine.udfs.triclusters.boxes import Box, Kept, box_of, whole
from sqlmine.udfs.triclusters.evolution import Run, evolve
from sqlmine.udfs.triclusters.objective import NO_OUTCOME
from sqlmine.udfs.triclusters.ranking import Ranked, choose, ranked
from sqlmine.udfs.triclusters.search import Candidate, Found, Search, everyone, is_new
from sqlmine.udfs.triclusters.settling import SliceBound
from sqlmine.udfs.triclusters.starts import some_delta, some_of_outcome, some_variables

RUNS_PER_PATTERN = 2  # at most
LEAST_WAVE = 6  # runs
OUTCOME_TRIES = 3  # an individual
TIGHTENINGS = np.array([1, 6, 36])  # of the bound, until one outcome is
PURE_ENOUGH = 0.7  # of the observations
QUICK_CELLS = 5_000_000  # In a tensor up to this size, improving one individual takes a moment.
IMPROVED = 3  # individuals a run


def trigen(job: Job, search: Search) -> Found:
    if search.options["search"] == "published":
        boxes = job.run(one_run_after_another, search, job.stop)
        return Found([Candidate(box, everyone(search), 0.0) for box in boxes], len(boxes))
    return in_waves(job, search)


def one_run_after_another(search: Search, stop: Stop) -> list[Box]:
    """Each run gives its best individual that is not a solution already."""
    kept, wanted = Kept(search.complete.shape), search.options["max_patterns"]
    for number in range(RUNS_PER_PATTERN * wanted):
        if stop[0] or len(kept) == wanted:
            break
        population = evolve(search, Run(number, kept.uses()), stop)
        if best := next((box for box in population if is_new(search, kept, box)), None):
            kept.add(best)
    return kept.boxes


def in_waves(job: Job, search: Search) -> Found:
    """The runs of a wave are independent, and avoid the best boxes of the waves before."""
    wanted = search.options["max_patterns"]
    wave = max(LEAST_WAVE, wanted // 4)
    pool, found = list[Ranked](), Found([], 0)
    for first in range(0, RUNS_PER_PATTERN * wanted, wave):
        if job.should_stop() or (first >= wanted and len(found.candidates) == wanted):
            break
        earlier = Kept(search.complete.shape, (candidate.box for candidate in found.candidates))
        runs = [Run(number, earlier.uses()) for number in range(first, first + wave)]
        pool += [one for improved in job.map(improved_run, search, runs) for one in improved]
        found = choose(search, pool)
    return found


def improved_run(search: Search, run: Run, stop: Stop) -> list[Ranked]:
    if stop[0]:
        return []
    fittest, generator = evolve(search, run, stop)[:IMPROVED], search.generator(3, run.number)
    if stop[0] and search.complete.size <= QUICK_CELLS:  # A run that is cut short still gives its best.
        fittest, stop = fittest[:1], np.zeros_like(stop)
    bound = SliceBound(search, stop)
    found = (one for box in fittest for one in improvements(search, bound, generator, box))
    return ranked(search, (Candidate(box, everyone(search), delta) for box, delta in found if box))


def improvements(
    search: Search, bound: SliceBound, generator: np.random.Generator, box: Box
) -> Iterator[tuple[Box | None, float]]:
    """Settle an individual as it is, with every observation, and around some of its outcomes."""
    for start in (box, box._replace(observations=whole(search.complete).observations)):
        delta = some_delta(search, generator)
        yield bound.grown(start, delta), delta
    outcomes = np.setdiff1d(search.data.outcomes[box.observations], NO_OUTCOME)
    for outcome in generator.permutation(outcomes)[: OUTCOME_TRIES if len(everyone(search)) else 0]:
        delta, variables = some_delta(search, generator), some_variables(search, generator, box.variables)
        start = box_of(some_of_outcome(search, generator, outcome), variables, box.contexts)
        for tighter in delta / TIGHTENINGS:
            yield (settled := bound.grown_around(start, tighter)), tighter
            if not settled or np.mean(search.data.outcomes[settled.observations] == outcome) >= PURE_ENOUGH:
                break
