"""One genetic run of TriGen."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Stop
from sqlmine.udfs.jit import kernel, lean, stopped
from sqlmine.udfs.triclusters.boxes import AXES, CONTEXT, VARIABLE, Box, Indices, box_of
from sqlmine.udfs.triclusters.fitting import fit
from sqlmine.udfs.triclusters.genetics import GROUPS, Genome, breed
from sqlmine.udfs.triclusters.objective import Data, Objective, verdict_of
from sqlmine.udfs.triclusters.quality import MEASURES
from sqlmine.udfs.triclusters.search import Search

OBJECTIVE_WEIGHT = 0.8
AXIS_WEIGHTS = (0.04, 0.03, 0.03)  # for size, and again for overlap


class Run(NamedTuple):
    number: int
    uses: Floats  # [axis, index]: the share of the earlier solutions that hold it


def evolve(search: Search, run: Run, stop: Stop) -> list[Box]:
    """The distinct individuals of the last generation, fittest first."""
    options, genome, generator = search.options, genome_of(search), search.generator(2, run.number)
    population = first_generation(search, run, genome, generator)
    fitnesses, stream = np.full(len(population), math.nan), generator.integers(2**64, size=1, dtype=np.uint64)
    survivors = max(GROUPS, int(options["selected_share"] * len(population)))
    for generation in range(options["generations"] + 1):
        if generation:
            breed(population, fitnesses, genome, survivors, options["mutation_chance"], stream)
        qualities = measure_newcomers(search, population, fitnesses, stop)
        evaluate(population, fitnesses, qualities, search.data, search.objective, genome, run.uses, stop)
        if stop[0]:
            break
    boxes = (as_box(population[one]) for one in fitnesses.argsort(kind="stable"))
    return list({box.key: box for box in boxes}.values())


def genome_of(search: Search) -> Genome:
    lengths, least = search.complete.shape, search.limits.least
    shares = [1.0 if axis == VARIABLE else search.options["individual_share"] for axis in AXES]
    most = tuple(max(least[axis], math.ceil(shares[axis] * lengths[axis])) for axis in AXES)
    return Genome(lengths, least, most, search.limits.contiguous)


def first_generation(search: Search, run: Run, genome: Genome, generator: np.random.Generator) -> Flags:
    """Random individuals, scattered or in blocks. In later runs most take the least used indices."""
    size = search.options["population"]
    random = round(search.options["random_share"] * size) if run.uses.any() else size
    population = np.zeros((size, *run.uses.shape), np.bool_)
    for one, axis in np.ndindex(size, 3):
        length, members = genome.lengths[axis], generator.integers(genome.least[axis], genome.most[axis] + 1)
        costs = run.uses[axis, :length] * (one >= random) + generator.random(length) / 1e6
        if (one < random and one % 2) or (genome.contiguous and axis == CONTEXT):
            running = np.append(0, costs.cumsum())
            first = (running[members:] - running[:-members]).argmin()
            population[one, axis, first : first + members] = True
        else:
            population[one, axis, costs.argsort()[:members]] = True
    return population


def as_box(individual: Flags) -> Box:
    return box_of(*map(np.flatnonzero, individual))


def measure_newcomers(search: Search, population: Flags, fitnesses: Floats, stop: Stop) -> Floats:
    """Each new individual's quality; NaN stands for the MSR, which `evaluate` computes itself."""
    qualities, measure = np.full(len(population), math.nan), search.options["quality"]
    for one in np.flatnonzero(np.isnan(fitnesses)) if measure != "msr" else ():
        if not stop[0]:
            qualities[one] = MEASURES[measure](search.data.values, as_box(population[one]))
    return qualities


@kernel
def evaluate(
    population: Flags,
    fitnesses: Floats,
    qualities: Floats,
    data: Data,
    objective: Objective,
    genome: Genome,
    uses: Floats,
    stop: Stop,
) -> None:
    """Fill in the fitnesses that are NaN. Lower is better."""
    members, sizes = np.empty(uses.shape, np.uint32), np.empty(3, np.int64)
    for one in range(len(population)):
        if not math.isnan(fitnesses[one]) or stopped(stop):
            continue
        fitness = 0.0
        for axis in range(3):
            sizes[axis], overlap = list_members(population[one, axis], uses[axis], members[axis])
            fitness += AXIS_WEIGHTS[axis] * (1 - sizes[axis] / genome.most[axis] + overlap)
        sides = members[0, : sizes[0]], members[1, : sizes[1]], members[2, : sizes[2]]
        quality = fit(data.values, sides)[0] if math.isnan(qualities[one]) else qualities[one]
        fitness += (
            OBJECTIVE_WEIGHT * verdict_of(data, objective, sides, quality, objective.min_log10_p).objective
        )
        fitnesses[one] = math.inf if math.isnan(fitness) else fitness


@lean
def list_members(genes: Flags, uses: Floats, members: Indices) -> tuple[int, float]:
    """The number of members, and how much they overlap the earlier solutions."""
    count, shared = 0, 0.0
    for index in range(len(genes)):
        members[count] = index
        count, shared = count + genes[index], shared + uses[index] * genes[index]
    return count, shared / count
