"""Arrays of records, which keep what a kernel knows of one thing in one cache line."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = Any  # A np.recarray, whose fields no type checker can see.
Record = Any  # One of them. It is a view, so kernels can write to it.
# Unsigned 32-bit numbers. Indexing by them spares Numba's test for a negative index, in the hottest loops.
Indexes = NDArray[Any]


def record_type(**fields: type) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


def new_records(count: int, kind: np.dtype[Any]) -> Records:
    return np.zeros(count, kind).view(np.recarray)


def extended(array: Any, length: int) -> Any:
    """A copy with zeros appended, up to `length`."""
    longer = np.zeros(length, array.dtype).view(type(array))
    longer[: len(array)] = array
    return longer
