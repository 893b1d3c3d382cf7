import sqlite3

import duckdb
import pytest
import sqlglot

from sqlmine import SqlmineError


def answers(db, query, dialect):
    """Run a query on the patients alone, with neither sqlmine nor its schema."""
    patients = db.sql("FROM patients")
    connection = duckdb.connect() if dialect == "duckdb" else sqlite3.connect(":memory:")
    connection.execute(
        """CREATE TABLE elsewhere (patient INTEGER, radius DOUBLE, texture DOUBLE, seen DATE, rough BOOLEAN,
        "select" TEXT, class TEXT)"""
    )
    rows = patients.select("* REPLACE (seen::VARCHAR AS seen)").fetchall()
    connection.executemany("INSERT INTO elsewhere VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    cursor = connection.execute(query)
    names = [name for name, *_ in cursor.description]
    found = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    connection.close()
    return {str(row["patient"]): row for row in found}


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite"])
def test_the_query_gives_predicts_answers(mined, dialect):
    run = mined.run("pairs")
    assert "seen" in set(run.conditions.df().attribute)
    found = answers(mined, run.to_sql(dialect, source="elsewhere"), dialect)
    predicted = run.predict().fetchall()
    assert len(found) == len(predicted) == 569
    for entity, prediction, probability, level, pattern in predicted:
        row = found[entity]
        assert (row["prediction"], row["level"], row["pattern"]) == (prediction, level, pattern)
        assert row["probability"] == pytest.approx(probability)


def test_sqlite_names_a_missing_column_and_does_not_read_it_as_text(mined):
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE elsewhere (patient INTEGER)")
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        connection.execute(mined.run("table").to_sql("sqlite", source="elsewhere"))
    connection.close()


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite"])
def test_tags_are_the_members(mined, dialect):
    run = mined.run("table")
    found = answers(mined, run.to_sql(dialect, source="elsewhere"), dialect)
    tags = {
        (name, entity) for entity, row in found.items() for name in row if "pattern_" in name and row[name]
    }
    members = run.members.filter("part = 'support'").select("'pattern_' || pattern, entity").fetchall()
    assert tags == set(members) != set()


@pytest.mark.parametrize("dialect", ["postgres", "mysql", "bigquery", "snowflake", "tsql", "spark"])
def test_other_dialects_parse(mined, dialect):
    [(query,)] = mined.sql(f"FROM sqlmine.to_sql('pairs', dialect := '{dialect}')").fetchall()
    assert "prediction" in sqlglot.parse_one(query, read=dialect).named_selects


def test_an_unknown_dialect_is_named(mined):
    with pytest.raises(SqlmineError, match="Did you mean 'postgres'"):
        mined.run("pairs").to_sql("postgress")


def test_a_dialect_may_have_sqlalchemys_name(mined):
    run = mined.run("pairs")
    assert run.to_sql("mssql") == run.to_sql("tsql") != run.to_sql("mysql")
