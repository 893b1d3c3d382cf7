"""Names and lists of names that could be taken for something else."""

import pytest

from sqlmine import SqlmineError


def test_an_empty_list_does_not_mean_all(shared_db, plain_run, tmp_path):
    run = plain_run("pattern_pairs")
    for call in (
        lambda: shared_db.export(tmp_path / "out", runs=[]),
        lambda: shared_db.export(tmp_path / "out", tables=[]),
        lambda: shared_db.report(tmp_path / "out.html", runs=[]),
        lambda: shared_db.mine_code_table(run.source, columns=[]),
    ):
        with pytest.raises(SqlmineError, match="cannot be empty"):
            call()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("given", "written"),
    [('"my table"', '"my table"'), ("a.my table", 'a."my table"'), ('"a.b"."c""d"', '"a.b"."c""d"')],
)
def test_to_sql_takes_quoted_names(plain_run, given, written):
    assert plain_run("pattern_pairs").to_sql(source=given, tags=True).endswith(f"FROM {written}")


@pytest.mark.parametrize("given", ["", "a..b", '"a', '"a"; SELECT 1'])
def test_to_sql_refuses_what_is_no_name(plain_run, given):
    with pytest.raises(SqlmineError, match="must name a table"):
        plain_run("pattern_pairs").to_sql(source=given)


@pytest.mark.parametrize("kind", ["view", "TEMP table"])
def test_only_an_ordinary_table_is_replaced(db, kind):
    db.sql(f"CREATE {kind} taken AS SELECT 1 AS x")
    with pytest.raises(SqlmineError, match=f"There is a {kind} 'taken' already"):
        db.load("taken", db.sql("SELECT 2 AS x"), replace=True)
    assert db.sql("FROM taken").fetchall() == [(1,)]
