import sqlite3
from itertools import product

import numpy as np
import pandas as pd
import pytest
import sqlglot

import sqlmine
from sqlmine import SqlmineError
from sqlmine.core.runs import open_run
from sqlmine.core.session import open_workspace
from sqlmine.core.statements import Sql
from sqlmine.miners.pattern_pairs import MINER
from sqlmine.udfs.pattern_pairs.decision import MODES, decide, in_mode
from sqlmine.udfs.pattern_pairs.model import Votes
from tests.pattern_pairs.examples import patients, selected

FRESH = patients(400, seed=1, classes=3).sort_values("id").reset_index(drop=True)
FRESH.loc[::9, "ward"] = "never seen"


@pytest.fixture(scope="module")
def run():
    """Pure patterns and whole hulls, so that all six levels occur."""
    with sqlmine.connect() as db:
        db.load("fresh", FRESH)
        options = {"algorithm": "grown", "fuzziness": 0, "max_patterns": 40, "max_cuts": 5}
        yield db.mine_pattern_pairs(patients(classes=3), target="class", id="id", run="model", **options)


@pytest.fixture(scope="module")
def firing(run):
    """[kind][row, pair]"""
    pairs = run.patterns.df()
    return {
        kind: np.array([selected(run.database, predicate, "fresh") for predicate in pairs[kind]]).T
        for kind in ("prime", "spanned")
    }


def votes_of(run, firing):
    pairs = run.patterns.df()
    points = pd.get_dummies(pairs["class"]).to_numpy() * np.rint(1000 * pairs.weight.to_numpy())[:, None]
    return Votes(*((firing[kind] @ points).astype(np.int64) for kind in ("prime", "spanned")))


def table_five(prime, spanned):
    with_prime, with_spanned = np.flatnonzero(prime), np.flatnonzero(spanned)
    if len(with_spanned) == 1:
        return with_spanned[0], 1 if len(with_prime) == 1 else 3
    if len(with_spanned) > 1:
        return max(with_spanned, key=prime.__getitem__), 4
    if len(with_prime):
        return prime.argmax(), 2 if len(with_prime) == 1 else 5
    return -1, 6


@pytest.mark.parametrize("mode", MODES)
def test_sql_and_the_kernel_both_decide_as_table_five(run, firing, mode):
    votes = in_mode(votes_of(run, firing), mode)
    winners, levels = np.array([table_five(*row) for row in zip(*votes, strict=True)]).T
    assert set(levels) == {"pairs": {1, 2, 3, 4, 5, 6}, "prime": {2, 5, 6}, "spanned": {1, 4, 6}}[mode]
    assert np.array_equal(decide(votes), [winners, levels])
    predicted = run.predict("fresh", mode=mode).df()
    assert predicted.prediction.fillna("-").tolist() == ["abc-"[winner] for winner in winners]
    assert predicted.level.tolist() == levels.tolist()


def test_the_pattern_is_the_winners_weightiest_and_spanned_if_one_fires(run, firing):
    pairs = run.patterns.df()
    for row, (prediction, pattern) in enumerate(
        run.predict("fresh").select("prediction, pattern").fetchall()
    ):
        strength = (
            (pairs["class"] == prediction)
            * firing["prime"][row]
            * (pairs.weight + 99 * firing["spanned"][row])
        )
        assert pattern == (pairs.pattern[strength.idxmax()] if prediction else None)


def test_every_class_has_a_probability_and_the_prediction_is_the_likeliest(run, firing):
    predicted = run.predict("fresh", unrecognised="likeliest").df()
    votes = run.pair_votes("fresh").df()
    chances = votes.probability.to_numpy().reshape(-1, 3)
    assert np.allclose(chances.sum(axis=1), 1) and np.allclose(chances.max(axis=1), predicted.probability)
    assert ["abc"[likeliest] for likeliest in chances.argmax(axis=1)] == predicted.prediction.tolist()
    assert np.allclose(1000 * votes.votes, votes_of(run, firing).prime.ravel())


def test_probabilities_are_calibrated(db):
    fresh = patients(6000, seed=2).sort_values("id")
    predicted = db.mine_pattern_pairs(patients(1500), target="class", id="id").predict(fresh).df()
    predicted["right"] = predicted.prediction.to_numpy() == fresh["class"].to_numpy()
    bands = predicted.groupby(pd.qcut(predicted.probability, 5))[["probability", "right"]].mean()
    assert np.abs(bands.probability - bands.right).max() < 0.05


def test_a_missing_column_is_named(run):
    with pytest.raises(SqlmineError, match="'age'"):
        run.predict(FRESH.drop(columns="age"))


def test_the_standalone_select_gives_the_same_answers_on_sqlite(db):
    table, fresh = patients(classes=3).drop(columns="seen on"), FRESH.drop(columns="seen on")
    run = db.mine_pattern_pairs(table, target="class", id="id")
    with open_workspace(db.connection, "pattern_pairs") as work:
        select = MINER.standalone(work, open_run(work, run.name), Sql("fresh"))
    other = sqlite3.connect(":memory:")
    fresh.to_sql("fresh", other)
    answers = pd.read_sql(sqlglot.transpile(select, "duckdb", "sqlite")[0], other).sort_values("id")
    other.close()
    expected = run.predict(fresh).df().drop(columns="entity")
    pd.testing.assert_frame_equal(answers[expected.columns], expected, check_dtype=False)


