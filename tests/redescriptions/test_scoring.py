import numpy as np
import pandas as pd
import pytest

from sqlmine.errors import SqlmineError
from tests.redescriptions.tables import QUICK, findings, mixed, slow_jaccard, truths

FIGURES = ["jaccard", "chance_jaccard", "support", "union_size", "log10_p", "log10_weakest_p"]


def test_a_runs_own_queries_score_as_they_were_stored(db):
    run = db.mine_redescriptions(mixed(), **QUICK, holdout=0.3, missing="rejective")
    queries = run.redescription_queries.filter("pattern = 2").order("view_number").df()
    scored = db.score_redescription(queries.predicate.tolist(), run=run.name).df().iloc[0]
    names = [*FIGURES, "holdout_jaccard", "holdout_support"]
    assert scored[names].tolist() == findings(run).iloc[1][names].tolist()
    assert list(scored.query_supports) == queries.support.tolist()


def test_a_written_redescription_is_scored_in_sql(db):
    db.sql("CREATE TABLE numbers AS SELECT range AS x, nullif(range, 12) AS y FROM range(100)")
    call = "FROM sqlmine.score_redescription(['x < 20 -- low', 'y BETWEEN 10 AND 29'], source := 'numbers'"
    assert db.sql(f"SELECT jaccard, support, query_supports, holdout_jaccard {call})").fetchall() == [
        (9 / 30, 9, [20, 19], None)
    ]
    assert db.sql(f"SELECT jaccard {call}, missing := 'optimistic')").fetchall() == [(10 / 30,)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("a_sise > 1", "a_sise.*a_size"),
        ("a_size", "gives a DOUBLE"),
        ("a_size > 'big'", "fails on the row '1'"),
        ("(a_size || 'x')::INT > 1", "fails on the row '1'"),
        ("a_size >", "syntax error"),
        ("true) OR (false", "not a condition"),
        ("true; SELECT 1", "not a condition"),
        ("sum(a_size) > 1", "not a condition"),
    ],
)
def test_a_query_must_be_one_condition(db, query, message):
    db.connection.begin()
    with pytest.raises(SqlmineError, match=message) as refusal:
        db.score_redescription([query, "b_flag"], mixed())
    assert "\n" not in str(refusal.value)
    assert len(db.score_redescription(["a_size > (SELECT 1)", "b_flag"], mixed())) == 1
    db.connection.commit()


def test_scoring_needs_rows(db):
    with pytest.raises(SqlmineError, match="a source, or a run"):
        db.score_redescription(["true", "true"])
    with pytest.raises(SqlmineError, match="no rows"):
        db.score_redescription(["a_flag", "b_flag"], mixed().head(0))


def test_validation_measures_on_the_new_rows(db):
    run = db.mine_redescriptions(mixed(), **QUICK, run="old")
    db.load("later", mixed(1, rows=333))
    checked = db.sql("FROM sqlmine.validate_redescriptions('old', 'later')").df()
    pd.testing.assert_frame_equal(checked, run.validate_redescriptions("later").df())
    assert checked.jaccard.tolist() == [slow_jaccard(values) for values in truths(db, run, "later").values()]
    assert checked.mined_jaccard.tolist() == findings(run).jaccard.tolist()
    assert checked.confirmed[findings(run).significant].all()


def test_validation_confirms_nothing_on_unrelated_views(db):
    run = db.mine_redescriptions(mixed(), **QUICK)
    unrelated = mixed(1).assign(**mixed(2).filter(like="c_"))
    assert run.validate_redescriptions(unrelated).df().confirmed.tolist() == [False] * run.n_patterns


def test_validation_names_a_column_that_is_missing(db):
    run = db.mine_redescriptions(mixed(), **QUICK)
    with pytest.raises(SqlmineError, match="no column 'a_size'"):
        run.validate_redescriptions(mixed(1).drop(columns="a_size"))


def test_predict_names_the_first_redescription_that_holds(db):
    run = db.mine_redescriptions(mixed(), **QUICK)
    db.load("later", mixed(1))
    holds = np.array([(values == 1).all(0) for values in truths(db, run, "later").values()])
    expected = np.where(holds.any(0), holds.argmax(0) + 1, 0)
    assert db.predict(run.name, "later").df().pattern.fillna(0).tolist() == expected.tolist()
    assert len(set(expected)) > 5
