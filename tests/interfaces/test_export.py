import csv
import os
import subprocess
import sys

import duckdb
import openpyxl
import pytest
import sqlalchemy

import sqlmine
from sqlmine import SqlmineError
from tests.interfaces.conftest import HOSTILE

PAIRS = "SELECT * FROM sqlmine.pattern_pairs ORDER BY pattern"


def test_parquet_has_the_chosen_runs_and_no_bitmaps(mined, tmp_path):
    mined.export(tmp_path / "out", runs="pairs")
    assert (
        duckdb.sql(f"FROM '{tmp_path}/out/pattern_pairs.parquet'").fetchall() == mined.sql(PAIRS).fetchall()
    )
    supports = duckdb.sql(f"FROM '{tmp_path}/out/supports.parquet'").df()
    assert set(supports.run) == {"pairs"}
    assert "bitmap" not in supports
    assert not (tmp_path / "out" / "code_tables.parquet").exists()


def test_a_second_export_leaves_no_stale_file(mined, tmp_path):
    mined.export(tmp_path / "out")
    (tmp_path / "out" / "mine.txt").write_text("kept")
    with pytest.raises(SqlmineError, match="exists already"):
        mined.export(tmp_path / "out", runs="pairs")
    mined.export(tmp_path / "out", runs="pairs", replace=True)
    assert duckdb.sql(f"FROM '{tmp_path}/out/code_tables.parquet'").fetchall() == []
    assert (tmp_path / "out" / "mine.txt").read_text() == "kept"
    assert not list(tmp_path.glob(".sqlmine-*"))


def test_text_stays_text_in_csv_and_xlsx(mined, tmp_path):
    mined.sql(f"CALL sqlmine.export('{tmp_path}/out', format := 'csv', runs := ['pairs'])")
    with (tmp_path / "out" / "pattern_pairs.csv").open(newline="") as file:
        assert {row["class"] for row in csv.DictReader(file)} == {"fine", "'" + HOSTILE}
    mined.export(tmp_path / "out.xlsx", tables="pattern_pairs")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx")["pattern_pairs"].rows
    column = [cell.value for cell in header].index("class")
    assert {(row[column].value, row[column].data_type) for row in rows} == {("fine", "s"), (HOSTILE, "s")}


def test_a_bi_tool_reads_an_export_while_it_is_replaced(mined, tmp_path):
    out = tmp_path / "bi.duckdb"
    mined.export(out, runs="table")
    holder = "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", holder, out], **pipes) as tool:
        tool.stdout.readline()
        with pytest.raises(SqlmineError, match="locked by another program"):
            sqlmine.connect(out)
        mined.export(out, replace=True)
        tool.communicate(b"\n")
    engine = sqlalchemy.create_engine(f"duckdb:///{out}", connect_args={"read_only": True})
    with engine.connect() as connection:
        assert connection.execute(sqlalchemy.text(PAIRS)).all() == mined.sql(PAIRS).fetchall()
        assert "pattern_pairs" in sqlalchemy.inspect(connection).get_table_names("sqlmine")
    engine.dispose()


def test_an_export_never_replaces_the_open_database(mined, study):
    with pytest.raises(SqlmineError, match="the database that is open"):
        mined.export(study, replace=True)


@pytest.mark.skipif("SQLMINE_OLD_PYTHON" not in os.environ, reason="needs a Python that has DuckDB 1.4")
def test_an_older_duckdb_reads_both_files(study, tmp_path):
    with sqlmine.connect(study) as db:
        db.export(tmp_path / "bi.duckdb")
        queries = [PAIRS, "SELECT count(*) FROM sqlmine.members"]
        macros = ["covering(70)", "overlapping('pairs', 'some')", "contrast('pairs', 1, 'patients')"]
        counts = [f"SELECT count(*) FROM sqlmine.{macro}" for macro in macros]
        expected = {query: str(db.sql(query).fetchall()) for query in queries + counts}
    reader = "import duckdb, sys; print(duckdb.connect(sys.argv[1], True).execute(sys.argv[2]).fetchall())"
    for file, asked in {study: queries + counts, tmp_path / "bi.duckdb": queries}.items():
        for query in asked:
            command = [os.environ["SQLMINE_OLD_PYTHON"], "-c", reader, file, query]
            assert subprocess.check_output(command, text=True).strip() == expected[query]


def test_a_file_of_another_kind_does_not_become_a_folder(mined, tmp_path):
    with pytest.raises(SqlmineError, match=r"not a \.db file"):
        mined.export(tmp_path / "findings.db")
    assert not (tmp_path / "findings.db").exists()
