"""TriGen: a genetic run for each tricluster, steered away from the solutions of earlier runs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Stop
from sqlmine.udfs.job import Job
from sqlmine.udfs.triclusters.boxes import AXES, VARIABLE, Box, Kept, box_of, whole
from sqlmine.udfs.triclusters.genetics import Breeder
from sqlmine.udfs.triclusters.objective import NO_OUTCOME
from sqlmine.udfs.triclusters.ranking import Ranked, choose, ranked
from sqlmine.udfs.triclusters.search import Candidate, Found, Search, everyone, is_new, judge
from sqlmine.udfs.triclusters.settling import SliceBound
from sqlmine.udfs.triclusters.starts import some_delta, some_of_outcome, some_variables

OBJECTIVE_WEIGHT = 0.8
AXIS_WEIGHTS = (0.04, 0.03, 0.03)  # for size, and again for overlap
RUNS_PER_PATTERN = 2  # at most
LEAST_WAVE = 6  # runs
OUTCOME_TRIES = 3  # an individual
TIGHTENINGS = np.array([1, 6, 36])
PURE_ENOUGH = 0.7
QUICK_CELLS = 5_000_000
IMPROVED = 3  # individuals a run


class Run(NamedTuple):
    number: int
    uses: list[Floats]  # [axis][index]: how many of the earlier solutions hold it
    solutions: int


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
        population = evolve(search, Run(number, kept.uses(), len(kept)), stop)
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
        runs = [Run(number, earlier.uses(), len(earlier)) for number in range(first, first + wave)]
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


def evolve(search: Search, run: Run, stop: Stop) -> list[Box]:
    """The distinct individuals of the last generation, fittest first."""
    options, breeder = search.options, breeder_for(search, run)
    population = first_generation(search, run, breeder)
    fitnesses = [fitness(search, run, breeder, box) for box in population if not stop[0]]
    for _ in range(options["generations"]):
        if stop[0]:
            break
        survivors = breeder.survivors(fitnesses, round(options["selected_share"] * len(population)))
        parents = [population[one] for one in survivors]
        children = offspring(breeder, parents, len(population) - len(parents), options["mutation_chance"])
        population = parents + children
        fitnesses = [fitnesses[one] for one in survivors]
        fitnesses += [fitness(search, run, breeder, box) for box in children if not stop[0]]
    return list(
        {population[one].key: population[one] for one in np.argsort(fitnesses, kind="stable")}.values()
    )


def breeder_for(search: Search, run: Run) -> Breeder:
    lengths, least = search.complete.shape, search.limits.least
    shares = [1.0 if axis == VARIABLE else search.options["individual_share"] for axis in AXES]
    most = tuple(max(least[axis], math.ceil(shares[axis] * lengths[axis])) for axis in AXES)
    return Breeder(search.generator(2, run.number), lengths, least, most, search.limits.contiguous)


def first_generation(search: Search, run: Run, breeder: Breeder) -> list[Box]:
    size = search.options["population"]
    random = round(search.options["random_share"] * size) if run.solutions else size
    return [
        breeder.random(blocks=one % 2 == 1) if one < random else breeder.least_used(run.uses)
        for one in range(size)
    ]


def offspring(breeder: Breeder, parents: list[Box], wanted: int, mutation_chance: float) -> list[Box]:
    children: list[Box] = []
    while len(children) < wanted:
        mother, father = breeder.generator.permutation(len(parents))[:2]
        children += breeder.crossed(parents[mother], parents[father])
    return [
        breeder.mutated(box) if breeder.generator.random() < mutation_chance else box
        for box in children[:wanted]
    ]


def fitness(search: Search, run: Run, breeder: Breeder, box: Box) -> float:
    """Lower is better: the objective, the room left to grow, and the members of earlier solutions."""
    total = OBJECTIVE_WEIGHT * judge(search, box).objective
    for axis, side in enumerate(box):
        overlap = run.uses[axis][side].sum() / (len(side) * run.solutions) if run.solutions else 0.0
        total += AXIS_WEIGHTS[axis] * (1 - len(side) / breeder.most[axis] + overlap)
    return math.inf if math.isnan(total) else total
