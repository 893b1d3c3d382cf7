"""Dissimilarity, DiffNorm and change points, on planted differences."""

from math import lgamma, log

import numpy as np
import pytest

from sqlmine import SqlmineError
from tests.code_table import twins
from tests.code_table.test_uses_scoring import frame_of, laplace_bits, stored_table


def planted(seed, n_rows, *itemsets):
    """Each itemset in two rows of five, and one of ten other items in every row."""
    random = np.random.default_rng(seed)
    return [
        frozenset(
            [random.integers(10), *(item for items in itemsets if random.random() < 0.4 for item in items)]
        )
        for _ in range(n_rows)
    ]


@pytest.fixture
def shops():
    everywhere, in_two, own = (10, 11, 12), (13, 14, 15), (16, 17, 18)
    return {
        "a": planted(0, 300, everywhere, in_two),
        "b": planted(1, 300, everywhere, in_two),
        "c": planted(2, 300, everywhere, own),
    }


@pytest.fixture
def run(db, shops):
    rows = [row for its_rows in shops.values() for row in its_rows]
    return db.mine_code_table(frame_of(rows, shop=np.repeat([*shops], 300)), id="id", target="shop", run="r")


def test_dissimilarity_is_the_twins(db, run, shops):
    def excess(own, other):
        bits = [
            sum(laplace_bits(row, stored_table(run, name), 19) for row in shops[own]) for name in (own, other)
        ]
        return bits[1] / bits[0] - 1

    found = {(own, other): rest for own, other, *rest in db.sql("FROM sqlmine.dissimilarity('r')").fetchall()}
    assert len(found) == 6
    for (own, other), figures in found.items():
        assert figures == pytest.approx([max(excess(own, other), excess(other, own)), excess(own, other)])
    assert found["a", "b"][0] < 0.05 < 0.5 < found["a", "c"][0]


def test_other_rows_are_one_more_group(db, shops):
    run = db.mine_code_table(frame_of(shops["a"]), id="id")
    near, far = (run.dissimilarity(frame_of(shops[name])).df().dissimilarity[0] for name in "bc")
    assert near < 0.05 < 0.5 < far
    used = run.diffnorm(frame_of(shops["c"])).filter("usage > 0 AND scope = 'own'").df()
    assert set(used.itemset[used["class"] == "The data frame"]) == {"16, 17, 18"}
    with pytest.raises(SqlmineError, match="one group only"):
        run.dissimilarity()
    with pytest.raises(SqlmineError, match="no items"):
        run.diffnorm(frame_of([{1}, set()]).iloc[1:])


def test_diffnorm_tells_shared_patterns_from_own(db, run):
    found = db.sql("""
        SELECT itemset, scope, string_agg(class, '' ORDER BY class) FROM sqlmine.diffnorm('r')
        WHERE usage > 0 GROUP BY ALL ORDER BY ALL
    """)
    assert found.fetchall() == [
        ("10, 11, 12", "all", "abc"),
        ("13, 14, 15", "some", "ab"),
        ("16, 17, 18", "own", "c"),
    ]


def test_diffnorms_figures_are_the_twins(run, shops):
    def data_bits(rows, patterns):
        usages, half = twins.usages(rows, patterns), (19 + len(patterns)) / 2
        savings = sum(lgamma(usage + 0.5) - lgamma(0.5) for usage in usages.values())
        return (lgamma(usages.total() + half) - lgamma(half) - savings) / log(2)

    found = run.diffnorm().df()
    found["items"] = [frozenset(map(int, text.split(", "))) for text in found.itemset]
    for name, rows in shops.items():
        own = found[found["class"] == name]
        taken = list(own["items"][own.usage > 0])
        assert own.support.tolist() == [twins.support(rows, items) for items in own["items"]]
        assert own.usage.tolist() == [twins.usages(rows, taken)[items] for items in own["items"]]
        without = [data_bits(rows, [other for other in taken if other != items]) for items in own["items"]]
        assert own.saved_bits.tolist() == pytest.approx([bits - data_bits(rows, taken) for bits in without])


def test_groups_with_no_patterns_share_none(db):
    run = db.mine_code_table(frame_of([{1}, {2}, {1}, set()], kind=[*"aabc"]), id="id", target="kind")
    assert run.diffnorm().fetchall() == []
    assert np.isfinite(run.dissimilarity().df().dissimilarity).all()


@pytest.mark.parametrize("seed", range(3))
def test_changes_that_keep_every_items_share_are_found(db, seed):
    first, second = [(10, 11), (12, 13)], [(10, 12), (11, 13)]
    rows = planted(seed, 1130, *first) + planted(seed + 5, 900, *second) + planted(seed + 9, 700, *first)
    found = db.mine_code_table(frame_of(rows), id="id").change_points().df()
    assert found.step.tolist() == pytest.approx([1131, 2031], abs=20)
    assert found.rising[0] in ("10, 12", "11, 13")
    assert found.falling[0] in ("10, 11", "12, 13")


@pytest.mark.parametrize("seed", range(5))
def test_a_steady_stream_has_no_changes(db, seed):
    run = db.mine_code_table(frame_of(twins.baskets(seed, 4000, n_items=30)), id="id")
    assert run.change_points(block_size=100, min_difference=0).fetchall() == []


def test_the_stream_follows_order_by(db):
    rows = planted(0, 500, (10, 11, 12)) + planted(1, 500, (13, 14))
    db.load(
        "log", frame_of(rows, day=range(5000, 6000)).assign(id=np.random.default_rng(0).permutation(1000))
    )
    run = db.mine_code_table("log", id="id", item="items", run="r")
    [(step, day)] = db.sql(
        "SELECT step, starts_at FROM sqlmine.change_points('r', order_by := 'day')"
    ).fetchall()
    assert int(day) == 4999 + step == pytest.approx(5500, abs=10)
    assert (
        run.change_points().fetchall()
        == run.change_points(order_by="day", min_difference=99).fetchall()
        == []
    )
    with pytest.raises(SqlmineError, match="too few"):
        run.change_points(block_size=600)
    db.sql("UPDATE log SET day = NULL WHERE id = 3")
    with pytest.raises(SqlmineError, match="no value in the order_by"):
        run.change_points(order_by="day")
