"""A box of a tensor, and how much two boxes overlap. Tensors are [observation, variable, context]."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlmine.udfs.arrays import Flags, Floats

Indices = NDArray[np.uint32]  # Unsigned, so that kernels need not test for negative indices.
Sides = tuple[Indices, Indices, Indices]  # A box as kernels take it.

OBSERVATION, VARIABLE, CONTEXT = AXES = range(3)


class Box(NamedTuple):
    """The members on each axis, in rising order."""

    observations: Indices
    variables: Indices
    contexts: Indices

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.observations), len(self.variables), len(self.contexts)

    @property
    def volume(self) -> int:
        return len(self.observations) * len(self.variables) * len(self.contexts)

    @property
    def key(self) -> tuple[bytes, ...]:
        return tuple(side.tobytes() for side in self)

    def cells(self, values: Floats) -> Floats:
        return values[np.ix_(*self)]


def box_of(*sides: NDArray[np.integer]) -> Box:
    return Box(*(np.sort(side).astype(np.uint32) for side in sides))


def whole(values: Floats) -> Box:
    return box_of(*map(np.arange, values.shape))


class Kept:
    """The boxes accepted so far."""

    def __init__(self, shape: tuple[int, ...], boxes: Iterable[Box] = ()) -> None:
        self.boxes: list[Box] = []
        self._members: list[Flags] = [np.zeros((0, length), np.bool_) for length in shape]
        self._volumes = np.zeros(0)
        for box in boxes:
            self.add(box)

    def __len__(self) -> int:
        return len(self.boxes)

    def add(self, box: Box) -> None:
        self.boxes.append(box)
        self._volumes = np.append(self._volumes, box.volume)
        for axis, side in enumerate(box):
            self._members[axis] = np.pad(self._members[axis], ((0, 1), (0, 0)))
            self._members[axis][-1, side] = True

    def shared(self, box: Box) -> Floats:
        """The cells that this box shares with each kept one."""
        counts = [
            members[:, side].sum(1, np.float64) for members, side in zip(self._members, box, strict=True)
        ]
        shared: Floats = counts[0] * counts[1] * counts[2]
        return shared

    def overlap(self, box: Box) -> float:
        """The greatest Jaccard index between the cells of this box and those of a kept one."""
        shared = self.shared(box)
        return float(np.max(shared / (self._volumes + box.volume - shared), initial=0.0))

    def uses(self) -> Floats:
        """[axis, index]: the share of the kept boxes that hold it."""
        uses = np.zeros((3, max(members.shape[1] for members in self._members)))
        for axis, members in enumerate(self._members):
            uses[axis, : members.shape[1]] = members.sum(0) / max(1, len(self))
        return uses
