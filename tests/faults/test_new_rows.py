"""A run applied to rows whose types differ from those that it mined."""

from datetime import datetime

import pytest

import sqlmine
from sqlmine import SqlmineError
from tests.cases import CASES, mine

DAY = "DATE '2020-01-01' + i::INT"
SECOND_DAY = datetime(2024, 1, 2)


def classifier(db, miner, column, is_first="i % 3 = 1"):
    db.sql(f"CREATE TABLE t AS SELECT i AS id, {column} AS x, {is_first} AS y, 0 AS z FROM range(90) r(i)")
    if miner == "baskets":
        return db.mine_code_table("t", id="id", target="y", item="x")
    return mine(db, miner, source="t", id="id", target="y")


def recast(db, column):
    return db.sql(f"SELECT id, {column} AS x FROM t")


@pytest.mark.parametrize("miner", ["pattern_pairs", "code_table", "baskets"])
@pytest.mark.parametrize(
    ("labels", "types"),
    [
        ("['0', '1', '2']", ["DOUBLE", "INTEGER", "DECIMAL(4, 2)"]),
        ("['0.10', '1.10', '2.0']", ["DOUBLE", "FLOAT"]),
        ("['00', '01', '02']::ENUM('00', '01', '02')[]", ["VARCHAR::DOUBLE"]),
        ("['9007199254740992', '9007199254740993', '2']", ["BIGINT"]),
    ],
)
def test_numbers_stand_for_the_labels_of_their_value(db, miner, labels, types):
    run = classifier(db, miner, f"({labels})[i % 3 + 1]")
    for sql_type in types:
        assert run.predict(recast(db, f"x::{sql_type}")).fetchall() == run.predict().fetchall()
    gaps = [run.predict(recast(db, gap)).fetchall() for gap in ("'nan'::DOUBLE", "NULL::VARCHAR")]
    assert gaps[0] == gaps[1]


def test_a_number_with_two_labels_is_refused(db):
    run = classifier(db, "code_table", "['1.1', '1.10', '2'][i % 3 + 1]")
    with pytest.raises(SqlmineError, match=r"1\.1 in the column 'x' could be '1\.1' or '1\.10'"):
        run.predict(recast(db, "x::DOUBLE"))


@pytest.mark.parametrize(
    ("mined", "given"),
    [("i * 1.5::DOUBLE", DAY.replace("i::", "id::")), (DAY, "45000 + id"), (DAY, "[x]"), ("i < 45", "id")],
)
def test_a_value_of_another_kind_is_refused_but_an_empty_column_is_not(db, mined, given):
    run = classifier(db, "pattern_pairs", mined, "i < 45")
    with pytest.raises(SqlmineError, match=r"The column 'x' holds .*, where the run expects a"):
        run.predict(recast(db, given))
    empty = [
        run.predict(recast(db, gap)).fetchall() for gap in ("if(false, x, NULL)", "NULL", "'nan'::FLOAT")
    ]
    assert empty[0] == empty[1] == empty[2]


def test_times_with_a_zone_may_come_as_text_or_in_a_file(db, tmp_path):
    db.sql("SET TimeZone = 'America/New_York'")
    run = classifier(db, "pattern_pairs", "TIMESTAMPTZ '2024-01-01' + to_minutes(5 * i)", "i < 45")
    db.sql(f"COPY t TO '{tmp_path / 't.csv'}'")
    for rows in (recast(db, "x::VARCHAR"), tmp_path / "t.csv"):
        assert run.predict(rows).fetchall() == run.predict().fetchall()
    of_file = db.mine_pattern_pairs(tmp_path / "t.csv", id="id", target="y")
    assert of_file.predict("t").fetchall() == run.predict().fetchall()


@pytest.mark.parametrize("miner", ["redescriptions", "code_table", "triclusters"])
def test_a_file_keeps_the_runs_labels(db, tmp_path, miner):
    arguments = CASES[miner](db)
    key, label, number = {
        "redescriptions": ("id", "ward", "ascii(ward)"),
        "code_table": ("basket", "product", "product[2:]"),
        "triclusters": ("patient", "sign", "ascii(sign)"),
    }[miner]
    relabelled = f"{key} || '.10' AS {key}, {number} || '.10' AS {label}"
    db.sql(f"CREATE OR REPLACE TABLE data AS SELECT * REPLACE ({relabelled}) FROM data")
    if miner == "redescriptions":
        arguments.update(views={"bedside": "pulse", "records": "ward"}, min_jaccard=0.3)
    run = mine(db, miner, **arguments)
    db.sql(f"COPY data TO '{tmp_path / 'new.csv'}'")
    apply = run.cover_rows if miner == "code_table" else run.predict
    assert run.n_patterns > 0
    assert apply(tmp_path / "new.csv").fetchall() == apply().fetchall()
    if miner == "code_table":
        assert (
            apply(db.sql("SELECT basket, product::DOUBLE AS product FROM data")).fetchall()
            == apply().fetchall()
        )


@pytest.mark.parametrize(
    ("mined", "given", "saved", "filled"),
    [
        ("9007199254740993 + i % 3 * 1000", "x::HUGEINT", "HUGEINT", 9007199254741993),
        ("(i % 3)::VARCHAR", "x::DOUBLE", "DOUBLE", 1.0),
        (
            "TIMESTAMPTZ '2024-01-01 00:00:00+00' + to_days(i % 3)",
            "timezone('UTC', x)",
            "TIMESTAMP",
            SECOND_DAY,
        ),
        ("i % 3 = 1", "x::INTEGER", "INTEGER", 1),
        ("(i % 3 * 2.5)::DOUBLE", "x::VARCHAR", "VARCHAR", "2.5"),
        ("(i % 3 * 2.5)::DOUBLE", "x::INTEGER", "DOUBLE", 2.5),
        ("['7', 'eel', '9'][i % 3 + 1]", "TRY_CAST(x AS INTEGER)", "VARCHAR", "eel"),
    ],
)
def test_impute_saves_the_other_cells_as_they_were(db, mined, given, saved, filled):
    db.sql(f"CREATE TABLE t AS SELECT i AS id, {mined} AS x, 'k' || i % 3 AS kind FROM range(90) AS r(i)")
    db.sql("SET TimeZone = 'America/New_York'")
    run = db.mine_code_table("t", id="id", types={"x": "numeric"} if saved == "HUGEINT" else None)
    db.sql(f"CREATE TABLE gappy AS SELECT id, if(id = 1, NULL, {given}) AS X, kind FROM t WHERE id < 3")
    run.impute("gappy", save_as="whole")
    whole = db.sql("FROM whole")
    assert (whole.columns[1], str(whole.types[1]), whole.fetchall()[1][1]) == ("X", saved, filled)
    kept = db.sql(f"SELECT id, x::{saved}, kind FROM gappy WHERE id <> 1")
    assert whole.filter("id <> 1").fetchall() == kept.fetchall()


def test_impute_refuses_to_round_a_cell_or_to_write_a_read_only_file(tmp_path):
    with sqlmine.connect(tmp_path / "study.duckdb") as db:
        run = classifier(db, "code_table", "(i % 3 + 0.5)::DOUBLE")
        with pytest.raises(SqlmineError, match="would be rounded"):
            run.impute(recast(db, "if(id = 1, NULL, 9007199254740993)"), save_as="whole")
    with sqlmine.connect(tmp_path / "study.duckdb", read_only=True) as db:
        assert len(db.impute(run.name)) == 0
        with pytest.raises(SqlmineError, match="read-only"):
            db.impute(run.name, save_as="whole")
