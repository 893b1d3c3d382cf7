import time

import numpy as np
import pandas as pd
import pytest

import sqlmine
from sqlmine import SqlmineError
from tests.pattern_pairs.examples import patients, selected

ALGORITHMS = ["boosted", "grown", "prime", "strong", "exact"]


def mine(db, table, **options):
    db.load("patients", table, replace=True)
    return db.mine_pattern_pairs("patients", **{"target": "class", "id": "id", **options})


def findings(run):
    return run.patterns.df().drop(columns="run"), run.pattern_pair_levels.df().drop(columns="run")


def assert_same(one, other):
    for first, second in zip(findings(one), findings(other), strict=True):
        pd.testing.assert_frame_equal(first.filter(regex="^(?!holdout)"), second.filter(regex="^(?!holdout)"))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_stored_pairs_equal_recomputed_ones_and_keep_every_limit(db, algorithm):
    table = patients(classes=3).sort_values("id")
    table.iloc[::17, -1] = None
    limits = {"fuzziness": 0.05, "max_patterns": 12, "max_conditions": 3, "max_cuts": 6}
    run = mine(db, table, algorithm=algorithm, holdout=0.25, **limits)
    mined = ~run.entities.order("position").df().held_out.to_numpy()
    bitmaps = {row[:2]: row[2] for row in run.supports.select("pattern, part, bitmap::VARCHAR").fetchall()}
    conditions, pairs = run.conditions.filter("part = 'support'").df(), run.patterns.df()
    assert 3 <= len(pairs) <= 12 and pairs["class"].nunique() == 3
    for pair in pairs.to_dict("records"):
        own = (table["class"] == pair["class"]).to_numpy()
        other = table["class"].notna().to_numpy() & ~own
        prime, spanned = selected(db, pair["prime"]), selected(db, pair["spanned"])
        for part, rows in (("support", prime), ("spanned", spanned)):
            assert bitmaps[pair["pattern"], part] == "".join(map(str, rows * 1)).ljust(256, "0")
        assert pair["coverage"] == (prime & own & mined).sum() == (spanned & own & mined).sum()
        assert pair["errors"] == (prime & other & mined).sum() <= 0.05 * (other & mined).sum()
        assert pair["spanned_errors"] == (spanned & other & mined).sum()
        assert pair["holdout_coverage"] == (prime & own & ~mined).sum()
        assert pair["holdout_errors"] == (prime & other & ~mined).sum()
        assert not (spanned & ~prime).any()
        parts = set(conditions.predicate[conditions.pattern == pair["pattern"]])
        assert 1 <= len(parts) <= 3
        for dropped in parts:
            wider = selected(db, " AND ".join(["true", *parts - {dropped}]))
            assert (wider & other & mined).sum() > pair["errors"]


@pytest.mark.parametrize("algorithm", ["boosted", "grown"])
def test_row_order_and_threads_change_nothing(db, algorithm):
    first = mine(db, patients(), algorithm=algorithm)
    with sqlmine.connect() as other:
        other.sql("SET threads = 1")
        assert_same(first, mine(other, patients().sample(frac=1, random_state=1), algorithm=algorithm))


def test_held_out_rows_do_not_touch_the_model(db):
    table = patients()
    first = mine(db, table, holdout=0.4)
    held_out = table.id.astype(str).isin(first.entities.filter("held_out").df().entity)
    others = patients(seed=5).assign(id=table.id, dose=lambda rows: rows.dose * 7)
    assert_same(first, mine(db, pd.concat([table[~held_out], others[held_out]]), holdout=0.4))


def test_every_kind_of_column_is_used_and_the_model_generalises(db):
    run = mine(db, patients(1000))
    assert set(run.pattern_pair_columns.df().attribute) == {"dose", "age", "ward", "smoker", "seen on"}
    assert run.pattern_pair_columns.df().importance.sum() == pytest.approx(1)
    fresh = patients(1000, seed=1).sort_values("id")
    accuracy = np.mean(run.predict(fresh).df().prediction.to_numpy() == fresh["class"].to_numpy())
    assert accuracy > 0.82
    assert run.metrics["cross_validated_accuracy"] == pytest.approx(accuracy, abs=0.04)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_equal_rows_of_different_classes_do_no_harm(db, algorithm):
    table = pd.DataFrame({"x": [*range(20)] * 3 + [3, 15], "class": ([0] * 10 + [1] * 10) * 3 + [1, 0]})
    run = db.mine_pattern_pairs(table, target="class", algorithm=algorithm, fuzziness=0)
    assert sorted(run.patterns.df().prime) == ['"x" < 10', '"x" >= 10']


@pytest.mark.parametrize("algorithm", ["boosted", "strong"])
def test_a_higher_value_of_a_monotone_column_never_speaks_against_its_class(db, algorithm):
    table = patients(120)
    run = mine(db, table, algorithm=algorithm, monotone={"age": "b", "Dose": "a", "smoker": "b"})
    tested = run.conditions.df().merge(run.patterns.df(), on="pattern")
    upward = tested[tested.lower_bound.notna()]
    assert set(upward["class"][upward.attribute == "age"]) == {"b"}
    assert set(upward["class"][upward.attribute == "dose"]) <= {"a"}
    ranks = [
        run.predict(table.assign(age=age)).df().prediction.map({"a": 0, "b": 2}).fillna(1)
        for age in (20, 45, 55, 79)
    ]
    assert (np.diff(ranks, axis=0) >= 0).all() and (ranks[0] < ranks[-1]).any()


