"""One pattern a base row, greedily: growth by information gain, and the paper's Algorithms 1 and 2.

Each kernel fills or rewrites `terms`, one row a pattern, and leaves the rest as it is when told to stop.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import copy_into, count, count_both, has_bit, list_positions, popcount
from sqlmine.udfs.jit import helper, kernel, lean, stopped
from sqlmine.udfs.pattern_pairs.terms import NONE, Side, cover_into, implies, make_prime, tighten

JOINS, LEAVES = 1, -1


@kernel
def grow(side: Side, base_rows: Int32s, terms: Flags, stop: Stop) -> None:
    """From the empty term, add literals until the errors are within budget, then make it prime."""
    cover = np.empty_like(side.own)
    for index in range(len(base_rows)):
        if stopped(stop):
            return
        copy_into(cover, side.everyone)
        tighten(side, base_rows[index], terms[index], cover)
        make_prime(side, terms[index], cover, max(side.budget, count_both(cover, side.other)))


class Failures(NamedTuple):
    """How the rows of one group fail a term's literals."""

    group: Words
    by_row: Int32s  # The number of literals that the row fails.
    named: Int32s  # The XOR of those literals: once one is left, this is it.
    sole: Int64s  # [literal]: the rows that fail this literal only
    outside: Words  # Scratch.
    rows: Int32s  # Scratch.


@helper
def count_failures(side: Side, group: Words, term: Flags) -> Failures:
    n_rows = 64 * len(group)
    failures = Failures(
        group,
        np.zeros(n_rows, np.int32),
        np.zeros(n_rows, np.int32),
        np.zeros(len(term), np.int64),
        np.empty_like(group),
        np.empty(n_rows, np.int32),
    )
    for literal in range(len(term)):
        if term[literal]:
            record(failures, side, literal, JOINS)
    return failures


@lean
def record(failures: Failures, side: Side, literal: int, change: int) -> None:
    """Update the counts for a literal that joins the term or leaves it."""
    for word in range(len(failures.group)):
        failures.outside[word] = failures.group[word] & ~side.bitmaps[literal, word]
    for index in range(list_positions(failures.outside, failures.rows)):
        row = failures.rows[index]
        if failures.by_row[row] == 1:
            failures.sole[failures.named[row]] -= 1
        failures.by_row[row] += change
        failures.named[row] ^= literal
        if failures.by_row[row] == 1:
            failures.sole[failures.named[row]] += 1


@helper
def count_failing(side: Side, group: Words) -> Int64s:
    """The rows of a group that fail each literal."""
    failing = np.empty(len(side.bitmaps), np.int64)
    for literal in range(len(failing)):
        failing[literal] = count(group) - count_both(group, side.bitmaps[literal])
    return failing


@lean
def best_removal(term: Flags, own: Int64s, other: Int64s, sole: Int64s, spare_errors: int) -> int:
    """Among the literals that can go, the one that leaves the least d+ / d-, or NONE."""
    own_divergence = other_divergence = 0
    for literal in range(len(term)):
        own_divergence += term[literal] * own[literal]
        other_divergence += term[literal] * other[literal]
    best, least = NONE, np.inf
    for literal in range(len(term)):
        if term[literal] and sole[literal] <= spare_errors:
            ratio = (own_divergence - own[literal]) / max(other_divergence - other[literal], 1)
            if ratio < least:
                best, least = literal, ratio
    return best


@kernel
def enlarge_to_prime(side: Side, terms: Flags, stop: Stop) -> None:
    """Algorithm 1: remove literals one by one, moving towards the own class and away from the others."""
    own, other = count_failing(side, side.own), count_failing(side, side.other)
    cover = np.empty_like(side.own)
    for index in range(len(terms)):
        term = terms[index]
        if stopped(stop):
            return
        cover_into(cover, side, term)
        spare_errors = max(side.budget - count_both(cover, side.other), 0)
        failures = count_failures(side, side.other, term)
        while True:
            literal = best_removal(term, own, other, failures.sole, spare_errors)
            if literal == NONE:
                break
            spare_errors -= failures.sole[literal]
            term[literal] = False
            record(failures, side, literal, LEAVES)


@lean
def can_admit(side: Side, term: Flags, row: int, kept: Int32s) -> bool:
    """Whether the errors stay within budget once the literals that the row fails are gone."""
    n_kept = errors = 0
    for literal in range(len(term)):
        if term[literal] and has_bit(side.bitmaps[literal], row):
            kept[n_kept] = literal
            n_kept += 1
    for word in range(len(side.other)):
        wrong = side.other[word]
        for index in range(n_kept):
            wrong &= side.bitmaps[kept[index], word]
            if not wrong:
                break
        errors += popcount(wrong)
        if errors > side.budget:
            return False
    return True


@lean
def nearest_admissible(side: Side, term: Flags, failed: Int32s, refused: Flags, kept: Int32s) -> int:
    """The uncovered row that costs the fewest literals to admit, or NONE. A row once refused stays so."""
    while True:
        fewest = len(term) + 1
        for row in range(len(failed)):
            if failed[row] and not refused[row]:
                fewest = min(fewest, failed[row])
        if fewest > len(term):
            return NONE
        for row in range(len(failed)):
            if failed[row] == fewest and not refused[row]:
                if can_admit(side, term, row, kept):
                    return row
                refused[row] = True


@kernel
def enlarge_to_strong(side: Side, terms: Flags, stop: Stop) -> None:
    """Algorithm 2: take the hull of the coverage, and admit rows of the own class for as long as one fits."""
    cover, kept = np.empty_like(side.own), np.empty(len(side.bitmaps), np.int32)
    for index in range(len(terms)):
        term = terms[index]
        if stopped(stop):
            return
        cover_into(cover, side, term)
        for literal in range(len(term)):
            term[literal] = side.allowed[literal] and implies(cover, side.own, side.bitmaps[literal])
        failures = count_failures(side, side.own, term)
        refused = np.zeros(len(failures.by_row), np.bool_)
        while not stopped(stop):
            row = nearest_admissible(side, term, failures.by_row, refused, kept)
            if row == NONE:
                break
            for literal in range(len(term)):
                if term[literal] and not has_bit(side.bitmaps[literal], row):
                    term[literal] = False
                    record(failures, side, literal, LEAVES)
