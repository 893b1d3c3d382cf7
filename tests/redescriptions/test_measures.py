from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom, hypergeom

from sqlmine.udfs.bitmaps import pack
from sqlmine.udfs.redescriptions.copies import families
from sqlmine.udfs.redescriptions.literals import column_of, literal_for
from sqlmine.udfs.redescriptions.measures import (
    chance_jaccard,
    count_rows,
    log10_p,
    log10_search_size,
    log10_weakest_p,
    p_score,
)
from sqlmine.udfs.redescriptions.pool import pool_of
from sqlmine.udfs.redescriptions.selection import choose
from sqlmine.udfs.table import Table
from tests.redescriptions.twins import (
    SETTINGS,
    as_masks,
    jaccard,
    random_redescriptions,
    random_space,
    space_of,
)


def counts_from(rows, missing="where"):
    """Each row is a word with a letter for each query: true, false or unknown."""
    letters = np.array([list(row) for row in rows.split()]).T[None]
    return count_rows(pack(letters == "t"), pack(letters != "f"), missing)


@pytest.mark.parametrize(
    ("missing", "expected"),
    [("pessimistic", 3 / 8), ("where", 3 / 6), ("rejective", 3 / 5), ("optimistic", 5 / 7)],
)
def test_the_four_treatments_of_missing_values(missing, expected):
    assert counts_from("tt tt tt tf ft t? ?? f? ff", missing).jaccard == [expected]


def test_independent_queries_of_four_fifths_agree_by_two_thirds():
    assert chance_jaccard(np.array([[80, 80]]), 100) == pytest.approx([2 / 3])


def test_p_values_are_the_binomial_and_the_weakest_hypergeometric_tail():
    counts = counts_from("ttt " * 6 + "ttf " * 9 + "fft " * 10 + "tff " + "fff " * 24)
    expected = binom.sf(5, 50, 16 * 15 * 16 / 50**3)
    assert 10 ** log10_p(counts.support, counts.query_support, 50) == pytest.approx([expected])
    assert 10 ** log10_weakest_p(counts, 50) == pytest.approx([hypergeom.sf(5, 50, 15, 16)])


def test_the_p_score_stays_between_zero_and_one():
    assert p_score(np.array([0, -8.5, -17, -300, -np.inf])).tolist() == [1, 0.5, 0, 0, 0]


def test_the_search_size_counts_columns_and_cuts():
    space = space_of([range(1, 11)] * 7, [True] * 7, [0] * 4 + [1] * 3)
    queries = space.blank(1)
    queries[0, 0, :2], queries[0, 1, 0] = [literal_for(0, 1, 4), literal_for(2, 3, 5)], literal_for(5, 6, 10)
    assert 10 ** log10_search_size(space, queries) == pytest.approx([(6 * 18 * 36) * (3 * 18)])


def test_copies_are_found_across_views_only():
    random = np.random.default_rng(0)
    number, other, label = (
        random.integers(1, 50, 300),
        random.integers(1, 50, 300),
        random.integers(1, 6, 300),
    )
    reversed_with_gaps = np.where(random.random(300) < 0.3, 0, 50 - number)
    renamed = np.array([0, 3, 5, 1, 4, 2])[label]
    codes = np.array([number, label, other, other, reversed_with_gaps, renamed], np.uint16)
    ordered = np.array([True, False, True, True, True, False])
    table, view_of = Table(codes, codes.max(axis=1), ordered, None, None), np.array([0, 0, 0, 0, 1, 1])
    assert families(table, view_of, 0.99).tolist() == [0, 1, 2, 3, 0, 1]
    assert families(table, view_of, 1.0).tolist() == [0, 1, 2, 3, 4, 5]


def slow_choice(space, pool, weights, wanted):
    rows, outside = as_masks(space, pool.support), ~as_masks(space, pool.union)
    columns = np.array([np.isin(range(12), column_of(queries[queries != 0])) for queries in pool.queries])
    own = weights[0] * (1 - pool.jaccard) + weights[4] * np.count_nonzero(pool.queries, axis=(1, 2)) / 20
    p_scores, chosen = p_score(pool.log10_p), []

    def cost(one):
        overlaps = np.array([[jaccard(sets[[one, other]]) for sets in (columns, rows)] for other in chosen])
        if space.settings.selection == "score":
            return (
                own[one] + weights[1] * p_scores[one] + (2 * weights[2:4] @ overlaps.mean(0) if chosen else 0)
            )
        if not chosen:
            crowding = [sets[:, sets[one]].sum() / sets.sum() for sets in (columns, rows)]
            return own[one] + weights[1:4] @ [p_scores[one], *crowding]
        done = len(chosen) / wanted
        return own[one] + weights[1:4] @ [
            done * p_scores[one] + (1 - done) * rows[one].mean(),
            *overlaps.max(0),
        ]

    def is_new(one, other):
        pairs = [rows[one], rows[other]], [rows[one], outside[other]], [outside[one], rows[other]]
        return max(map(jaccard, pairs)) < space.settings.max_overlap

    for _ in range(wanted):
        chosen.append(min((one for one in range(pool.size) if all(is_new(one, c) for c in chosen)), key=cost))
    return chosen


@pytest.mark.parametrize("selection", ["score", "grsc"])
@pytest.mark.parametrize("weights", [[0.2] * 5, [0.5, 0.05, 0.1, 0.3, 0.05]])
def test_selection_follows_its_formula(selection, weights):
    space = random_space(3, settings=SETTINGS._replace(selection=selection, max_overlap=0.6))
    pool = pool_of(space, random_redescriptions(space, 4, 200, conditions=1))
    pool = pool.take(pool.jaccard > 0.02)
    chosen = choose(space, pool, np.array(weights), 8)
    assert chosen.tolist() == slow_choice(space, pool, np.array(weights), 8)
    assert all(jaccard(pair) < 0.6 for pair in combinations(as_masks(space, pool.support[chosen]), 2))


def test_a_mirrored_pair_is_chosen_once():
    space = space_of([[1] * 10 + [2] * 10, [1] * 9 + [2] * 11], [True, True], [0, 1])
    queries = space.blank(2)
    queries[:, :, 0] = [[literal_for(column, code, code) for column in (0, 1)] for code in (1, 2)]
    assert len(choose(space, pool_of(space, queries), np.full(5, 0.2), 2)) == 1
