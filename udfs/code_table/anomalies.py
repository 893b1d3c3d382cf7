"""Rows that a code table finds odd: by their length (OC3), or by two parts that seldom go together (UpC)."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import count_both
from sqlmine.udfs.code_table.coding import Covers, holder_bitmaps, leading
from sqlmine.udfs.jit import kernel, stopped
from sqlmine.udfs.lists import Lists, rows_from_cells


class Pairs(NamedTuple):
    """Each row's least expected pair of words. It is (-1, -1) if none is rarer than by chance."""

    first: Int32s
    second: Int32s
    expected: Floats  # the mined rows that would hold both, were they independent
    observed: Floats  # those that do; both figures count the row itself


def cantelli_threshold(normal: Floats, false_alarms: float) -> float:
    """Whatever the distribution of normal scores, at most this share of it lies above the threshold."""
    # The margin keeps rounding from flagging rows when all scores are equal.
    return float(normal.mean() + normal.std() * np.sqrt(1 / false_alarms - 1) + 1e-9)


def tail_shares(scores: Floats, normal: Floats) -> Floats:
    """For each score, the share of the normal ones, and itself, that are at least as high."""
    lower = np.searchsorted(np.sort(normal), scores)
    return np.asarray((len(normal) - lower + 1) / (len(normal) + 1))


def costliest_words(covers: Covers, count: int) -> Int32s:
    """[place, row] the words that spend most bits an item, and -1 where a row has no more."""
    order = np.argsort(-covers.bits / covers.itemsets.lengths(), kind="stable").astype(np.int32)
    ranks = np.argsort(order).astype(np.int32)
    words = covers.words
    ranked = rows_from_cells(words.owners(), ranks[words.values], words.size, len(order))
    return np.asarray(np.append(order, np.int32(-1))[leading(ranked, count)])


def least_expected_pairs(covers: Covers, is_new: Flags, mined: Lists, n_items: int, stop: Stop) -> Pairs:
    """A row that `is_new` is not among the mined ones, and is counted as one more."""
    holders = holder_bitmaps(mined, covers.itemsets, n_items)
    supports = np.bitwise_count(holders).sum(axis=1, dtype=np.int64)
    first, second = np.full((2, len(is_new)), -1, np.int32)
    pairs = Pairs(first, second, np.ones(len(is_new)), np.ones(len(is_new)))
    users = covers.words.transpose(len(supports))
    fill_pairs(covers.words, users, holders, supports, mined.size, is_new, pairs, stop)
    return pairs


@kernel
def fill_pairs(
    words: Lists,
    users: Lists,
    holders: Words,
    supports: Int64s,
    n_mined: int,
    is_new: Flags,
    pairs: Pairs,
    stop: Stop,
) -> None:
    """Goes word by word, so that each pair is counted once and remembered in an array."""
    together, counted_for = np.empty(len(supports), np.int64), np.full(len(supports), -1)
    for first in range(len(supports)):
        if stopped(stop):
            return
        for row in users.values[users.starts[first] : users.starts[first + 1]]:
            itself = int(is_new[row])
            for second in words.values[words.starts[row] : words.starts[row + 1]]:
                expected = (supports[first] + itself) * (supports[second] + itself) / (n_mined + itself)
                to_beat = pairs.expected[row] / pairs.observed[row]
                if second <= first or expected <= to_beat:
                    continue
                if counted_for[second] != first:
                    together[second], counted_for[second] = count_both(holders[first], holders[second]), first
                if expected / (together[second] + itself) > to_beat:
                    pairs.first[row], pairs.second[row] = first, second
                    pairs.expected[row], pairs.observed[row] = expected, together[second] + itself
