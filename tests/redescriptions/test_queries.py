import numpy as np
import pytest

from sqlmine.udfs.redescriptions.literals import conjoin, in_term, literal_for
from sqlmine.udfs.redescriptions.minimising import minimised
from sqlmine.udfs.redescriptions.queries import disjoined, negate, rows_of
from tests.redescriptions.twins import (
    FALSE,
    TRUE,
    as_masks,
    random_queries,
    random_space,
    selected,
    space_of,
    truth,
)


@pytest.mark.parametrize("rows", [63, 64, 150])
def test_queries_follow_three_valued_logic(rows):
    space = random_space(0, rows)
    queries = random_queries(space, 1, 60, 0, conditions=4, terms=3)
    expected = np.array([truth(space, query) for query in queries])
    assert (as_masks(space, rows_of(space.bitmaps, queries)) == (expected == TRUE)).all()
    assert (as_masks(space, rows_of(space.bitmaps, queries, or_unknown=True)) == (expected != FALSE)).all()


def test_a_negated_rule_is_sqls_not():
    space = random_space(2)
    rules = random_queries(space, 3, 60, 1, conditions=3)
    negations = rules.copy()
    negate(space.bitmaps, negations)
    for rule, negation in zip(rules, negations, strict=True):
        assert (truth(space, negation) == TRUE - truth(space, rule)).all()


def test_a_disjunction_selects_the_rows_of_either():
    space = random_space(4)
    left, right = random_queries(space, 5, 40, 0, terms=2), random_queries(space, 6, 40, 0, terms=2)
    for one, other, both in zip(left, right, disjoined(left, right), strict=True):
        assert (selected(space, both) == selected(space, one) | selected(space, other)).all()


def test_ranges_on_one_column_merge():
    rule = np.zeros(2, np.int64)
    assert all(conjoin(rule, literal_for(*bounds), 2) for bounds in [(0, 1, 8), (1, 2, 2), (0, 3, 9)])
    assert rule.tolist() == [literal_for(0, 3, 8), literal_for(1, 2, 2)]
    assert not conjoin(rule, literal_for(2, 1, 1), 2)


def test_minimised_queries_keep_their_rows_and_need_every_condition():
    space = random_space(7)
    queries = random_queries(space, 8, 200, 2, conditions=4, terms=2)
    shortest = minimised(space.bitmaps, queries)
    assert np.count_nonzero(shortest) < np.count_nonzero(queries)
    for query, short in zip(queries, shortest, strict=True):
        rows = selected(space, query)
        assert (selected(space, short) == rows).all()
        for place in np.flatnonzero(short):
            assert (selected(space, np.delete(short, place)) != rows).any()


def test_minimisation_finds_the_one_condition_that_does_for_two_and_opens_idle_bounds():
    space = space_of([[1, 2, 2, 1], [1, 1, 2, 2], [1, 1, 2, 1], [1, 1, 2, 3]], [True] * 4, [0, 0, 0, 1])
    three = [literal_for(2, 2, 2), literal_for(0, 2, 2), literal_for(1, 2, 2), 0]
    bounded = [in_term(literal_for(3, 2, 2), 1), in_term(literal_for(3, 1, 1), 2), 0, 0]
    short, opened = minimised(space.bitmaps, np.array([three, bounded]))
    assert short[short != 0].tolist() == [literal_for(2, 2, 2)]
    assert opened[opened != 0].tolist() == [in_term(literal_for(3, 1, 2), 1)]
