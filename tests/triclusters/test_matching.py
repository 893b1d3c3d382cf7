import numpy as np
import pytest
from pytest import approx

from sqlmine import SqlmineError
from sqlmine.demo import load_demo_tables
from tests.triclusters import twins
from tests.triclusters.tensors import boxes_of, planted


@pytest.fixture
def run(db):
    load_demo_tables(db)
    return db.mine_triclusters("motions", target="outcome", holdout=0.3, run="moves")


def test_scores_equal_their_twin(db):
    values = planted(31)[0]
    run = db.mine_triclusters(values, scale="none", max_patterns=3)
    boxes, scores = boxes_of(run), run.match_triclusters().df()
    for row in scores.itertuples():
        assert row.score == approx(twins.outside_score(values, boxes[row.pattern], 0, int(row.entity)))
        assert row.matches == (int(row.entity) in boxes[row.pattern][0])


def test_bitmaps_and_holdout_lift_follow_the_matching_rule(db, run):
    matches = run.match_triclusters().df().query("matches")
    members = run.members.df()
    outcomes = (
        db.sql("SELECT DISTINCT observation::VARCHAR AS observation, outcome FROM motions")
        .df()
        .set_index("observation")
        .outcome
    )
    held_out = outcomes[run.entities.df().query("held_out").entity]
    for row in run.patterns.df().itertuples():
        matched = held_out[held_out.index.isin(matches[matches.pattern == row.pattern].entity)]
        assert set(matched.index) == set(members[(members.pattern == row.pattern) & members.held_out].entity)
        lift = (matched == row.outcome).mean() / (held_out == row.outcome).mean()
        assert row.holdout_lift == approx(lift, nan_ok=True)


def test_predict_needs_no_outcome_and_gives_a_row_an_observation(db, run):
    db.sql(
        "CREATE TABLE unseen AS SELECT * EXCLUDE (outcome) REPLACE (context::DOUBLE AS context) FROM motions"
    )
    predicted = db.sql("FROM sqlmine.predict('moves', 'unseen')").df()
    truth = dict(
        db.sql("SELECT DISTINCT observation::VARCHAR AS observation, outcome FROM motions").fetchall()
    )
    answered = predicted.query("probability > 0.8")
    assert len(predicted) == 80 and len(answered) >= 20
    assert np.mean(answered.prediction == answered.entity.map(truth)) > 0.9
    every = run.predict("unseen", all_matches=True).df().dropna(subset="pattern")
    assert len(every) == run.match_triclusters().df().matches.sum() > len(answered)


def test_too_few_cells_do_not_match_and_none_is_an_error(db, run):
    scores = run.match_triclusters(db.sql("FROM motions WHERE context < 2")).df()
    assert not scores.query("coverage < 0.5").matches.any() and (scores.coverage < 0.5).any()
    with pytest.raises(SqlmineError, match="none of the variables"):
        run.predict(db.sql("SELECT * REPLACE (context + 500 AS context) FROM motions"))


def test_verify_passes_and_notices_a_changed_value(db, run):
    assert all(passed for _, passed, _ in run.verify().fetchall())
    db.sql("UPDATE motions SET value = value * 2 WHERE context = 50")
    assert not {check: passed for check, passed, _ in run.verify().fetchall()}["msr"]
