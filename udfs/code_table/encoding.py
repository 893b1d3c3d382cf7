"""The description length L, split so that a change costs only as much as the usages that it moves.

    L = shared_bits(uses, codes in use) + the sum over codes in use of (entry_bits - savings[usage])

With u a code's usage, s the sum of usages and k the codes in use, the two-part code (equation 1 of
Galbrun's survey) has shared bits (s + k) log s and savings (u + 1) log u. The prequential code stores no
code words: it lists the patterns, then codes the data with counts that start at a half and adapt.
"""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.code_lengths import PSEUDO_COUNT, prequential_total_bits, universal_bits
from sqlmine.udfs.jit import lean


class Encoding(NamedTuple):
    prequential: bool
    n_items: int
    savings: Floats  # [usage]


def new_encoding(prequential: bool, n_items: int, n_rows: int) -> Encoding:
    usages = np.arange(1, n_rows + 1)
    savings = np.cumsum(np.log2(usages - 1 + PSEUDO_COUNT)) if prequential else (usages + 1) * np.log2(usages)
    return Encoding(prequential, n_items, np.append(0.0, savings))


@lean
def shared_bits(encoding: Encoding, uses: int, singletons: int, patterns: int) -> float:
    """`singletons` and `patterns` count the codes in use."""
    if encoding.prequential:
        return universal_bits(patterns + 1) + prequential_total_bits(uses, encoding.n_items + patterns)
    return (uses + singletons + patterns) * math.log2(max(uses, 1))


@lean
def entry_bits(encoding: Encoding, length: int, spelling_bits: float) -> float:
    """The cost of listing an itemset in the table, given that of its items under the standard code."""
    if not encoding.prequential:
        return spelling_bits
    return universal_bits(length) + spelling_bits if length > 1 else 0.0


@lean
def own_bits(encoding: Encoding, listing_bits: float, usage: int) -> float:
    """One code's term of the sum, given its `entry_bits`."""
    return listing_bits - encoding.savings[usage] if usage > 0 else 0.0
