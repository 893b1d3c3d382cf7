"""Covers, bits, classes and anomalies, against twins that read only the stored tables."""

from itertools import combinations
from math import log2

import numpy as np
import pandas as pd
import pytest

from sqlmine import SqlmineError
from sqlmine.demo import load_demo_tables
from sqlmine.udfs.code_table import coding
from tests.code_table import twins


def frame_of(rows, **columns):
    return pd.DataFrame({"id": range(len(rows)), "items": [sorted(map(int, row)) for row in rows], **columns})


def stored_table(run, its_class=None):
    """Each entry's usage, in cover order."""
    entries = run.patterns.select("class, itemset, usage").fetchall()
    return {
        frozenset(map(int, items.split(", "))): usage for own, items, usage in entries if own == its_class
    }


def patterns_of(table):
    return [itemset for itemset in table if len(itemset) > 1]


def laplace_bits(row, table, n_items):
    total = sum(table.values()) + len(patterns_of(table)) + n_items + 1
    return sum(log2(total / (table.get(part, 0) + 1)) for part in twins.cover(row, patterns_of(table)))


@pytest.fixture
def two_classes(db):
    rows = twins.baskets(1, 200) + [frozenset(11 - item for item in row) for row in twins.baskets(2, 90)]
    return db.mine_code_table(frame_of(rows, kind=["a"] * 200 + ["b"] * 90), id="id", target="kind")


@pytest.mark.parametrize("seed", range(3))
def test_every_cover_is_the_twins_and_decodes_to_its_row(db, seed):
    run, new = db.mine_code_table(frame_of(twins.baskets(seed)), id="id"), twins.baskets(seed + 9, n_items=14)
    covers, patterns = run.cover_rows(frame_of(new)).df(), patterns_of(stored_table(run))
    for index, row in enumerate(new):
        parts = [
            frozenset(map(int, text.split(", "))) for text in covers.itemset[covers.entity == str(index)]
        ]
        assert parts == twins.cover(row, patterns)
        assert sorted(item for part in parts for item in part) == sorted(row)
    assert set(covers.itemset[covers.is_unseen]) == {"12", "13"}


def test_covers_of_the_mined_rows_add_up_to_the_stored_usages(db):
    load_demo_tables(db)
    run = db.mine_code_table("tumours", id="id", columns=["mean *", "diagnosis"], holdout=0.2, run="r")
    counted = db.sql("""
        SELECT pattern, itemset, count(*) FROM sqlmine.cover_rows('r') JOIN sqlmine.entities USING (entity)
        WHERE NOT held_out GROUP BY ALL ORDER BY pattern
    """)
    assert counted.fetchall() == run.patterns.filter("usage > 0").select("pattern, itemset, usage").fetchall()


def test_bits_and_probabilities_are_the_twins(two_classes, monkeypatch):
    monkeypatch.setattr(coding, "CHUNK_ROWS", 64)
    new = twins.baskets(3)
    expected = np.array(
        [[laplace_bits(row, stored_table(two_classes, own), 12) for own in "ab"] for row in new]
    )
    for prior, weights in ((True, [200, 90]), (False, [1, 1])):
        found, odds = two_classes.row_bits(frame_of(new), prior=prior).df(), 2.0**-expected * weights
        assert found.bits.tolist() == pytest.approx(expected.ravel())
        assert found.probability.tolist() == pytest.approx((odds / odds.sum(axis=1, keepdims=True)).ravel())
        predicted = two_classes.predict(frame_of(new), prior=prior).df()
        assert predicted.prediction.tolist() == ["ab"[index] for index in odds.argmax(axis=1)]


def test_a_prediction_names_the_first_pattern_of_its_cover(two_classes):
    predicted, covers = two_classes.predict().df(), two_classes.cover_rows(as_class="b").df()
    firsts = covers[covers.itemset.str.contains(",")].groupby("entity").pattern.first()
    named = predicted[predicted.prediction == "b"].dropna(subset="pattern")
    assert len(named) > 20
    assert named.pattern.tolist() == firsts[named.entity].tolist()


def test_an_unseen_item_costs_most_and_favours_no_class(two_classes):
    bits = two_classes.row_bits(frame_of([{99}, *({item} for item in range(12))])).df().bits
    assert bits[0] == bits[1] > bits[2:].max()


def test_long_rows_lists_and_doubles_are_the_same_baskets(db):
    lists = frame_of(twins.baskets(4))
    long = lists.explode("items").astype({"items": float})
    run = db.mine_code_table(lists, id="id")
    assert run.row_bits(long.sample(frac=1, random_state=0)).fetchall() == run.row_bits().fetchall()
    with pytest.raises(SqlmineError, match="id is required"):
        run.row_bits(long[["items"]])


