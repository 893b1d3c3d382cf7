import io
import os
import subprocess
import sys

import pytest

import sqlmine
from sqlmine.cli import main


def run(capfd, *arguments):
    code = main([str(argument) for argument in arguments])
    return code, *capfd.readouterr()


def test_the_demo_mines_reports_and_suggests_a_query_that_works(tmp_path, capfd):
    file = tmp_path / "demo.duckdb"
    code, printed, _ = run(capfd, "demo", file)
    assert code == 0
    assert printed.count("\n  - ") == 12
    assert (tmp_path / "demo.html").stat().st_size > 1e6
    assert run(capfd, "demo", file)[:2] == (0, printed)
    suggested = printed.rstrip().splitlines()[-1].split('"')[1]
    assert "diagnosis" in run(capfd, "sql", file, suggested)[1]
    with sqlmine.connect(file, read_only=True) as db:
        for name, *_ in db.runs().fetchall():
            assert db.verify(name).filter("passed IS NOT true").fetchall() == []


def test_the_demo_leaves_a_users_table_alone(tmp_path, capfd):
    run(capfd, "sql", tmp_path / "own.duckdb", "CREATE TABLE tumours AS SELECT 1 AS mine")
    code, _, error = run(capfd, "demo", tmp_path / "own.duckdb")
    assert (code, "of its own" in error) == (1, True)
    assert run(capfd, "sql", tmp_path / "own.duckdb", "FROM tumours", "--csv")[1] == "mine\n1\n"


def test_load_then_mine_from_standard_input(tmp_path, capfd, monkeypatch):
    source, file = tmp_path / "sales.txt", tmp_path / "shop.duckdb"
    source.write_text("basket;product\n" + "".join(f"{n};7\n{n};8\n" for n in range(30)))
    assert run(capfd, "load", file, "sales", source, "--delimiter", ";", "--format", "csv")[0] == 0
    script = """CALL sqlmine.mine_code_table('sales', id := 'basket', item := 'product', run := 'a;b');
        SELECT count(*) AS runs FROM sqlmine.runs; SELECT usage FROM sqlmine.code_tables WHERE length = 2"""
    monkeypatch.setattr("sys.stdin", io.StringIO(script))
    assert run(capfd, "sql", file, "--csv")[1].endswith("runs\n1\nusage\n30\n")


def test_export_and_report(study, tmp_path, capfd):
    assert run(capfd, "export", study, "pairs", "--output", tmp_path / "out", "--format", "csv")[0] == 0
    assert (tmp_path / "out" / "pattern_pairs.csv").exists()
    assert run(capfd, "report", study, "pairs", "--output", tmp_path / "page.html")[0] == 0
    assert "pairs" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (
            "patient",
            {"target": "class"},
            "There is no table, view or file 'patient'. Did you mean 'patients'?",
        ),
        ("patients", {"target": "clas"}, "patients has no column 'clas' (target). Did you mean 'class'?"),
        ("patients", {"target": "class", "holdout": 2}, "holdout must be at least 0 and below 1, not 2."),
        (
            "patients",
            {"target": "class", "algorithm": "exakt"},
            "algorithm cannot be 'exakt'. Did you mean 'exact'?",
        ),
        ("patients", {"target": "class", "run": "pairs"}, "There is a run 'pairs' already."),
    ],
)
def test_a_mistake_is_one_line_everywhere_and_writes_nothing(study, capfd, source, options, message):
    named = "".join(f", {name} := {value!r}" for name, value in options.items())
    code, _, error = run(capfd, "sql", study, f"CALL sqlmine.mine_pattern_pairs({source!r}{named})")
    assert (code, error.count("\n")) == (1, 1)
    assert error.startswith(f"sqlmine: {message}")
    with sqlmine.connect(study) as db:
        with pytest.raises(sqlmine.SqlmineError) as failure:
            db.mine_pattern_pairs(source, **options)
        assert str(failure.value).startswith(message)
        assert len(db.runs()) == 3


def test_an_unknown_option_in_python_gets_the_nearest(mined):
    with pytest.raises(sqlmine.SqlmineError, match=r"no option 'targt'\. Did you mean 'target'"):
        mined.mine_pattern_pairs("patients", targt="class")


def test_a_data_file_is_not_taken_for_a_database(tmp_path, capfd):
    (tmp_path / "sales.csv").write_text("shop,revenue\nNorth,1\n")
    code, _, error = run(capfd, "sql", tmp_path / "sales.csv", "FROM sqlmine.runs")
    assert code == 1
    assert "sales.csv is a data file, not a database" in error


def test_results_are_printed_in_any_locale(tmp_path):
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    query = "SELECT chr(381), TIMESTAMPTZ '2024-03-09 12:00:00+00'"
    command = [sys.executable, "-m", "sqlmine", "sql", tmp_path / "study.duckdb", query, "--csv"]
    assert "Ž,2024-03-" in subprocess.check_output(command, env=plain).decode()
