"""The stored macros, on a connection that knows nothing of sqlmine."""

import duckdb
import pytest


@pytest.fixture
def stock(study):
    with duckdb.connect(study, read_only=True) as connection:
        yield connection


def members(stock, run):
    query = "SELECT pattern, list(entity) FROM sqlmine.members WHERE run = ? AND part = 'support' GROUP BY 1"
    return {pattern: set(entities) for pattern, entities in stock.execute(query, [run]).fetchall()}


def test_bitmap_macros(stock):
    query = """SELECT sqlmine.overlap(a, b), sqlmine.jaccard(a, b), sqlmine.containment(a, b),
        sqlmine.jaccard(empty, empty) FROM (SELECT '11100'::BIT a, '01111'::BIT b, '00000'::BIT empty)"""
    assert stock.sql(query).fetchall() == [(2, 2 / 5, 2 / 3, None)]


def test_covering_lists_the_findings_of_an_entity(stock):
    runs = ("pairs", "some", "table")
    expected = [
        (run, n) for run in runs for n, inside in sorted(members(stock, run).items()) if "70" in inside
    ]
    assert len(expected) > 3
    assert stock.sql("SELECT run, pattern FROM sqlmine.covering(70)").fetchall() == expected


@pytest.mark.parametrize("other", ["table", "some", "pairs"])
def test_overlapping_agrees_with_sets(stock, other):
    ours, theirs = members(stock, "pairs"), members(stock, other)
    expected = {
        (i, j): (len(a & b), len(a & b) / len(a | b))
        for i, a in ours.items()
        for j, b in theirs.items()
        if a & b
    }
    found = stock.sql(f"FROM sqlmine.overlapping('pairs', '{other}')").fetchall()
    assert len(found) == len(expected) > 0
    assert {(i, j): (shared, jaccard) for i, j, shared, jaccard, *_ in found} == expected


def test_pattern_rows_and_contrast_agree_with_the_predicate(stock):
    [(prime,)] = stock.sql("SELECT prime FROM sqlmine.pattern_pairs WHERE pattern = 1").fetchall()
    rows = stock.sql("FROM sqlmine.pattern_rows('pairs', 1, 'patients') ORDER BY patient").fetchall()
    assert rows == stock.sql(f"FROM patients WHERE {prime} ORDER BY patient").fetchall()
    contrast = {
        row[:2]: row[2:] for row in stock.sql("FROM sqlmine.contrast('pairs', 1, 'patients')").fetchall()
    }
    for key, value in {("texture", None): "texture", ("class", "fine"): "(class = 'fine')::INTEGER"}.items():
        expected = stock.sql(
            f"""SELECT avg(v) FILTER (inside) AS a, avg(v) FILTER (inside IS NOT true) AS b,
                (a - b) / stddev_pop(v)
            FROM (SELECT {value} AS v, {prime} AS inside FROM patients)"""
        ).fetchall()[0]
        assert contrast[key] == pytest.approx(expected)
    assert ("patient", None) not in contrast


def test_rows_of_a_run_without_an_id(mined):
    run = mined.mine_pattern_pairs(mined.sql("FROM patients").df(), target="class")
    prime = run.patterns.df().prime[0]
    assert sorted(run.rows(1).df().patient) == sorted(
        mined.sql(f"FROM {run.source} WHERE {prime}").df().patient
    )
    assert "radius" in set(run.contrast(1).df().attribute)


def test_a_call_without_sqlmine_says_what_to_run(stock):
    with pytest.raises(duckdb.Error, match="sqlmine shell"):
        stock.sql("CALL sqlmine.mine_code_table('patients')")


def test_every_call_is_in_the_help(mined):
    listed = {name for (name,) in mined.sql("SELECT call FROM sqlmine.help WHERE help <> ''").fetchall()}
    macros = mined.sql(
        "SELECT function_name FROM duckdb_functions() WHERE schema_name = 'sqlmine'"
    ).fetchall()
    assert listed == {name for (name,) in macros}
    seed = "SELECT default_value FROM sqlmine.help WHERE call = 'mine_code_table' AND option = 'seed'"
    assert mined.sql(seed).fetchall() == [("0",)]


def test_result_columns_have_comments_and_types_that_bi_tools_read(stock):
    query = """SELECT table_name, column_name FROM duckdb_columns() WHERE schema_name = 'sqlmine'
        AND (comment IS NULL OR
            data_type NOT IN ('BIGINT', 'INTEGER', 'DOUBLE', 'VARCHAR', 'BOOLEAN', 'TIMESTAMP'))"""
    assert stock.sql(query).fetchall() == [("supports", "bitmap")]


@pytest.mark.parametrize("macro", ["pattern_rows", "contrast"])
@pytest.mark.parametrize(
    ("finding", "message"), [("'pears', 1", "There is no run 'pears'"), ("'pairs', 0", "has no finding 0")]
)
def test_a_finding_that_does_not_exist_is_not_an_empty_one(stock, macro, finding, message):
    with pytest.raises(duckdb.Error, match=message):
        stock.sql(f"FROM sqlmine.{macro}({finding}, 'patients')").fetchall()


@pytest.mark.parametrize("runs", ["'pears', 'table'", "'table', 'pears'"])
def test_a_mistyped_run_is_not_one_without_overlaps(stock, runs):
    with pytest.raises(duckdb.Error, match="There is no run 'pears'"):
        stock.sql(f"FROM sqlmine.overlapping({runs})").fetchall()
