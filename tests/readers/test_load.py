import gzip

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sqlmine
from sqlmine import SqlmineError
from sqlmine.readers.file import FileOptions


@pytest.mark.parametrize("stem", ["a*", "a?", "a[b]", "a[", 'it\'s "a" {b} é', "a\\b"])
def test_a_path_means_that_one_file(load, tmp_path, stem):
    for name, value in ((stem, 1), ("ab", 2)):
        pq.write_table(pa.table({"x": [value]}), tmp_path / f"{name}.parquet")
        (tmp_path / f"{name}.csv").write_text(f"x\n{value}\n")
    assert load(name=f"{stem}.parquet").rows == load(name=f"{stem}.csv").rows == [(1,)]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.parquet", {}, "not a whole Parquet file"),
        ("a.xlsx", {}, "not an xlsx workbook"),
        ("a.csv.gz", {}, "gzip"),
        ("a.arff", {}, "no @data"),
        ("a.xls", {}, "Set format"),
        ("a.csv", {"date_format": "%Q"}, "date_format is not valid"),
        ("a.csv", {"sheet": "one"}, "sheet does not apply"),
        ("a.csv", {"types": {"prize": "numeric"}}, "Did you mean 'price'"),
        ("a.csv", {"encoding": "klingon"}, "no such encoding"),
        ("a.csv", {"delimiter": "::"}, "one ASCII character"),
        ("a.csv", {"skip": 9}, "no rows below"),
        ("a.csv", {"drop_rows": [9]}, "row 9"),
    ],
)
def test_a_refusal_leaves_the_callers_transaction_whole(db, load, name, options, message):
    db.connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    try:
        with pytest.raises(SqlmineError, match=message):
            load("id,price\n1,2\n", name, **options)
        assert db.sql("FROM mine").fetchall() == [(1,)]
    finally:
        db.connection.rollback()


def test_damage_inside_a_parquet_file_is_found_first(load, tmp_path):
    pq.write_table(pa.table({"x": range(5000)}), tmp_path / "a.parquet")
    whole = (tmp_path / "a.parquet").read_bytes()
    with pytest.raises(SqlmineError, match="not a whole Parquet file"):
        load(whole[:4] + b"\xff" * 100 + whole[104:], "a.parquet")


def test_a_missing_file_is_named(db, tmp_path):
    with pytest.raises(SqlmineError, match=r"no file .*absent\.csv"):
        db.load("t", str(tmp_path / "absent.csv"))


def test_a_connection_that_forbids_files_is_obeyed(tmp_path):
    (tmp_path / "a.csv").write_text("x\n1\n")
    with duckdb.connect() as connection:
        db = sqlmine.connect(connection)
        connection.execute("SET enable_external_access = false")
        with pytest.raises(SqlmineError, match="enable_external_access"):
            db.load("t", tmp_path / "a.csv")


def test_load_from_sql(db, tmp_path):
    (tmp_path / "a.csv").write_text("Title\n1.234;5\n")
    call = """FROM sqlmine.load(
        'from_sql', ?, skip := 1, header := false, decimal_mark := ',', types := {column2: 'categorical'}
    )"""
    assert db.connection.execute(call, [str(tmp_path / "a.csv")]).fetchall()[0][:3] == ("from_sql", 1, 2)
    assert db.sql("FROM from_sql").fetchall() == [(1234, "5")]


@pytest.mark.parametrize("name", FileOptions.model_fields)
def test_no_option_needs_quotes_in_sql(db, tmp_path, name):
    with pytest.raises(duckdb.Error, match="There is no file"):
        db.connection.execute(f"FROM sqlmine.load('t', ?, {name} := NULL)", [str(tmp_path / "absent.csv")])


def test_frames_take_no_file_options(db):
    assert db.load("frame", pa.table({"x": [1, 2]})).fetchall() == [("frame", 2, 1, None)]
    with pytest.raises(SqlmineError, match="skip applies only to a file"):
        db.load("other", pa.table({"x": [1]}), skip=1)


def test_a_mining_call_points_to_load(db, tmp_path):
    (tmp_path / "a.csv").write_bytes("name\nZoë\n".encode("cp1252"))
    with pytest.raises(SqlmineError, match="with load first, and set encoding"):
        db.mine_code_table(str(tmp_path / "a.csv"))


def test_a_run_on_a_file_has_its_notes_and_reads_new_files_alike(db, tmp_path):
    rows = "".join(f"{grade};{label}\n" for grade, label in [("1.50", "a"), ("NA", "b"), ("top", "c")] * 20)
    (tmp_path / "old.csv").write_text("Grades\ngrade;class\n" + rows)
    (tmp_path / "new.csv").write_text("grade\n1.50\nNA\n")
    db.mine_pattern_pairs(str(tmp_path / "old.csv"), target="class", run="grades")
    assert "from 'Grades' (old.csv)" in str(db.sql("FROM sqlmine.notes").fetchall())
    predicted = db.predict("grades", str(tmp_path / "new.csv")).order("entity").select("prediction")
    assert predicted.fetchall() == [("a",), ("b",)]


@pytest.mark.parametrize("name", ["a.csv.gz", "a.xlsx"])
def test_the_memory_guard_counts_unpacked_bytes(tmp_path, name):
    rows = [["x"], *([f"{row}{'x' * 30_000}"] for row in range(300))]
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress("\n".join(cell for [cell] in rows).encode()))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with sqlmine.connect() as db:
        db.connection.execute("SET memory_limit = '40MB'")
        with pytest.raises(SqlmineError, match=f"memory_limit .* Convert {name} to Parquet"):
            db.load("t", tmp_path / name)
