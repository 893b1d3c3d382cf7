"""The array types of kernels, declared once. The text beside a type is its SQL type in a UDF."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Flags = Annotated[NDArray[np.bool_], "BOOLEAN[]"]
Int32s = Annotated[NDArray[np.int32], "INTEGER[]"]
Int64s = Annotated[NDArray[np.int64], "BIGINT[]"]
Floats = Annotated[NDArray[np.float64], "DOUBLE[]"]
Codes = NDArray[np.uint16]
Words = NDArray[np.uint64]  # One bitmap, or a matrix with one bitmap a row.
Stop = NDArray[np.uint8]  # One cell, set from outside when a search must end; see jit.stopped.
