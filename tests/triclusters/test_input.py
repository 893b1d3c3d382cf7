import numpy as np
import pandas as pd
import pytest
from pytest import approx

from sqlmine import SqlmineError
from tests.triclusters import twins
from tests.triclusters.tensors import boxes_of, planted, recovery

VALUES, OUTCOMES, BLOCKS = planted(21, shape=(40, 4, 30), size=(10, 3, 12))
NAMES = ["a b", "it's", 'say "x"', "select"]


def long_frame(values=VALUES):
    observation, variable, context = np.indices(values.shape).reshape(3, -1)
    columns = {"observation": observation, "variable": np.array(NAMES)[variable], "context": context}
    return pd.DataFrame({**columns, "value": values.ravel(), "outcome": OUTCOMES[observation]})


@pytest.fixture
def long(db):
    db.load("long", long_frame())
    return "long"


def test_long_wide_array_and_sql_agree(db, long):
    wide = long_frame().pivot(index=["observation", "context", "outcome"], columns="variable", values="value")
    wide = wide.reset_index().rename(columns={"observation": "who", "context": "at"}).assign(note="text")
    db.sql("CALL sqlmine.mine_triclusters('long', value := 'value', target := 'outcome', "
           "search := 'refined', weights := [1, 1, 1], run := 'sql')").fetchall()  # fmt: skip
    wanted = db.sql("SELECT description, msr FROM sqlmine.triclusters ORDER BY pattern").fetchall()
    runs = [
        db.mine_triclusters(long, target="OUTCOME"),
        db.mine_triclusters(wide, observation="who", context="at", target="outcome"),
        db.mine_triclusters(VALUES, columns=NAMES, target=OUTCOMES),
    ]
    assert wanted and all(run.patterns.select("description, msr").fetchall() == wanted for run in runs)
    assert all(run.predict().fetchall() == runs[0].predict(long_frame()).fetchall() for run in runs)
    assert (
        runs[1].predict(VALUES).fetchall()
        == runs[2].predict(VALUES).fetchall()
        == runs[0].predict().fetchall()
    )


@pytest.mark.parametrize(
    "context",
    [
        "TIMESTAMP '2020-01-01' + to_hours(context)",
        "context::VARCHAR",
        "'step ' || (100 + context)",
        "context / 4",
    ],
)
def test_contexts_of_any_type_keep_their_order(db, long, context):
    db.sql(f"CREATE VIEW other AS SELECT * REPLACE ({context} AS context) FROM long")
    other = db.mine_triclusters("other", contiguous=True)
    assert boxes_of(other) == boxes_of(db.mine_triclusters(long, contiguous=True))
    assert other.predict().df().pattern.notna().any()


def test_missing_cells_and_short_series_are_skipped(db):
    values, _, blocks = planted(22)
    values[np.random.default_rng(0).random(values.shape) < 0.04] = np.nan
    outsiders = sorted(set(range(60)) - set().union(*(block[0] for block in blocks)))
    values[outsiders, :, 30:] = np.nan
    run = db.mine_triclusters(values, scale="none")
    assert recovery(run, blocks) >= 0.9 and "cells are missing" in run.notes[0]
    msrs = [twins.msr(twins.cells_of(values, box)) for _, box in sorted(boxes_of(run).items())]
    assert run.patterns.df().msr.tolist() == approx(msrs, rel=1e-4)


def test_segments_average_each_observations_own_length(db):
    values = np.random.default_rng(0).random((3, 2, 6))
    values[1, :, 4:] = values[2, :, 2:] = np.nan
    means = [
        np.repeat(one[:, :length], 3, 1).reshape(2, 3, -1).mean(2)
        for one, length in zip(values, (6, 4, 2), strict=True)
    ]
    profiles = db.mine_triclusters(values, segments=3, delta=10).tricluster_profiles.df()
    profiles = profiles[profiles.pattern == 1].sort_values(["variable", "place"])
    assert profiles["mean"].tolist() == approx(np.mean(means, 0).ravel())
    assert profiles.sd.tolist() == approx(np.std(means, 0).ravel())


def test_constant_variables_are_left_out_and_one_variable_is_enough(db):
    run = db.mine_triclusters(np.stack([VALUES[:, 0], np.ones((40, 30))], 1), columns=["moves", "still"])
    assert "'still'" in run.notes[0] and set(run.patterns.df().n_variables) == {1}


def test_one_outcome_has_a_lift_of_one(db):
    table = db.mine_triclusters(VALUES, target=["same"] * 40).patterns.df()
    assert set(table.lift) == {1} and not table.outcome_supported.any()


@pytest.mark.parametrize(
    ("select", "options", "message"),
    [
        (
            "FROM long UNION ALL (FROM long WHERE context = 7)",
            {},
            "observation '0', variable 'a b' and context '7'",
        ),
        ("FROM long UNION ALL (FROM long WHERE context = 7)", {"segments": 5}, "context '7'"),
        ("FROM long WHERE false", {}, "has no rows"),
        ("FROM long LIMIT 1", {}, "two different values"),
        ("FROM long WHERE observation < 2", {}, "min_observations is 3"),
        ("SELECT * REPLACE (value::VARCHAR AS value) FROM long", {}, "'value' is VARCHAR"),
        ("SELECT * REPLACE (value * 1e300 AS value) FROM long", {}, "too large"),
        ("SELECT * REPLACE (context + 100 * observation AS context) FROM long", {}, "share few contexts"),
        (
            "SELECT * REPLACE (context AS outcome) FROM long",
            {"target": "outcome"},
            "several values in the target",
        ),
        ("FROM long", {"context": "contxt"}, "Did you mean 'context'"),
        ("FROM long", {"value": "value", "columns": ["value"]}, "for a long table"),
        ("FROM long", {"search": "published", "quality": "msl"}, "bounds the MSR"),
        ("FROM long", {"weights": [1, 1]}, "weights"),
        ("FROM long", {"target": [1, 2]}, "must name a column"),
    ],
)
def test_bad_tables_and_options_are_refused(db, long, select, options, message):
    db.sql(f"CREATE TABLE bad AS {select}")
    with pytest.raises(SqlmineError, match=message):
        db.mine_triclusters("bad", **options)
    assert not db.sql("FROM sqlmine.runs").fetchall()


@pytest.mark.parametrize(
    ("array", "options", "message"),
    [
        (VALUES[0], {}, "shape"),
        (VALUES, {"target": [1]}, "40 outcomes"),
        (VALUES, {"columns": "a"}, "4 variables"),
    ],
)
def test_bad_arrays_are_refused(db, array, options, message):
    with pytest.raises(SqlmineError, match=message):
        db.mine_triclusters(array, **options)


def test_a_tensor_past_the_memory_limit_is_refused(db):
    db.sql("CREATE VIEW big AS SELECT i % 99 observation, i // 99 context, i FROM range(3000000) t(i)")
    db.sql("SET memory_limit = '100MB'")
    with pytest.raises(SqlmineError, match="segments"):
        db.mine_triclusters("big")
