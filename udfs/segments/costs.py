"""The cost of segments, whichever kind of series they are of."""

import math
from typing import Any

import numpy as np
from numba.extending import overload

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.segments.events import Events, event_bits
from sqlmine.udfs.segments.values import Values, value_bits

Series = Events | Values
COSTS: dict[type, Any] = {Events: event_bits, Values: value_bits}


def content_bits(series: Series, start: int, end: int) -> float:
    """The cost of a segment's model and data."""
    return float(COSTS[type(series)](series, start, end))


def compile_content_bits(series: Any, _start: Any, _end: Any) -> Any:
    """In kernels the cost is chosen while compiling, so each kind of series gets a search of its own."""
    cost = COSTS[series.instance_class]
    return lambda series, start, end: cost(series, start, end)


overload(content_bits, strict=False, jit_options={"_nrt": False})(compile_content_bits)


@lean
def segment_bits(series: Series, start: int, end: int) -> float:
    """With the cost of saying where the segment ends."""
    return math.log2(series.steps) + content_bits(series, start, end)


@kernel
def bits_between(series: Series, cuts: Int64s) -> Floats:
    bits = np.empty(len(cuts) - 1)
    for segment in range(len(bits)):
        bits[segment] = segment_bits(series, cuts[segment], cuts[segment + 1])
    return bits