def test_a_rare_class_is_found_and_weights_trade_precision_for_recall(db):
    def sample(seed):
        random = np.random.default_rng(seed)
        table = pd.DataFrame(random.normal(size=(4000, 4)), columns=list("wxyz"))
        risk = table.w + table.x + random.normal(size=4000) / 2
        return table.assign(rare=risk > risk.quantile(0.97))

    fresh, recalls = sample(1), []
    for weights in (None, {True: 4}, "balanced"):
        run = db.mine_pattern_pairs(sample(0), target="rare", class_weights=weights)
        predicted = run.predict(fresh).df().prediction
        recalls.append((predicted[fresh.rare] == "true").mean())
        if weights is None:
            assert (predicted == fresh.rare.map({True: "true", False: "false"})).mean() > 0.975
            chances = run.pair_votes(fresh).filter("class = 'true'").df().probability
            assert chances.mean() == pytest.approx(0.03, abs=0.006)
    assert 1 / 3 < recalls[0] < recalls[1] < recalls[2]


@pytest.mark.parametrize("votes", ["coverage", "equal"])
def test_unfitted_votes_share_out_a_hundred_a_class(db, votes):
    pairs = mine(db, patients(), algorithm="grown", votes=votes).patterns.df()
    claims = pairs.coverage if votes == "coverage" else pairs.coverage * 0 + 1
    assert np.allclose(
        pairs.weight, 100 * claims / claims.groupby(pairs["class"]).transform("sum"), atol=1e-3
    )


def test_the_exact_search_stops_in_time_with_the_best_so_far(db):
    table = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(600, 40))).add_prefix("x").assign(y=[0, 1] * 300)
    )
    db.mine_pattern_pairs(table[:20], target="y", algorithm="exact")
    started = time.process_time()
    run = db.mine_pattern_pairs(table, target="y", algorithm="exact", time_limit=1)
    assert time.process_time() - started < 4
    assert run.status == "time_limit" and run.patterns.df()["class"].nunique() == 2


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_nothing_found_gives_an_empty_run_with_a_reason(db, algorithm):
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "class": [0, 1, 1, 0]})
    run = db.mine_pattern_pairs(table, target="class", algorithm=algorithm, fuzziness=0, max_conditions=1)
    assert run.n_patterns == 0 and "No pattern" in run.notes[0]
    assert run.predict().select("prediction, level").distinct().fetchall() == [(None, 6)]
    assert run.explain_pairs().fetchall() == []


def test_two_rows_are_enough(db):
    run = db.mine_pattern_pairs(pd.DataFrame({"x": [1.5, 4], "class": ["a", "b"]}), target="class")
    assert run.predict().df().prediction.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (patients()[:0], {}, "has no rows"),
        (patients()[:1], {}, "only one class"),
        (patients(), {"target": "clas"}, "Did you mean 'class'"),
        (patients(900), {"target": "dose"}, "limit is 200 classes"),
        (patients(), {"fuzziness": 2}, "fuzziness must be"),
        (patients(), {"algorithm": "strng"}, "Did you mean 'strong'"),
        (patients(), {"class_weights": {"c": 2}}, "no class 'c', which class_weights"),
        (patients(), {"class_weights": {"a": 0}}, "class_weights"),
        (patients(), {"monotone": {"ward": "a"}}, "'ward' cannot be monotone"),
        (patients(), {"monotone": {"agee": "a"}}, "Did you mean 'age'"),
        (patients(), {"monotone": {"age": "up"}}, "no class 'up', which monotone"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(db, table, options, message):
    with pytest.raises(SqlmineError, match=message):
        mine(db, table, **options)
    assert db.sql("FROM sqlmine.runs").fetchall() == []


def test_a_search_too_large_for_memory_is_refused(db):
    db.sql("SET memory_limit = '50MB'")
    with pytest.raises(SqlmineError, match="lower max_cuts"):
        mine(db, patients(), max_patterns=100_000)


def test_sql_and_python_mine_alike(db):
    first = mine(db, patients(), class_weights={"a": 2}, monotone={"age": "b"})
    options = "target := 'class', id := 'id', class_weights := {a: 2}, monotone := {age: 'b'}, run := 'sql'"
    db.sql(f"CALL sqlmine.mine_pattern_pairs('patients', {options})").fetchall()
    assert_same(first, db.run("sql"))


def test_holdout_accuracy_is_that_of_predict_on_the_held_out_rows(db):
    table = patients(400, seed=3, classes=3).sort_values("id").reset_index(drop=True)
    run = mine(db, table, holdout=0.3)
    held_out = run.entities.order("position").df().held_out
    right = run.predict().order("entity::INTEGER").df().prediction == table["class"]
    assert 0.5 < run.metrics["holdout_accuracy"] == right[held_out].mean() < 1
    assert "holdout_accuracy" not in mine(db, table).metrics