def test_why_lists_the_pairs_that_fire(run, firing):
    listed = run.explain_pairs("fresh").select("entity, pattern, fires").fetchall()
    assert sorted(listed) == sorted(
        (str(FRESH.id[row]), pair + 1, "spanned" if firing["spanned"][row, pair] else "prime")
        for row, pair in zip(*np.nonzero(firing["prime"]), strict=True)
    )


def test_how_sure_gives_the_measured_accuracy_of_the_level(run):
    levels = run.pattern_pair_levels.filter("mode = 'pairs'").df().set_index("level")
    sure = run.explain_confidence("fresh").df()
    assert levels.tested.sum() == 240 and levels.accuracy[1] > levels.accuracy[5]
    assert sure.level.tolist() == run.predict("fresh").df().level.tolist()
    assert sure.level_accuracy.tolist() == levels.accuracy[sure.level].tolist()


def test_the_influence_of_columns_adds_up_to_the_lead_in_votes(run):
    votes = run.pair_votes("fresh").df().merge(run.predict("fresh").df().dropna(), on="entity")
    leads = votes.votes.where(votes["class"] == votes.prediction, -votes.votes).groupby(votes.entity).sum()
    influence = run.explain_columns("fresh").df().groupby("entity").influence.sum()
    assert np.allclose(influence[leads.index], leads, atol=1e-4)


def test_rows_can_be_chosen_by_id_in_sql_too(run):
    chosen = run.database.sql(
        "FROM sqlmine.explain_confidence('model', source := 'fresh', entities := [6, 3])"
    )
    assert chosen.df().entity.tolist() == ["3", "6"]
    with pytest.raises(SqlmineError, match="no row with the id '4'"):
        run.explain_pairs("fresh", entities=4)
    with pytest.raises(SqlmineError, match="no class 'z'"):
        run.explain_distance("fresh", towards="z")


@pytest.mark.parametrize(("mode", "towards"), [("pairs", None), ("prime", "2"), ("spanned", None)])
def test_distance_is_the_fewest_changes_that_turn_the_decision(db, mode, towards):
    levels = {"x": [0, 1, 2, 3, None], "y": [0, 1, 2, 3], "kind": ["p", "q", "r", None], "flag": [0, 1]}
    grid = pd.DataFrame(product(*levels.values()), columns=list(levels)).rename_axis("id").reset_index()
    score = grid.x.fillna(1) + grid.y + 2 * (grid.kind == "q") + grid.flag
    db.load("grid", grid.assign(target=(score // 3).clip(upper=2).astype(int)))
    run = db.mine_pattern_pairs("grid", target="target", id="id", fuzziness=0.1, max_patterns=15)
    decided = run.predict(mode=mode).df().prediction.fillna("-").to_numpy()
    cells = grid[list(levels)].astype(object).fillna("missing").to_numpy()
    changes = run.explain_distance(mode=mode, towards=towards).df()
    assert changes.entity.nunique() == len(grid) and changes.distance.max() > 1
    for row, steps in changes.groupby(changes.entity.astype(int)):
        differs = cells != cells[row]
        turned = (decided != decided[row]) & (decided == towards if towards else decided != "-")
        turned &= ~(differs & (cells == "missing")).any(axis=1)
        if not turned.any():
            assert steps.distance.isna().all()
            continue
        assert len(steps) == steps.distance.iloc[0] == differs[turned].sum(axis=1).min()
        others_kept = ~differs[:, [name not in set(steps.attribute) for name in levels]].any(axis=1)
        moved = selected(db, " AND ".join(steps.predicate), "grid") & others_kept
        assert set(decided[moved]) == {steps.becomes.iloc[0]}


def test_a_split_of_the_evaluation_is_a_run_with_that_holdout(db):
    table = patients().sort_values("id")
    options = {"target": "class", "id": "id", "seed": 3, "holdout": 0.3, "algorithm": "grown"}
    evaluated = db.evaluate_pattern_pairs(table, splits=1, **options).df().set_index(["mode", "class"])
    run = db.mine_pattern_pairs(table, **options)
    tested = run.entities.order("position").df().held_out.to_numpy()
    for mode, label in product(MODES, ("a", "b", "(all)")):
        rows = tested & ((table["class"] == label) | (label == "(all)")).to_numpy()
        predicted, actual = run.predict(mode=mode).df().prediction[rows], table["class"].to_numpy()[rows]
        true, lost = 100 * np.mean(predicted.to_numpy() == actual), 100 * predicted.isna().mean()
        assert evaluated.loc[mode, label].tolist()[:4] == pytest.approx(
            [rows.sum(), true, 100 - true - lost, lost], abs=1e-5
        )


def test_cross_validation_tests_each_row_once_a_repeat(db):
    table = patients(101)
    table.loc[0, "class"] = "lone"
    db.load("patients", table)
    evaluated = db.sql(
        "FROM sqlmine.evaluate_pattern_pairs('patients', target := 'class', folds := 3, splits := 2)"
    )
    counts = evaluated.filter("mode = 'pairs'").df().set_index("class")
    assert counts.tested.to_dict() == {**(2 * table["class"].value_counts()).to_dict(), "(all)": 202}
    assert counts.true_percent["lone"] == 0
    assert db.sql("FROM sqlmine.runs").fetchall() == []
