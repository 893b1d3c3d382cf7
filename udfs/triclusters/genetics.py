"""TriGen's selection, crossover and mutation, as published.

An individual is a box as flags, [axis, index], and the members of one axis are a list of genes.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Words
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.randomness import below, shuffle_front, uniform
from sqlmine.udfs.triclusters.boxes import CONTEXT

GROUPS = 3
ADD, REMOVE, REPLACE = range(3)


class Genome(NamedTuple):
    lengths: tuple[int, ...]  # [axis] of the tensor
    least: tuple[int, ...]  # [axis] members
    most: tuple[int, ...]
    contiguous: bool


@kernel
def breed(
    population: Flags,
    fitnesses: Floats,
    genome: Genome,
    survivors: int,
    mutation_chance: float,
    stream: Words,
) -> None:
    """Replace all but the survivors by their children, whose fitness becomes NaN."""
    order = np.empty(len(population), np.int32)
    select(fitnesses, order, np.empty(len(population), np.int32), survivors, stream)
    parents, places = order[:survivors], order[survivors:]
    for first in range(0, len(places), 2):
        shuffle_front(stream, parents, 2)
        fractions = uniform(stream), uniform(stream), uniform(stream)
        for twin in range(min(2, len(places) - first)):
            child = population[places[first + twin]]
            for axis in range(3):
                head, tail = population[parents[twin], axis], population[parents[1 - twin], axis]
                cross(head, tail, fractions[axis], child[axis])
            if uniform(stream) < mutation_chance:
                mutate(child, genome, stream)
            repair(child, genome, stream)
            fitnesses[places[first + twin]] = math.nan


@lean
def select(fitnesses: Floats, order: Int32s, groups: Int32s, survivors: int, stream: Words) -> None:
    """List the survivors first. Each of three random groups gives its best, then random groups their next."""
    for one in range(len(order)):
        order[one], groups[one] = one, one % GROUPS
    shuffle_front(stream, groups, len(groups))
    for chosen in range(survivors):
        best = best_of_group(fitnesses, order[chosen:], groups, chosen) if chosen < GROUPS else -1
        while best < 0:
            best = best_of_group(fitnesses, order[chosen:], groups, below(stream, GROUPS))
        order[chosen], order[chosen + best] = order[chosen + best], order[chosen]


@lean
def best_of_group(fitnesses: Floats, left: Int32s, groups: Int32s, group: int) -> int:
    """Its place among those left, or -1."""
    best = -1
    for place in range(len(left)):
        if groups[left[place]] == group and (best < 0 or fitnesses[left[place]] < fitnesses[left[best]]):
            best = place
    return best


@lean
def cross(head: Flags, tail: Flags, fraction: float, child: Flags) -> None:
    """Cut both lists at one fraction, and join the front of one to the back of the other."""
    taken, skipped = int(fraction * extent(head)[0]), int(fraction * extent(tail)[0])
    for index in range(len(child)):
        child[index] = (head[index] & (taken > 0)) | (tail[index] & (skipped <= 0))
        taken, skipped = taken - head[index], skipped - tail[index]


@lean
def mutate(child: Flags, genome: Genome, stream: Words) -> None:
    """One of nine moves: on one axis add an index, remove one, or do both."""
    axis, move = below(stream, 3), below(stream, 3)
    genes, is_interval = child[axis, : genome.lengths[axis]], genome.contiguous and axis == CONTEXT
    if move != ADD:
        resize(genes, max(extent(genes)[0] - 1, 1), is_interval, stream)
    if move != REMOVE:
        resize(genes, min(extent(genes)[0] + 1, len(genes)), is_interval, stream)


@lean
def repair(child: Flags, genome: Genome, stream: Words) -> None:
    for axis in range(3):
        genes = child[axis, : genome.lengths[axis]]
        size = min(max(extent(genes)[0], genome.least[axis]), genome.most[axis])
        resize(genes, size, genome.contiguous and axis == CONTEXT, stream)


@lean
def resize(genes: Flags, size: int, is_interval: bool, stream: Words) -> None:
    """Add or remove random members, or else lay an interval around the middle of the members."""
    count, middle = extent(genes)
    if is_interval:
        first = min(max(int(middle - (size - 1) / 2 + uniform(stream)), 0), len(genes) - size)
        for index in range(len(genes)):
            genes[index] = first <= index < first + size
        return
    while count != size:
        index = below(stream, len(genes))
        if genes[index] == (count > size):
            genes[index] = count < size
            count += 1 if count < size else -1


@lean
def extent(genes: Flags) -> tuple[int, float]:
    """The number of members, and their mean index."""
    count = total = 0
    for index in range(len(genes)):
        count, total = count + genes[index], total + index * genes[index]
    return count, total / max(count, 1)
