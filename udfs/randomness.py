"""Seeded random numbers for kernels (SplitMix64).

Each task has a stream of its own, so results do not depend on which worker runs it, or when.
"""

import numpy as np

from sqlmine.udfs.arrays import Int32s, Words
from sqlmine.udfs.jit import helper, lean

GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@lean
def scramble(word: np.uint64) -> np.uint64:
    """A well-mixed hash of a word."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@helper
def random_stream(seed: int, task: int) -> Words:
    """The state of one task's generator."""
    stream = np.empty(1, np.uint64)
    stream[0] = scramble(scramble(np.uint64(seed) + GOLDEN_RATIO) + np.uint64(task))
    return stream


@lean
def uniform(stream: Words) -> float:
    """A number in [0, 1)."""
    stream[0] += GOLDEN_RATIO
    return float(scramble(stream[0]) >> np.uint64(11)) / 2.0**53


@lean
def below(stream: Words, limit: int) -> int:
    """A whole number in [0, limit)."""
    return int(uniform(stream) * limit)


@lean
def shuffle_front(stream: Words, values: Int32s, wanted: int) -> None:
    """Move a random sample of `wanted` values to the front, in random order."""
    for index in range(wanted):
        other = index + below(stream, len(values) - index)
        values[index], values[other] = values[other], values[index]
