import pandas as pd
import pytest

from sqlmine.errors import SqlmineError
from tests.redescriptions.tables import QUICK, VIEWS, findings, mixed

JOINED = {**QUICK, "views": None}


def split(frame):
    return {view: frame.filter(regex=f"^id$|^{view}_") for view in VIEWS}


@pytest.fixture
def db(db):
    for view, frame in split(mixed()).items():
        db.load(view, frame)
    return db


def test_every_way_to_give_views_finds_the_same(db, tmp_path):
    expected = findings(db.mine_redescriptions(mixed(), **QUICK))
    for view, frame in split(mixed()).items():
        frame.to_parquet(tmp_path / f"{view}.parquet")
    for source in (list(VIEWS), split(mixed()), sorted(tmp_path.iterdir())):
        pd.testing.assert_frame_equal(findings(db.mine_redescriptions(source, **JOINED)), expected)
    db.sql(
        "CALL sqlmine.mine_redescriptions(['a', 'b', 'c'], starts := 240, iterations := 2, "
        "max_patterns := 12, run := 'sql')"
    )
    pd.testing.assert_frame_equal(findings(db.run("sql")), expected)
    assert db.run("sql").parameters["id"] == "id"


def test_the_join_is_a_view_that_goes_with_its_run(db):
    run = db.mine_redescriptions(split(mixed()), **JOINED)
    assert db.sql(f"FROM {run.source}").shape == (300, 13)
    db.drop_run(run.name)
    assert db.sql("FROM information_schema.tables WHERE table_schema = 'sqlmine_sources'").fetchall() == []


def test_an_id_that_a_view_lacks_has_missing_values_there(db):
    db.sql("DELETE FROM a WHERE id < 30")
    db.sql("CREATE OR REPLACE TABLE b AS SELECT id::VARCHAR AS ID, * EXCLUDE (id) FROM b WHERE id > 10")
    run = db.mine_redescriptions(list(VIEWS), **JOINED)
    assert db.sql(f"SELECT count(*), count(a_size) FILTER (id::INT < 30) FROM {run.source}").fetchall() == [
        (300, 0)
    ]
    assert [note[:24] for note in run.notes] == ["The view 'a' lacks 8 of ", "The view 'b' lacks 2 of "]


def test_the_holdout_groups_and_excluded_columns_may_be_in_every_table(db):
    frames = {view: frame.assign(site=frame.id % 7, label="x") for view, frame in split(mixed()).items()}
    run = db.mine_redescriptions(frames, **JOINED, holdout=0.3, holdout_by="site", exclude="lab*")
    assert not {"site", "label"} & set(run.run_columns.df().attribute)
    assert len(run.validate_redescriptions(frames).fetchall()) == run.n_patterns > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("INSERT INTO b SELECT * FROM b WHERE id = 10", "The id '10' is in several rows of the view 'b'"),
        ("ALTER TABLE c RENAME c_size TO A_SIZE", "'A_SIZE' is in two views, 'a' and 'c'"),
        ("ALTER TABLE c RENAME id TO idd", "The view 'c' has no column 'id'.*Did you mean 'idd'"),
        ("UPDATE b SET id = -id", "The view 'b' has no id in common"),
        (
            "CREATE OR REPLACE TABLE c AS SELECT id, 1 AS one FROM c",
            r"'c' has no column to mine \(one: constant",
        ),
        ("CREATE OR REPLACE TABLE c AS SELECT id FROM c", "'c' has no column to mine"),
    ],
)
def test_tables_that_cannot_be_joined_are_refused_by_name(db, change, message):
    db.sql(change)
    with pytest.raises(SqlmineError, match=message):
        db.mine_redescriptions(list(VIEWS), **JOINED)
    assert db.sql("FROM information_schema.tables WHERE table_schema = 'sqlmine_sources'").fetchall() == []


@pytest.mark.parametrize(
    ("source", "views", "message"),
    [
        ("a", None, "two views or more"),
        ([], None, "empty list"),
        (["a", "a"], None, "Two views are called 'a'"),
        ("a", {"x": "a_*", "y": "a_flag"}, "'a_flag' is in two views, 'x' and 'y'"),
        ("a", {"x": "a_size", "y": "a_flog"}, r"no column 'a_flog' \(the view 'y'\). Did you mean 'a_flag'"),
    ],
)
def test_views_that_make_no_sense_are_refused(db, source, views, message):
    with pytest.raises(SqlmineError, match=message):
        db.mine_redescriptions(source, views=views)


def test_awkward_names_stay_names(db):
    names = {"a_size": 'a_"size"; --', "b_size": "b_select 'x'", "id": "the key"}
    frames = {f"it's {view}": frame.rename(columns=names) for view, frame in split(mixed()).items()}
    run = db.mine_redescriptions(frames, **{**JOINED, "id": "the key"})
    checked = run.validate_redescriptions(frames).df()
    assert checked.jaccard.tolist() == findings(run).jaccard.tolist() != []
    assert checked.description[0].startswith("it's a: ")
