import numpy as np
import pytest

from sqlmine.udfs.redescriptions.literals import column_of, literal_for
from sqlmine.udfs.redescriptions.queries import rows_of
from sqlmine.udfs.redescriptions.rules import Grower, subspace_size
from tests.redescriptions.twins import GO_ON, SETTINGS, random_queries, random_space, selected, space_of


def squared_error(targets):
    return ((targets - targets.mean(axis=0)) ** 2).sum()


def gain(targets, left, right):
    return squared_error(targets[left | right]) - squared_error(targets[left]) - squared_error(targets[right])


def best_gain(space, targets, rows):
    gains = [0.0]
    for column in space.views.members(0):
        codes = space.codes[column]
        for code in range(1, space.bitmaps.last_code[column]):
            left = (
                rows & (codes > 0) & ((codes <= code) if space.bitmaps.ordered[column] else (codes == code))
            )
            right = rows & (codes > 0) & ~left
            if min(left.sum(), right.sum()) >= space.limits.min_support:
                gains.append(gain(targets, left, right))
    return max(gains)


@pytest.mark.parametrize("seed", range(4))
def test_every_split_is_the_best_there_is(seed):
    space = random_space(seed, min_support=6)
    targets = np.array([selected(space, query) for query in random_queries(space, seed, 9, 1)]).T.copy()
    rules = Grower(space, space.random(), GO_ON).tree("trees", 0, space.codes, targets)
    nodes = [np.ones(space.limits.rows, bool), *(selected(space, rule) for rule in rules)]
    assert len(rules) >= 8
    for number in range(1, len(nodes), 2):
        left, right = nodes[number : number + 2]
        parent = next(rows for rows in reversed(nodes[:number]) if not ((left | right) & ~rows).any())
        assert gain(targets, left, right) == pytest.approx(best_gain(space, targets, parent))


def test_a_full_rule_is_only_tightened():
    space = random_space(5, use_and=False)
    targets = rows_of(space.bitmaps, random_queries(space, 5, 30, 1))
    rules = Grower(space, space.random(), GO_ON).main_rules(0, targets).queries
    assert len(rules) > 2
    assert (np.count_nonzero(rules, axis=1) == 1).all()


def test_the_start_finds_columns_that_depend_on_each_other():
    random = np.random.default_rng(0)
    codes = random.integers(1, 3, (4, 600))
    codes[1] = codes[0]
    space = space_of(codes, [True] * 4, [0, 0, 0, 1], SETTINGS._replace(depth=3))
    rules = Grower(space, space.random(), GO_ON).initial_rules(0)
    assert {0, 1} & set(column_of(rules.queries[rules.queries != 0]).tolist())
    assert all(selected(space, rule).sum() >= 3 for rule in rules.queries)
    assert not any(
        {literal_for(0, 1, 1), literal_for(1, 2, 2)} <= set(rule.tolist()) for rule in rules.queries
    )


@pytest.mark.parametrize("forest", ["subspaces", "extra_trees", "output_selections"])
def test_a_forest_adds_rules_that_one_tree_lacks(forest):
    space = random_space(6, settings=SETTINGS._replace(forest=forest))
    grower, targets = (
        Grower(space, space.random(), GO_ON),
        rows_of(space.bitmaps, random_queries(space, 6, 30, 1)),
    )
    plain, added = grower.main_rules(0, targets), grower.supplementing_rules(0, targets)
    assert len({rows.tobytes() for rows in added.rows} - {rows.tobytes() for rows in plain.rows}) > 10
    assert set(column_of(added.queries[added.queries != 0]).tolist()) <= set(space.views.members(0).tolist())


def test_subspaces_have_the_papers_size():
    assert [subspace_size(columns, 20) for columns in (1, 16, 309)] == [1, 4, 64]
