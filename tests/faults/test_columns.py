"""How a wide table's columns and rows are read, and what a run records of that."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sqlmine import SqlmineError
from tests.cases import CASES
from tests.faults.results import failed_checks

ROWS = "FROM range(60) AS numbers(n)"


def mined(db, columns, /, **options):
    """A run on the given columns, beside a class and a column that predicts it."""
    db.sql(f"CREATE OR REPLACE TABLE wide AS SELECT n % 2 AS class, n % 4 AS useful, {columns} {ROWS}")
    run = db.mine_pattern_pairs("wide", target="class", max_patterns=4, **options)
    assert failed_checks(run) == {}
    return run


def readings(run):
    return {name: (read_as, reason) for _, name, _, read_as, reason in run.run_columns.fetchall()}


NATURAL = {
    "n * n / 7": ("numeric", None),
    "n * n": ("numeric", None),
    "(n % 9 / 4)::DECIMAL(6, 2)": ("numeric", None),
    "(n % 9)::HUGEINT << 80": ("numeric", None),
    "['1', 'nan', 'inf', '-inf', NULL][n % 5 + 1]::FLOAT": ("numeric", None),
    "(n % 20 / 2)::VARCHAR": ("numeric", "numbers stored as text"),
    "if(n = 7, 'N/A', (n % 20)::VARCHAR)": ("numeric", "numbers stored as text"),
    "(n % 3)::VARCHAR": ("categorical", None),
    "(10 + n % 20) || 'E3'": ("categorical", None),
    "(n % 20 + 12345678901234500)::VARCHAR": ("categorical", None),
    "if(n = 7, '12E3', (n % 20 / 2)::VARCHAR)": ("numeric", "numbers stored as text"),
    "lpad((n % 20)::VARCHAR, 5, '0')": ("categorical", None),
    "['a', 'b', 'c'][n % 3 + 1]::ENUM('c', 'b', 'a')": ("categorical", None),
    "n % 3 = 0": ("boolean", None),
    "(n % 3 = 0)::INTEGER": ("boolean", None),
    "DATE '2020-01-01' + n::INTEGER": ("date", None),
    "to_timestamp(n * 1000)": ("date", None),
    "if(n % 3 = 0, 5, NULL)": ("numeric", None),
    "7": ("left out", "constant"),
    "'same'": ("left out", "constant"),
    "NULL::VARCHAR": ("left out", "empty"),
    "'nan'::DOUBLE": ("left out", "empty"),
}
IDENTIFIERS = {
    "serial": "n + 100",
    "patient_id": "n * n",
    "code": "'P' || n",
    "token": "md5(n::VARCHAR)::UUID",
}
REFUSED = {
    "[n]": "BIGINT[]",
    "{a: n}": "STRUCT",
    "MAP {1: n}": "MAP",
    "encode(n::VARCHAR)": "BLOB",
    "to_days(n::INTEGER)": "INTERVAL",
    "make_time(n % 24, 0, 0)": "TIME",
    "(1::BIGINT << 60) + n % 7": "past 2^53",
}


def test_each_column_is_read_by_its_values(shared_db):
    run = mined(shared_db, ", ".join(f'{value} AS "{value}"' for value in NATURAL))
    assert readings(run) == {"useful": ("numeric", None), **NATURAL}


def test_identifiers_are_left_out_unless_asked_for(shared_db):
    columns = ", ".join(f"{value} AS {name}" for name, value in IDENTIFIERS.items())
    read = readings(mined(shared_db, columns))
    assert all("identifier" in read[name][1] for name in IDENTIFIERS)
    read = readings(
        mined(shared_db, columns, columns=["SERIAL", "code", "pat*"], types={"code": "categorical"})
    )
    assert [read_as for read_as, _ in read.values()] == ["numeric", "left out", "categorical"]


def test_types_overrides_the_reading(shared_db):
    columns = "n % 20 AS zip, (n % 3)::VARCHAR AS grade, [n % 2] AS tags, 1 AS spare"
    types = {"ZIP": "categorical", "grade": "numeric", "tags": "categorical"}
    read = readings(mined(shared_db, columns, types=types, exclude=["useful", "sp*"]))
    assert read == {"zip": ("categorical", None), "grade": ("numeric", None), "tags": ("categorical", None)}


def test_a_stray_word_among_numbers_is_named(shared_db):
    column = "if(n = 59, 'n.d.', (n % 20)::VARCHAR) AS dose"
    with pytest.raises(SqlmineError, match=r"'dose' holds numbers, and also 'n\.d\.'"):
        mined(shared_db, column)
    for kind in ("numeric", "categorical"):
        assert readings(mined(shared_db, column, types={"dose": kind}))["dose"][0] == kind


def test_other_types_are_left_out_by_name(shared_db):
    read = readings(mined(shared_db, ", ".join(f'{value} AS "{value}"' for value in REFUSED)))
    assert all(read[value][0] == "left out" and cause in read[value][1] for value, cause in REFUSED.items())


@pytest.mark.parametrize("value", ["[n]", "(1::BIGINT << 60) + n % 7"])
def test_a_named_column_that_cannot_be_mined_is_an_error(shared_db, value):
    with pytest.raises(SqlmineError, match="'odd' cannot be used") as refusal:
        mined(shared_db, f"{value} AS odd", columns=["odd", "useful"])
    assert REFUSED[value] in str(refusal.value)


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        ("1 AS one", {"exclude": ["useful"]}, r"no column to mine \(one: constant\)"),
        ("1 AS one", {"columns": ["usefull"]}, "Did you mean 'useful'"),
        ("n // 2 AS twin", {"id": "twin"}, "The id '0' is in several rows"),
        ("n AS SQLMINE_POSITION", {}, "a name that sqlmine needs"),
        ("1 AS site", {"holdout": 0.3, "holdout_by": "site"}, "too few groups"),
    ],
)
def test_unusable_columns_are_explained(shared_db, column, options, message):
    with pytest.raises(SqlmineError, match=message):
        mined(shared_db, column, **options)


def test_rows_without_an_id_are_dropped_and_counted(shared_db):
    run = mined(shared_db, "if(n >= 3, n, NULL) AS who", id="who")
    assert (len(run.entities), run.notes) == (57, ["3 rows were dropped: they have no value in 'who'."])


def test_nan_is_not_a_class_and_zero_is_one(shared_db):
    target = "if(n < 6, 'nan'::DOUBLE, round(n % 2 + n % 3 / 5 - 0.2::DOUBLE))"
    shared_db.sql(f"CREATE OR REPLACE TABLE gaps AS SELECT n % 4, {target} AS y {ROWS}")
    run = shared_db.mine_pattern_pairs("gaps", target="y")
    assert (run.notes, failed_checks(run)) == (["6 entities have no value in the target column 'y'."], {})


def test_groups_are_held_out_whole_and_shape_nothing(shared_db):
    options = {"id": "n", "holdout": 0.3, "holdout_by": "site"}
    run = mined(shared_db, "n, n // 6 AS site, n % 2 + n / 50 AS size", **options)
    held = [int(entity) for (entity,) in run.entities.filter("held_out").select("entity").fetchall()]
    assert (len(held), len({n // 6 for n in held})) == (18, 3)
    shared_db.sql(f"UPDATE wide SET size = 1.1 + n / 1000, useful = n, class = 5 WHERE n IN {held}")
    again = shared_db.mine_pattern_pairs("wide", target="class", max_patterns=4, **options)
    found = [each.conditions.select("pattern, predicate").order("ALL").fetchall() for each in (run, again)]
    assert found[0] == found[1] != []


def test_pandas_own_types_are_read(shared_db):
    frame = CASES["pattern_pairs"].frame().set_index("id")[["pulse", "outcome"]]
    frame["band"] = pd.cut(frame["pulse"], [65, 80, 120])
    frame["month"] = pd.period_range("2020-01", periods=len(frame), freq="M")
    frame["pulse"] = pd.arrays.SparseArray(frame["pulse"])
    types = frame.dtypes.tolist()
    run = shared_db.mine_pattern_pairs(frame[::-1], target="outcome", id="id", max_patterns=4)
    assert [read_as for read_as, _ in readings(run).values()] == ["numeric", "categorical", "date"]
    bands = shared_db.sql(f"SELECT DISTINCT band FROM {run.source}").fetchall()
    assert set(bands) == {("(65, 80]",), ("(80, 120]",), (None,)}
    assert frame.dtypes.tolist() == types


@pytest.mark.parametrize(
    "source", [pd.DataFrame(), pd.DataFrame({"y": [1j]}), pd.Series([1]), pa.table({}), 7]
)
def test_what_is_no_table_is_refused(shared_db, source):
    with pytest.raises(SqlmineError, match=type(source).__name__):
        shared_db.mine_pattern_pairs(source, target="y")


def test_a_lazy_frame_is_collected(shared_db):
    frame = pl.from_pandas(CASES["pattern_pairs"].frame()).lazy().head(50)
    assert len(shared_db.mine_pattern_pairs(frame, target="outcome", max_patterns=4).entities) == 50
