"""Rule generators: the start from artificial examples, the main model and the supplementing forests."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import unpack
from sqlmine.udfs.redescriptions.literals import NEGATED, term_of
from sqlmine.udfs.redescriptions.measures import fingerprints, sizes
from sqlmine.udfs.redescriptions.queries import negate, rows_of
from sqlmine.udfs.redescriptions.space import Space
from sqlmine.udfs.redescriptions.trees import Sample, Shape, grow_rules

TARGETS_PER_TREE = 100
COLUMN_CHANCE = 0.99  # That a given column is in some subspace of a forest.
OUTPUT_SHARE = 0.5  # Of the targets, in a random output selection.


class Rules(NamedTuple):
    """Queries on one view, with their rows."""

    view: int
    queries: Int64s  # [rule, place]
    rows: Words  # [rule, word]

    def take(self, which: Flags | Int64s) -> "Rules":
        return Rules(self.view, self.queries[which], self.rows[which])

    def plus(self, other: "Rules") -> "Rules":
        return Rules(self.view, np.vstack([self.queries, other.queries]), np.vstack([self.rows, other.rows]))


def usable_rules(space: Space, view: int, queries: Int64s) -> Rules:
    """The queries that keep to the operators and cover enough rows; of those with equal rows, the first."""
    limits, rows = space.limits, rows_of(space.bitmaps, queries)
    usable = sizes(rows) >= limits.min_support
    usable &= limits.use_not | ~(queries & NEGATED).any(axis=1)
    usable &= limits.use_or | ~term_of(queries).any(axis=1)
    rules = Rules(view, queries, rows).take(usable)
    return rules.take(np.sort(np.unique(fingerprints(rules.rows), return_index=True)[1]))


def with_negations(space: Space, rules: Rules) -> Rules:
    if not space.limits.use_not:
        return rules
    negations = rules.queries.copy()
    negate(space.bitmaps, negations)
    return usable_rules(space, rules.view, np.vstack([rules.queries, negations]))


def subspace_size(columns: int, trees: int) -> int:
    """Section V-C of the paper."""
    needed = columns * (1 - (1 - COLUMN_CHANCE) ** (1 / trees))
    return min(columns, math.ceil(max(needed, math.log2(columns))))


class Grower(NamedTuple):
    """Grows trees for one task."""

    space: Space
    random: np.random.Generator
    stop: Stop

    def initial_rules(self, view: int) -> Rules:
        """Rules that tell the real rows from artificial ones, whose columns are drawn independently."""
        real = self.space.codes
        codes = np.hstack([real, real])
        for column in self.space.views.members(view):
            codes[column, real.shape[1] :] = self.random.choice(real[column], real.shape[1])
        is_real = (np.arange(codes.shape[1]) < real.shape[1]).reshape(-1, 1)
        settings = self.space.settings
        grown = [self.tree(settings.generator, view, codes, is_real) for _ in range(settings.trees)]
        return usable_rules(self.space, view, np.vstack(grown))

    def main_rules(self, view: int, targets: Words) -> Rules:
        return self.rules(self.space.settings.generator, self.space.settings.trees, view, targets)

    def supplementing_rules(self, view: int, targets: Words) -> Rules:
        settings = self.space.settings
        trees = 0 if settings.forest == "none" else settings.forest_trees
        return self.rules(settings.forest, trees, view, targets)

    def rules(self, kind: str, trees: int, view: int, targets: Words) -> Rules:
        grown = [self.space.blank(0)[:, view]]
        for batch in self.batches(targets) if trees else ():
            grown += [self.tree(kind, view, self.space.codes, batch) for _ in range(trees)]
        return usable_rules(self.space, view, np.vstack(grown))

    def batches(self, targets: Words) -> Iterator[Flags]:
        """Matrices [row, target]."""
        for start in range(0, len(targets), TARGETS_PER_TREE):
            if not self.stop[0]:
                yield unpack(targets[start : start + TARGETS_PER_TREE], self.space.limits.rows).T.copy()

    def tree(self, kind: str, view: int, codes: Codes, targets: Flags) -> Int64s:
        limits, settings = self.space.limits, self.space.settings
        rows, columns = np.arange(len(targets), dtype=np.int32), self.space.views.members(view).copy()
        if kind in ("subspaces", "output_selections"):
            columns = self.some(columns, subspace_size(len(columns), settings.forest_trees))
        if kind == "output_selections":
            outputs = np.arange(targets.shape[1], dtype=np.int32)
            targets = targets[:, self.some(outputs, math.ceil(OUTPUT_SHARE * len(outputs)))].copy()
            rows = self.random.choice(rows, len(rows))
        extra = kind == "extra_trees"
        tries = math.ceil(math.sqrt(len(columns))) if extra else len(columns)
        shape = Shape(settings.depth, limits.min_support, limits.term_room, tries, extra)
        sample, seed = Sample(codes, targets, rows, columns), int(self.random.integers(2**63))
        return grow_rules(self.space.bitmaps, sample, shape, limits.max_conditions, seed, self.stop)

    def some(self, values: Int32s, count: int) -> Int32s:
        return self.random.choice(values, count, replace=False)
