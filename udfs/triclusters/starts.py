"""Random places for local improvement to start from."""

import numpy as np
from numpy.random import Generator

from sqlmine.udfs.triclusters.boxes import CONTEXT, OBSERVATION, VARIABLE, Indices
from sqlmine.udfs.triclusters.search import Search

HALVINGS = (0, 0, 0, 1, 1, 2, 3, 4)
SEED_SIZES = (4, 16)


def some_delta(search: Search, generator: Generator) -> float:
    """Delta, or a tighter bound: under one bound most starts settle on the same few boxes."""
    return search.limits.delta / (1 << HALVINGS[generator.integers(len(HALVINGS))])


def some_of_outcome(search: Search, generator: Generator, outcome: int) -> Indices:
    """Half of an outcome's observations. The other half is left to test the result."""
    observations = np.flatnonzero(search.data.outcomes == outcome)
    size = max(min(len(observations) // 2, SEED_SIZES[1]), SEED_SIZES[0], search.limits.least[OBSERVATION])
    return generator.permutation(observations)[:size].astype(np.uint32)


def some_variables(search: Search, generator: Generator, variables: Indices) -> Indices:
    return generator.permutation(variables)[
        : some_size(generator, search.limits.least[VARIABLE], len(variables))
    ]


def some_window(search: Search, generator: Generator) -> Indices:
    length = search.complete.shape[CONTEXT]
    width = some_size(generator, max(search.limits.least[CONTEXT], length // 4), length)
    first = generator.integers(length - width + 1)
    return np.arange(first, first + width, dtype=np.uint32)


def some_size(generator: Generator, least: int, most: int) -> int:
    """Uniform on a log scale."""
    return int(least * ((most + 1) / least) ** generator.random())