def test_new_values_and_gaps_in_a_wide_table(db):
    db.sql("""
        CREATE TABLE pets AS
        SELECT ['cat', 'o''dog'][i % 2 + 1] AS "value", i % 2 * 9 + i / 99 AS position FROM range(60) AS t(i)
    """)
    new = pd.DataFrame({"value": ["cat", "eel", None], "position": [np.nan, 1e9, np.nan]})
    found = db.mine_code_table("pets").find_anomalies(new).df()
    assert found.explanation[0].startswith("value is cat (")
    assert found.explanation[1].startswith("value has a new value (never seen, ")
    assert (found.is_anomaly[1], found.bits[2]) == (True, 0)


@pytest.mark.parametrize("holdout", [0, 0.3])
def test_the_threshold_is_cantellis_on_the_normal_rows(db, holdout):
    run = db.mine_code_table(frame_of(twins.baskets(5, 300)), id="id", holdout=holdout)
    held_out = run.entities.order("position").df().held_out
    normal = run.row_bits().df().bits[held_out == bool(holdout)].to_numpy()
    found = run.find_anomalies(frame_of([*twins.baskets(6), {50, 51, 52, 53}]), false_alarms=0.2).df()
    assert found.threshold.tolist() == pytest.approx([normal.mean() + 2 * normal.std()] * 151)
    assert found.p_value.tolist() == [(1 + (normal >= bits).sum()) / (1 + len(normal)) for bits in found.bits]
    assert found.is_anomaly.iloc[-1]
    own = run.find_anomalies(threshold=9).df()
    assert own.is_anomaly.tolist() == (own.bits > 9).tolist()


def test_rows_added_to_the_source_do_not_move_the_threshold(db):
    db.load("sales", frame_of(twins.baskets(5)))
    run = db.mine_code_table("sales", id="id")
    before = run.find_anomalies().df().threshold[0]
    db.sql("INSERT INTO sales VALUES (-1, range(40))")
    after = run.find_anomalies().df()
    assert (after.threshold[0], after.is_anomaly[0]) == (before, True)
    db.sql("DROP TABLE sales")
    assert len(run.row_bits(frame_of([{1}])).df()) == 1
    with pytest.raises(SqlmineError, match="mined from sales"):
        run.find_anomalies(frame_of([{1}]))


@pytest.mark.parametrize("is_new", [False, True])
def test_unexpected_pairs_are_the_twins(db, is_new):
    mined = twins.baskets(7)
    run, asked = db.mine_code_table(frame_of(mined), id="id"), twins.baskets(8) if is_new else mined
    patterns = patterns_of(stored_table(run))

    def score(row):
        rows = [*mined, row] if is_new else mined
        ratios = [
            twins.support(rows, one)
            * twins.support(rows, other)
            / len(rows)
            / twins.support(rows, one | other)
            for one, other in combinations(twins.cover(row, patterns), 2)
        ]
        return log2(max([1, *ratios]))

    found = run.unexpected_pairs(frame_of(asked) if is_new else None).df()
    assert found.score.tolist() == pytest.approx([score(row) for row in asked])
    assert found.itemset.isna().tolist() == (found.score == 0).tolist()


def test_two_common_patterns_that_never_meet_are_an_unexpected_pair(db):
    run = db.mine_code_table(frame_of([{1, 2}, {3, 4}] * 50), id="id")
    [found] = run.unexpected_pairs(frame_of([{1, 2, 3, 4}])).df().itertuples()
    assert ({found.itemset, found.other_itemset}, found.observed) == ({"1, 2", "3, 4"}, 1)
    assert found.is_anomaly


@pytest.mark.parametrize("name", ["predict", "row_bits", "cover_rows", "find_anomalies", "unexpected_pairs"])
def test_sql_row_order_and_no_rows(db, two_classes, name):
    call, new = getattr(two_classes, name), frame_of(twins.baskets(3, n_items=14))
    db.load("shuffled", new.sample(frac=1, random_state=0))
    assert db.sql(f"FROM sqlmine.{name}('{two_classes.name}', 'shuffled')").fetchall() == call(new).fetchall()
    assert call(db.sql("FROM shuffled LIMIT 0")).fetchall() == []


def test_misuse_is_explained(db, two_classes):
    with pytest.raises(SqlmineError, match="no class 'c'"):
        two_classes.cover_rows(as_class="c")
    with pytest.raises(SqlmineError, match="no column 'items'"):
        two_classes.predict(pd.DataFrame({"id": [1]}))
    with pytest.raises(SqlmineError, match="Mine it with a target"):
        db.mine_code_table(frame_of(twins.baskets(0)), id="id").predict()
