"""Code lengths, in bits, that the MDL miners share."""

import math

from sqlmine.udfs.jit import lean
from sqlmine.udfs.tails import log_choose

LOG_2 = math.log(2)
UNIVERSAL_CONSTANT = math.log2(2.865064)
PSEUDO_COUNT = 0.5


@lean
def times_log(count: float) -> float:
    """count * log2(count), and 0 at 0."""
    return count * math.log2(count) if count > 0 else 0.0


@lean
def universal_bits(number: int) -> float:
    """Rissanen's code for a whole number from 1 up. As in Galbrun's survey, terms under 1 are left out."""
    bits, term = UNIVERSAL_CONSTANT, math.log2(number)
    while term >= 1.0:
        bits += term
        term = math.log2(term)
    return bits


@lean
def binary_bits(ones: float, cells: float) -> float:
    """The cost of `cells` truth values under the code that is best for their share of ones."""
    return times_log(cells) - times_log(ones) - times_log(cells - ones)


@lean
def choice_bits(total: float, chosen: float) -> float:
    """The cost of saying which `chosen` things out of `total`."""
    return log_choose(total, chosen) / LOG_2


@lean
def prequential_total_bits(uses: float, symbols: float) -> float:
    """The prequential code's cost is this, less each symbol's `prequential_saving`."""
    return (math.lgamma(uses + PSEUDO_COUNT * symbols) - math.lgamma(PSEUDO_COUNT * symbols)) / LOG_2


@lean
def prequential_saving(uses: float) -> float:
    return (math.lgamma(uses + PSEUDO_COUNT) - math.lgamma(PSEUDO_COUNT)) / LOG_2
