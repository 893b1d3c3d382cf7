import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks

from sqlmine.sklearn import CodeTableAnomalyDetector, CodeTableClassifier, PatternPairClassifier
from tests.cases import CASES, create_table

PATIENTS = CASES["pattern_pairs"].frame().astype({"ward": "category"})
X, Y = PATIENTS.drop(columns=["id", "outcome"]), PATIENTS["outcome"]
ESTIMATORS = [PatternPairClassifier(), CodeTableClassifier(), CodeTableAnomalyDetector()]
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
every_classifier = pytest.mark.parametrize("estimator", ESTIMATORS[:2], ids=repr)


@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@every_estimator
def test_column_names_must_match(estimator):
    estimator_checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.parametrize(
    ("estimator", "miner"),
    [(PatternPairClassifier(), "pattern_pairs"), (CodeTableClassifier(), "code_table")],
)
def test_a_classifier_agrees_with_the_calls(db, estimator, miner):
    noisy = Y.where(np.arange(len(Y)) % 7 > 0, "ill")
    create_table(db.connection, "patients", X.assign(outcome=noisy))
    run = getattr(db, f"mine_{miner}")("patients", target="outcome")
    called = run.predict(**({"unrecognised": "likeliest"} if miner == "pattern_pairs" else {})).df()
    fitted = clone(estimator).fit(X, noisy)
    assert fitted.predict(X).tolist() == called["prediction"].tolist()
    assert fitted.predict_proba(X).max(axis=1) == pytest.approx(called["probability"])
    assert fitted.metrics_ == pytest.approx(run.metrics)


def test_the_detector_agrees_with_the_call_and_flags_a_mixture(db):
    mixed = X.head(1).assign(pulse=65, fever=36.5, ward="west", marker=5.0, cough=False)
    found = db.mine_code_table(X).find_anomalies().df()
    fitted = CodeTableAnomalyDetector(contamination="auto").fit(X)
    assert fitted.score_samples(X) == pytest.approx(-found["bits"])
    assert (fitted.predict(X) == -1).tolist() == found["is_anomaly"].tolist()
    assert fitted.predict(mixed).tolist() == [-1]
    with pytest.raises(ValueError, match="contamination"):
        CodeTableAnomalyDetector(contamination=2).fit(X)


@every_classifier
def test_names_and_categories_are_kept(estimator):
    zones = pd.Series([10, 20, 30, None] * 30, dtype="Int64").astype("category")
    rows, classes = (
        pd.DataFrame({"post code": zones, "class": np.arange(120) % 7}),
        (zones == 20).to_numpy(bool),
    )
    fitted = clone(estimator).fit(rows, classes)
    assert "post code is 20" in fitted.patterns_.to_string()
    new = pd.DataFrame({"post code": pd.Categorical([30, 20, 99]), "class": 1}, index=[5, 3, 4])
    assert fitted.predict(new)[:2].tolist() == [False, True]
    assert {0, 1} <= set(fitted.explain(new).index)


def test_class_weights_and_polars():
    coin = np.arange(len(X)) // 3 % 2
    fitted = PatternPairClassifier(class_weight={1: 1000}).fit(pl.from_pandas(X), coin)
    assert fitted.feature_names_in_.tolist() == list(X)
    assert fitted.predict(X).mean() > 0.9


def test_a_list_column_is_read_as_baskets():
    baskets = CASES["code_table"].frame().groupby("basket").agg(list)
    kinds = baskets.index % 3
    assert CodeTableClassifier().fit(baskets, kinds).score(baskets, kinds) > 0.95


def test_names_that_sql_cannot_tell_apart_are_refused():
    with pytest.raises(ValueError, match="letter case"):
        PatternPairClassifier().fit(X.assign(PULSE=1), Y)


def test_threads_fit_and_predict_at_once():
    with ThreadPoolExecutor(3) as pool:
        results = list(
            pool.map(lambda _: CodeTableClassifier().fit(X, Y).predict_proba(X).tolist(), range(3))
        )
    assert results[0] == results[1] == results[2]


def test_a_grid_search_is_pickled_to_another_process():
    search = GridSearchCV(PatternPairClassifier(), {"max_patterns": [2, 4]}, cv=2).fit(X, Y)
    script = "import pickle, sys; model, X, y = pickle.load(sys.stdin.buffer); print(model.score(X, y))"
    shown = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps((search, X, Y)), cwd=Path(__file__).parents[2]
    )
    assert float(shown) == search.score(X, Y) > 0.95


@pytest.mark.parametrize(("name", "shown"), [("outcome", "outcome"), (None, "class"), ("X", "sqlmine_class")])
def test_rules_name_the_class_as_y_does(name, shown):
    rows = pd.DataFrame({"x": np.arange(60) % 10})
    fitted = PatternPairClassifier().fit(rows, (rows.x > 4).rename(name))
    assert fitted.patterns_.description.str.contains(f", then {shown} is ").all()
