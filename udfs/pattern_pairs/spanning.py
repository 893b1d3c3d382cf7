"""From a prime pattern to its spanned one: adding the literals that are true of all its coverage."""

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import is_subset
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.pattern_pairs.problem import Problem
from sqlmine.udfs.pattern_pairs.settings import UNLIMITED
from sqlmine.udfs.pattern_pairs.terms import implies
from sqlmine.udfs.pattern_pairs.weights import Patterns

NEARLY_ALL = 0.95  # A literal true of more rows than this is not worth one of a few places.


def span(problem: Problem, patterns: Patterns, columns: Int32s, max_clarifying: int) -> Flags:
    """Each term with its clarifying literals. Those that rule out the most rows come first."""
    shares = np.bitwise_count(problem.bitmaps).sum(axis=1) / len(problem.labels)
    narrowest_first = np.argsort(shares, kind="stable")
    if max_clarifying < UNLIMITED:
        narrowest_first = narrowest_first[: np.count_nonzero(shares <= NEARLY_ALL)]
    spanned = patterns.terms.copy()
    clarify(problem, patterns, columns, narrowest_first, max_clarifying, spanned)
    return spanned


@kernel
def clarify(
    problem: Problem, patterns: Patterns, columns: Int32s, order: Int64s, wanted: int, spanned: Flags
) -> None:
    for pattern in range(len(spanned)):
        label, cover, term, added = patterns.labels[pattern], patterns.covers[pattern], spanned[pattern], 0
        for literal in order:
            if added == wanted:
                break
            in_hull = implies(cover, problem.own[label], problem.bitmaps[literal])
            if (
                in_hull
                and problem.allowed[label, literal]
                and is_news(literal, term, columns, problem.bitmaps)
            ):
                term[literal] = True
                added += 1


@lean
def is_news(literal: int, term: Flags, columns: Int32s, bitmaps: Words) -> bool:
    """Whether none of the term's literals on the same column says as much already."""
    for known in range(len(term)):
        if term[known] and columns[known] == columns[literal] and is_subset(bitmaps[known], bitmaps[literal]):
            return False
    return True
