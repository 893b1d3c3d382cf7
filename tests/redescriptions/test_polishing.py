from itertools import combinations_with_replacement

import numpy as np
import pytest

from sqlmine.udfs.redescriptions.intervals import (
    JOINS_QUERY,
    JOINS_SUPPORT,
    JOINS_UNION,
    Aim,
    Choice,
    Slot,
    best_range,
    list_useful,
)
from sqlmine.udfs.redescriptions.literals import NEGATED, column_of, high_of, literal_for, low_of, term_of
from sqlmine.udfs.redescriptions.polishing import polished
from sqlmine.udfs.redescriptions.seeds import random_starts
from tests.redescriptions.twins import GO_ON, jaccard, masks_of, random_space, selected, space_of


@pytest.mark.parametrize("seed", range(30))
def test_interval_search_is_exact(seed):
    random = np.random.default_rng(seed)
    gains, losses = random.integers(0, 4, 12), random.integers(0, 9, 12)
    upto = np.cumsum(gains * JOINS_SUPPORT + losses * JOINS_UNION + (gains + losses) * JOINS_QUERY)
    union, limits = int(gains.sum()) + 3, random_space(0, min_support=1).limits
    slot = Slot(union * JOINS_UNION, 0.1, 0.9, Aim(0.0, 0.0, 0.0), limits)

    def value(low, high):
        return gains[low : high + 1].sum() / (union + losses[low : high + 1].sum())

    ranges = [bounds for bounds in combinations_with_replacement(range(1, 12), 2) if bounds != (1, 11)]
    expected = max(value(*bounds) for bounds in ranges)
    useful = np.empty(12, np.int64)
    best = best_range(slot, upto, useful[: list_useful(upto, useful)], 0, Choice(-np.inf, 0))
    assert value(low_of(best.literal), high_of(best.literal)) == pytest.approx(best.merit)
    # Where the whole column is best, the condition is dropped instead.
    assert max(best.merit, value(1, 11)) == pytest.approx(max(expected, value(1, 11)))


@pytest.mark.parametrize("seed", range(5))
def test_a_polished_condition_is_the_best_on_its_column(seed):
    """With supports this small the charges for chance and for a second bound are a few hundredths."""
    random = np.random.default_rng(seed)
    first = random.integers(1, 101, 2000)
    second = np.clip(first + random.integers(-1, 2, 2000), 0, 100)
    space = space_of([first, second], [True, True], [0, 1], max_conditions=1, max_support=100)
    start = space.blank(1)
    start[0, 1, 0] = literal_for(1, 40, 43)
    own, other = masks_of(space, polished(space, start, random, GO_ON)[-1])
    ranges = combinations_with_replacement(range(30, 55), 2)
    trials = [[(low <= first) & (first <= high), other] for low, high in ranges]
    assert (
        jaccard([own, other])
        >= max(jaccard(masks) for masks in trials if np.all(masks, 0).sum() <= 100) - 0.02
    )


def test_polishing_completes_a_seed_with_and_or_and_categories():
    random = np.random.default_rng(0)
    codes = random.integers(1, 5, (5, 1000))
    planted = (codes[0] >= 3) & (codes[1] != 2)
    codes[2] = np.where(planted, random.choice([1, 4], 1000), random.choice([2, 3], 1000))
    space = space_of(codes, [True, False, False, True, True], [0, 0, 1, 1, 0], min_support=50)
    found = polished(space, random_starts(space, 200, random), random, GO_ON)
    assert any(all((selected(space, query) == planted).all() for query in queries) for queries in found)


@pytest.mark.parametrize("off", ["use_and", "use_or", "use_not"])
def test_polishing_keeps_to_the_operators(off):
    space, random = random_space(1, **{off: False}), np.random.default_rng(0)
    found = polished(space, random_starts(space, 300, random), random, GO_ON).reshape(-1, 4)
    terms = [term_of(query[query != 0]).tolist() for query in found]
    used = {
        "use_and": any(len(set(term)) < len(term) for term in terms),
        "use_or": any(len(set(term)) > 1 for term in terms),
        "use_not": bool((found & NEGATED).any()),
    }
    assert used == {name: name != off for name in used}


def test_seeds_have_sizes_across_the_allowed_range():
    codes = np.random.default_rng(0).integers(1, 201, (4, 2000))
    space = space_of(codes, [True] * 4, [0, 0, 1, 1], min_support=20, max_support=1000)
    starts = random_starts(space, 400, np.random.default_rng(1))
    sizes = [masks_of(space, queries)[0].sum() for queries in starts]
    assert np.quantile(sizes, [0.1, 0.5, 0.9]) == pytest.approx([30, 141, 676], rel=0.4)
    assert set(column_of(starts[starts != 0]).tolist()) == {0, 1, 2, 3}
