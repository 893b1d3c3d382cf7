"""Set construction: choose, one by one, redescriptions that are good and unlike those already chosen.

Weights are those of equation 13: accuracy, p-value, overlap of columns, overlap of rows, complexity.
"""

from collections.abc import Iterator

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Words
from sqlmine.udfs.bitmaps import ONE, overlap, pack, unpack, word_count
from sqlmine.udfs.jit import kernel
from sqlmine.udfs.redescriptions.literals import column_of
from sqlmine.udfs.redescriptions.measures import complexity, p_score, sizes
from sqlmine.udfs.redescriptions.pool import Pool
from sqlmine.udfs.redescriptions.space import Space

EQUAL_WEIGHTS = np.full(5, 0.2)
BLOCK_WORDS = 1 << 16


@kernel
def fill_overlaps(sets: Words, other: Words, overlaps: Floats) -> None:
    for number in range(len(sets)):
        overlaps[number] = overlap(sets[number], other)


def overlaps_with(sets: Words, other: Words) -> Floats:
    overlaps = np.empty(len(sets))
    fill_overlaps(sets, other, overlaps)
    return overlaps


def column_sets(space: Space, queries: Int64s) -> Words:
    """The columns of each redescription, as a bitmap."""
    sets = np.zeros((len(queries), word_count(len(space.codes))), np.uint64)
    columns = column_of(queries[queries != 0])
    np.bitwise_or.at(sets, (np.nonzero(queries)[0], columns >> 6), ONE << (columns & 63).astype(np.uint64))
    return sets


class ByScore:
    """Take the redescription that adds least to the score that is reported, equation 13."""

    def __init__(self, pool: Pool, weights: Floats) -> None:
        accuracy, significance, self.columns, self.rows, brevity = weights
        self.own = accuracy * (1 - pool.jaccard) + brevity * complexity(pool.queries)
        self.own += significance * p_score(pool.log10_p)
        self.shared = np.zeros(pool.size)

    def costs(self, chosen: int) -> Floats:
        # Each overlap counts twice in the mean: once for either of the two.
        return np.asarray(self.own + 2 * self.shared / max(chosen, 1))

    def note(self, column_overlap: Floats, row_overlap: Floats) -> None:
        self.shared += self.columns * column_overlap + self.rows * row_overlap


class ByGrsc:
    """The paper's GRSC. It looks at the largest overlaps, and favours small supports early on."""

    def __init__(self, pool: Pool, weights: Floats, columns: Words, rows: int, wanted: int) -> None:
        accuracy, self.significance, self.columns, self.rows, brevity = weights
        self.own = accuracy * (1 - pool.jaccard) + brevity * complexity(pool.queries)
        self.p_score, self.share, self.wanted = p_score(pool.log10_p), sizes(pool.support) / rows, wanted
        self.crowding = self.columns * crowding(columns) + self.rows * crowding(pool.support)
        self.column_overlap, self.row_overlap = np.zeros((2, pool.size))

    def costs(self, chosen: int) -> Floats:
        if chosen == 0:
            return np.asarray(self.own + self.significance * self.p_score + self.crowding)
        done = chosen / self.wanted
        blend = self.significance * (done * self.p_score + (1 - done) * self.share)
        return np.asarray(
            self.own + blend + self.columns * self.column_overlap + self.rows * self.row_overlap
        )

    def note(self, column_overlap: Floats, row_overlap: Floats) -> None:
        np.maximum(self.column_overlap, column_overlap, out=self.column_overlap)
        np.maximum(self.row_overlap, row_overlap, out=self.row_overlap)


def crowding(sets: Words) -> Floats:
    """Of all the memberships in these sets, the share that falls on each set's members."""
    blocks = np.array_split(sets, sets.size // BLOCK_WORDS + 1)
    positions = 64 * sets.shape[1]
    memberships = np.sum([unpack(block, positions).sum(axis=0) for block in blocks], axis=0)
    held = np.concatenate([unpack(block, positions) @ memberships for block in blocks])
    return np.asarray(held / max(memberships.sum(), 1))


def choose(space: Space, pool: Pool, weights: Floats, wanted: int) -> Int64s:
    return np.fromiter(in_order(space, pool, weights, wanted), np.int64)


def in_order(space: Space, pool: Pool, weights: Floats, wanted: int) -> Iterator[int]:
    """Up to `wanted` redescriptions by number, in the order chosen.

    None overlaps an earlier one by `max_overlap` or more, nor its mirror image: the rows outside its union.
    """
    settings, columns = space.settings, column_sets(space, pool.queries)
    by_score = settings.selection == "score"
    rule = ByScore(pool, weights) if by_score else ByGrsc(pool, weights, columns, space.limits.rows, wanted)
    mirrors = pack(np.ones(space.limits.rows, bool)) ^ pool.union
    open_to_choose = np.ones(pool.size, bool)
    for chosen in range(wanted):
        if not open_to_choose.any():
            return
        best = int(np.where(open_to_choose, rule.costs(chosen), np.inf).argmin())
        row_overlap = overlaps_with(pool.support, pool.support[best])
        rule.note(overlaps_with(columns, columns[best]), row_overlap)
        open_to_choose &= row_overlap < settings.max_overlap
        open_to_choose &= overlaps_with(pool.support, mirrors[best]) < settings.max_overlap
        open_to_choose &= overlaps_with(mirrors, pool.support[best]) < settings.max_overlap
        yield best
