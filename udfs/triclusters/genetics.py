"""TriGen's operators, as published. An individual is a box, and each of its sides is a list of genes."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.triclusters.boxes import AXES, CONTEXT, Box, Indices

GROUPS = 3


class Breeder(NamedTuple):
    generator: np.random.Generator
    lengths: tuple[int, ...]
    least: tuple[int, ...]
    most: tuple[int, ...]
    contiguous: bool

    def random(self, blocks: bool) -> Box:
        """Scattered indices, or a block of neighbours on each axis."""
        return Box(*(self._interval(axis) if blocks else self._scattered(axis) for axis in AXES))

    def least_used(self, uses: list[Floats]) -> Box:
        """The indices that the fewest earlier solutions hold: the data hierarchy."""
        sides = []
        for axis in AXES:
            size, costs = self._size(axis), uses[axis] + self.generator.random(self.lengths[axis]) / 1000
            if self._is_interval(axis):
                first = np.convolve(costs, np.ones(size), "valid").argmin()
                sides.append(np.arange(first, first + size, dtype=np.uint32))
            else:
                sides.append(np.sort(costs.argsort()[:size]).astype(np.uint32))
        return Box(*sides)

    def survivors(self, fitnesses: list[float], wanted: int) -> list[int]:
        """Deal the population into groups. Each gives its best, and then random groups give their next."""
        dealt = self.generator.permutation(len(fitnesses)).tolist()
        groups = [sorted(dealt[start::GROUPS], key=lambda one: -fitnesses[one]) for start in range(GROUPS)]
        chosen = [group.pop() for group in groups if group]
        while len(chosen) < wanted:
            groups = [group for group in groups if group]
            chosen.append(groups[self._below(len(groups))].pop())
        return chosen

    def crossed(self, mother: Box, father: Box) -> tuple[Box, Box]:
        """On each axis cut both lists at one random fraction, and swap the tails."""
        sides = []
        for axis, fraction in enumerate(self.generator.random(3)):
            one, other = mother[axis], father[axis]
            cut, other_cut = int(fraction * len(one)), int(fraction * len(other))
            joined = (one[:cut], other[other_cut:]), (other[:other_cut], one[cut:])
            sides.append([self._repaired(axis, *parts) for parts in joined])
        first, second = map(Box._make, zip(*sides, strict=True))
        return first, second

    def mutated(self, box: Box) -> Box:
        """One of nine moves: on one axis add an index, remove one, or do both."""
        axis, move = divmod(self._below(9), 3)
        side = box[axis]
        if move != 0:
            side = self._resized(axis, side, len(side) - 1)
        if move != 1:
            side = self._resized(axis, side, len(side) + 1)
        return Box._make(self._repaired(axis, side) if one == axis else box[one] for one in AXES)

    def _repaired(self, axis: int, *parts: Indices) -> Indices:
        """The parts as one side without repeats, of an allowed size, and an interval if it must be."""
        side = np.unique(np.concatenate(parts))
        if self._is_interval(axis) and len(side):
            first = min(max(int(side.mean() - (len(side) - 1) / 2), 0), self.lengths[axis] - len(side))
            side = np.arange(first, first + len(side), dtype=np.uint32)
        return self._resized(axis, side, min(max(len(side), self.least[axis]), self.most[axis]))

    def _resized(self, axis: int, side: Indices, size: int) -> Indices:
        length = self.lengths[axis]
        if size == len(side) or size > length:
            return side
        if self._is_interval(axis):
            anchor = int(side[0]) if len(side) else self._below(length)
            first = min(max(anchor + self._below(2) * (len(side) - size), 0), length - size)
            return np.arange(first, first + size, dtype=np.uint32)
        order = self.generator.random(length)
        order[side] -= 1  # Members come first.
        return np.sort(order.argsort()[:size]).astype(np.uint32)

    def _scattered(self, axis: int) -> Indices:
        return self._resized(axis, np.zeros(0, np.uint32), self._size(axis))

    def _interval(self, axis: int) -> Indices:
        size = self._size(axis)
        first = self._below(self.lengths[axis] - size + 1)
        return np.arange(first, first + size, dtype=np.uint32)

    def _size(self, axis: int) -> int:
        return self.least[axis] + self._below(self.most[axis] - self.least[axis] + 1)

    def _below(self, limit: int) -> int:
        return int(self.generator.random() * limit)

    def _is_interval(self, axis: int) -> bool:
        return self.contiguous and axis == CONTEXT
