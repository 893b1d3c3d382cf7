"""The searches that start from base rows, and the set cover that makes a compact model of their patterns."""

import heapq

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Stop, Words
from sqlmine.udfs.jit import kernel
from sqlmine.udfs.pattern_pairs.exact import maximise
from sqlmine.udfs.pattern_pairs.greedy import enlarge_to_prime, enlarge_to_strong, grow
from sqlmine.udfs.pattern_pairs.problem import Problem, side_of
from sqlmine.udfs.pattern_pairs.settings import Settings
from sqlmine.udfs.pattern_pairs.terms import Side, cover_into, dominates, is_pattern
from sqlmine.udfs.pattern_pairs.weights import Patterns

BATCH = 16  # Base rows of one class in a turn. Classes take turns, so that a time limit starves none.


def cover_base_rows(problem: Problem, settings: Settings, stop: Stop) -> Patterns:
    sides = [side_of(problem, label) for label in range(len(problem.own))]
    found = [
        strongest(side, terms, label, settings)
        for label, (side, terms) in enumerate(zip(sides, search(problem, sides, settings, stop), strict=True))
    ]
    candidates = Patterns._make(map(np.concatenate, zip(*found, strict=True)))
    return candidates.take(set_cover(problem, candidates, settings.cover_depth, settings.max_patterns))


def search(problem: Problem, sides: list[Side], settings: Settings, stop: Stop) -> list[Flags]:
    """For each class, one term a base row. A base row that time did not reach has the empty term."""
    random = np.random.default_rng(settings.seed)
    base_rows = [
        random.permutation(np.flatnonzero(problem.labels == label))[: settings.base_rows].astype(np.int32)
        for label in range(len(sides))
    ]
    terms = [np.zeros((len(rows), len(problem.bitmaps)), np.bool_) for rows in base_rows]
    for step in STEPS[settings.algorithm]:
        for start in range(0, max(map(len, base_rows)), BATCH):
            for side, rows, class_terms in zip(sides, base_rows, terms, strict=True):
                step(side, rows[start : start + BATCH], class_terms[start : start + BATCH], settings, stop)
    return terms


def grow_step(side: Side, base_rows: Int32s, terms: Flags, settings: Settings, stop: Stop) -> None:
    grow(side, base_rows, terms, stop)


def paper_step(side: Side, base_rows: Int32s, terms: Flags, settings: Settings, stop: Stop) -> None:
    """From each base row's own literals: Algorithm 1, and for strong patterns Algorithm 2 and 1 again."""
    if stop[0]:
        return
    bits = side.bitmaps[:, base_rows >> 6] >> (base_rows & 63).astype(np.uint64)
    enlarged = np.ascontiguousarray((bits.T & 1 > 0) & side.allowed)
    enlarge_to_prime(side, enlarged, stop)
    if settings.algorithm == "strong":
        enlarge_to_strong(side, enlarged, stop)
        enlarge_to_prime(side, enlarged, stop)
    if not stop[0]:
        terms[:] = enlarged


def exact_step(side: Side, base_rows: Int32s, terms: Flags, settings: Settings, stop: Stop) -> None:
    maximise(side, base_rows, terms, settings.max_conditions, stop)


STEPS = {
    "grown": [grow_step],
    "prime": [paper_step],
    "strong": [paper_step],
    "exact": [grow_step, exact_step],
}


def strongest(side: Side, terms: Flags, label: int, settings: Settings) -> Patterns:
    """The terms that are patterns and that no other dominates. Of two with one cover, the shorter stays."""
    distinct = {term.tobytes(): term for term in terms[np.argsort(terms.sum(axis=1), kind="stable")]}
    terms = np.array(list(distinct.values()), np.bool_).reshape(len(distinct), terms.shape[1])
    covers = np.empty((len(terms), len(side.own)), np.uint64)
    kept = np.empty(len(terms), np.bool_)
    mark_undominated(side, terms, settings.max_conditions, covers, kept)
    return Patterns(terms, covers, np.full(len(terms), label, np.int32), np.zeros(len(terms))).take(kept)


@kernel
def mark_undominated(side: Side, terms: Flags, max_conditions: int, covers: Words, kept: Flags) -> None:
    for pattern in range(len(terms)):
        cover_into(covers[pattern], side, terms[pattern])
        kept[pattern] = is_pattern(side, terms[pattern], covers[pattern], max_conditions)
    for pattern in range(len(terms) - 1, -1, -1):
        for rival in range(len(terms)):
            if kept[pattern] and kept[rival] and rival != pattern:
                kept[pattern] = not dominates(side, covers[rival], covers[pattern])


def set_cover(problem: Problem, candidates: Patterns, depth: int, max_patterns: int) -> Int32s:
    """Choose patterns until each row lies under `depth` of its class, or none helps. Depth 0 takes all.

    The next is the one that serves the greatest share of its class, so small classes get theirs too.
    """
    coverages = candidates.covers & problem.own[candidates.labels]
    class_sizes = np.bitwise_count(problem.own).sum(axis=1)[candidates.labels]
    # Level d holds the rows that lie under at most d patterns.
    wanting = np.tile(problem.everyone, (max(depth, 1), 1))
    queue = [(-np.inf, pattern) for pattern in range(len(coverages))]
    chosen: list[int] = []
    while queue and len(chosen) < max_patterns:
        _, pattern = heapq.heappop(queue)
        share = np.bitwise_count(wanting & coverages[pattern]).sum() / class_sizes[pattern]
        if share == 0:
            continue
        # Shares only fall, so a fresh one that still leads the queue is the greatest.
        if queue and -share > queue[0][0]:
            heapq.heappush(queue, (-share, pattern))
            continue
        chosen.append(pattern)
        if depth:
            wanting[1:] &= ~coverages[pattern] | wanting[:-1]
            wanting[0] &= ~coverages[pattern]
    return np.array(chosen, np.int32)
