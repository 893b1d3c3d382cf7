import numpy as np
import pytest

from sqlmine.udfs.redescriptions.literals import literal_for
from sqlmine.udfs.redescriptions.memory import admitted, normalised
from sqlmine.udfs.redescriptions.pool import joined, pool_of
from sqlmine.udfs.redescriptions.refinement import completed, replaced, tightened, widened
from sqlmine.udfs.redescriptions.rules import usable_rules
from tests.redescriptions.twins import (
    GO_ON,
    SETTINGS,
    jaccard,
    masks_of,
    random_queries,
    random_redescriptions,
    random_space,
    selected,
    space_of,
)


@pytest.fixture
def space():
    return random_space(0)


@pytest.fixture
def pool(space):
    pool = pool_of(space, random_redescriptions(space, 1, 150, conditions=1))
    return pool.take(pool.jaccard > 0.02)


@pytest.fixture
def rules(space):
    return usable_rules(space, 2, random_queries(space, 9, 60, 2))


def best_by_trying_all(space, pool, rules, change):
    """For each redescription, the Jaccard indices that the rules give it, best first."""
    for queries in pool.queries:
        *others, own = (selected(space, query) for query in queries)
        trials = [[*others, change(own, selected(space, rule))] for rule in rules.queries]
        yield sorted((jaccard(masks) for masks in trials if np.all(masks, axis=0).sum() >= 3), reverse=True)


def test_completion_keeps_the_best_rules(space, pool, rules):
    queries = pool.queries.copy()
    queries[:, 2] = 0
    trials = best_by_trying_all(space, pool, rules, lambda own, rule: rule)
    expected = [value for values in trials for value in values[:2] if value >= 0.2]
    assert len(expected) > 10
    assert completed(space, pool_of(space, queries), rules, 0.2, 2, GO_ON).jaccard.tolist() == expected


@pytest.mark.parametrize(("refine", "change"), [(replaced, lambda own, rule: rule), (widened, np.logical_or)])
def test_refinement_by_rules_takes_the_best_and_only_gains(space, pool, rules, refine, change):
    trials = zip(pool.jaccard, best_by_trying_all(space, pool, rules, change), strict=True)
    expected = [values[0] for before, values in trials if values and values[0] > before]
    assert len(expected) > 5
    assert refine(space, pool, rules, GO_ON).jaccard.tolist() == expected


def test_conjunctive_refinement_keeps_the_support_and_shrinks_the_union(space, pool):
    after = tightened(space, pool, pool, GO_ON)
    assert (after.support == pool.support).all()
    assert (after.jaccard >= pool.jaccard).all()
    assert (after.jaccard > pool.jaccard).sum() > 5
    assert after.jaccard.tolist() == [jaccard(masks_of(space, queries)) for queries in after.queries]


def ranges(space, *bounds):
    """Redescriptions with one range on each of the first columns."""
    queries = space.blank(len(bounds))
    for number, redescription in enumerate(bounds):
        for view, (low, high) in enumerate(redescription):
            queries[number, view, 0] = literal_for(view, low, high)
    return pool_of(space, queries)


def counting_space(views, **settings):
    return space_of([range(1, 41)] * views, [True] * views, range(views), SETTINGS._replace(**settings))


def test_a_full_store_trades_a_like_and_worse_one_for_the_newcomer():
    space = counting_space(2, max_stored=2)
    store = ranges(space, [(1, 10), (1, 20)], [(31, 40), (21, 40)])
    like, unlike = ranges(space, [(1, 9), (1, 9)]), ranges(space, [(15, 18), (15, 18)])
    assert admitted(space, store, like, GO_ON).jaccard.tolist() == [1.0, 0.5]
    assert (admitted(space, store, unlike, GO_ON).queries == store.queries).all()


def test_equal_supports_merge_into_the_more_accurate():
    space = counting_space(2)
    store = admitted(space, ranges(space, [(1, 10), (1, 20)]), ranges(space, [(1, 10), (1, 11)]), GO_ON)
    assert store.jaccard.tolist() == [10 / 11]


def test_memory_sheds_incomplete_redescriptions_and_then_selects():
    space = counting_space(3, work_set_size=4, max_stored=8, max_patterns=2)
    complete = ranges(space, *([(low, low + 4)] * 3 for low in range(1, 8)))
    partial = ranges(space, [(20, 30)] * 2)
    assert normalised(space, joined([partial, complete.take(np.arange(3))])).size == 4
    assert normalised(space, joined([partial, complete.take(np.arange(5))])).has_view.all()
    assert normalised(space, complete).size == 2
