"""What a database holds, in a form that can be compared."""

import pytest

from sqlmine.calls import SCHEMA
from tests.cases import CASES

every_miner = pytest.mark.parametrize("miner", CASES)


def rows_of(run, tables=None):
    """All that a run stored, but for its name and times. Sums of floats may differ in their last digits."""
    tables = tables or [table.name for table in SCHEMA.run_tables if table.name not in ("runs", "stages")]
    return {table: sorted((rounded(row) for row in named_rows(run, table)), key=repr) for table in tables}


def named_rows(run, table):
    return run.table(table).select("* EXCLUDE (run)").fetchall()


def rounded(row):
    return tuple(float(f"{round(value, 10):.8g}") if isinstance(value, float) else value for value in row)


def runs_with_rows(db):
    """The runs that any table mentions, listed or not."""
    selects = " UNION ".join(f"SELECT run FROM sqlmine.{table.name}" for table in SCHEMA.run_tables)
    return {name for (name,) in db.sql(selects).fetchall()}


def catalogue(db):
    """The tables and views outside the result schema, the searches' UDFs, and the settings."""
    return db.sql("""
        SELECT table_catalog, table_schema, table_name FROM information_schema.tables
        WHERE table_schema <> 'sqlmine'
        UNION SELECT 'setting', name, value FROM duckdb_settings()
        ORDER BY ALL
    """).fetchall()


def failed_checks(run):
    return {test: detail for test, passed, detail in run.verify().fetchall() if not passed}
