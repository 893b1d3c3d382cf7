import gzip
import json
from datetime import UTC, date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sqlmine import SqlmineError

RECORDS = [
    {"id": 1, "x": 1.234, "ok": True, "home": {"zip": "007"}, "items": ["a", 2]},
    {"id": 2, "x": "NA", "ok": None, "items": []},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", "\ufeff" + json.dumps({"count": 2, "data": RECORDS})),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_json(load, name, content):
    table = load(content, name)
    assert table.names == ["id", "x", "ok", "home.zip", "items"]
    assert table.rows == [(1, 1.234, True, "007", ["a", "2"]), (2, None, None, None, [])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"a": 2,}', "line 2 is not JSON"),
        ("[[1, 2]]", "record 1 is not an object"),
        ('{"a": {"0": 1}, "b": {"0": 2}}', "one object of columns"),
        ('{"columns": ["a"], "data": [[1]], "n": 1}', "one object of columns"),
        ("[]", "no records"),
        ('[{"a": 1, "a": 2}]', "the key 'a' twice"),
    ],
)
def test_json_that_is_no_table(load, content, message):
    with pytest.raises(SqlmineError, match=message):
        load(content, "a.json")


def test_a_decimal_comma_leaves_real_numbers_alone(load):
    assert load('[{"x": 1.234}, {"x": "2,5"}]', "a.json", decimal_mark=",").last == [1.234, 2.5]


ARFF = """% A comment
@RELATION weather
@attribute 'wind speed' NUMERIC
@ATTRIBUTE outlook {sunny, 'light, rain'}
@attribute grade{1,2} % codes
@attribute remark string

@DATA
1.5, 'light, rain', 2, "it\\'s 5%"
% Another
?,sunny,1,? % unknown
{1 'light, rain', 3 x}
"""


def test_arff(load):
    table = load(ARFF, "a.arff")
    assert table.names == ["wind speed", "outlook", "grade", "remark"]
    assert table.rows == [
        (1.5, "light, rain", "2", "it's 5%"),
        (None, "sunny", "1", None),
        (0, "light, rain", "1", "x"),
    ]
    with pytest.raises(SqlmineError, match="line 13 has 2 values for 4 attributes"):
        load(ARFF + "1,sunny\n", "a.arff")


def dated_arff(pattern, *values):
    return f'@relation r\n@attribute d date "{pattern}"\n@data\n' + "".join(f'"{each}"\n' for each in values)


@pytest.mark.parametrize(
    ("pattern", "value", "expected"),
    [
        ("dd/MM/yyyy", "01/02/2020", date(2020, 2, 1)),
        ("MM/dd/yy", "01/02/20", date(2020, 1, 2)),
        ("yyyyMMdd", "20200102", date(2020, 1, 2)),
        ("yyyy-dd-MM", "2020-01-02", date(2020, 2, 1)),
        ("yyyy-MM", "2020-03", date(2020, 3, 1)),
        ("EEE, d MMM yyyy h:mm a", "Thu, 2 Jan 2020 3:04 PM", datetime(2020, 1, 2, 15, 4)),
        ("yyyy-MM-dd'T'HH:mm:ss.SSS", "2020-01-02T03:04:05.006", datetime(2020, 1, 2, 3, 4, 5, 6000)),
        ("dd.MM.yyyy HH:mmZ", "02.01.2020 03:04+0100", datetime(2020, 1, 2, 2, 4, tzinfo=UTC)),
        ("", "2020-01-02T03:04:05", datetime(2020, 1, 2, 3, 4, 5)),
    ],
)
def test_arff_dates_follow_their_declared_format(load, pattern, value, expected):
    assert load(dated_arff(pattern, value), "a.arff").last == [expected]


@pytest.mark.parametrize(
    ("content", "message", "options", "expected"),
    [
        (dated_arff("G yyyy", "AD 2020"), "has 'G'", {"date_format": "AD %Y"}, [date(2020, 1, 1)]),
        (dated_arff("yyyy", "2020", "x"), "'x' in row 5", {"types": {"d": "date"}}, [date(2020, 1, 1), None]),
        ("@attribute x real\n@data\n1\nx\n", "declared type", {"types": {"x": "numeric"}}, [1, None]),
    ],
)
def test_arff_stops_where_a_declaration_cannot_be_followed(load, content, message, options, expected):
    with pytest.raises(SqlmineError, match=message):
        load(content, "a.arff")
    assert load(content, "a.arff", **options).last == expected


def test_fimi(load):
    table = load(gzip.compress(b"# shop\r\n1 2  3 \r\n\r\n2\t10\r\n"), "a.dat.gz")
    assert (table.names, table.rows) == (["id", "items"], [(1, ["1", "2", "3"]), (2, ["2", "10"])])
    assert "2 lines" in table.notes
    assert load("whole milk, tea\nrye,,\n", format="fimi", delimiter=",").last == [
        ["whole milk", "tea"],
        ["rye"],
    ]


def test_a_table_called_dat_is_not_taken_for_baskets(load):
    with pytest.raises(SqlmineError, match="format := 'csv'"):
        load("70.5 1 4\n67.5 0 3\n", "heart.dat")
    assert load(name="heart.dat", format="csv", header=False).rows == [(70.5, 1, 4), (67.5, 0, 3)]


def save_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)


def test_xlsx(load, tmp_path):
    rows = [
        ["Report"],
        [],
        [None, "x", "day", "at", "ok", "zip"],
        [None, 1.234, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), True, "007"],
        [None, "n/a", "2024-03-25", None, False, 12],
    ]
    save_workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], Data=rows)
    table = load(name="a.xlsx")
    assert table.names == ["x", "day", "at", "ok", "zip"]
    assert table.rows == [
        (1.234, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), True, "007"),
        (None, date(2024, 3, 25), None, False, "12"),
    ]
    assert "Read the sheet 'Data'" in table.notes


def test_one_of_several_sheets_must_be_named(load, tmp_path):
    save_workbook(tmp_path / "a.xlsx", North=[["a", "b"], [1, 2]], South=[["a", "b"], [3, 4]])
    with pytest.raises(SqlmineError, match=r"'North', 'South'\. Set sheet"):
        load(name="a.xlsx")
    with pytest.raises(SqlmineError, match="Did you mean 'South'"):
        load(name="a.xlsx", sheet="Suth")
    assert load(name="a.xlsx", sheet="south").rows == [(3, 4)]


def test_a_formula_without_a_value_is_not_read_as_missing(load, tmp_path):
    save_workbook(tmp_path / "a.xlsx", Data=[["a", "b"], [1, "=A2*2"]])
    with pytest.raises(SqlmineError, match="formula in B2"):
        load(name="a.xlsx")


def test_parquet_keeps_its_types_and_values(load, tmp_path):
    (tmp_path / "year=2024").mkdir()
    pq.write_table(pa.table({"x": pa.array([1], pa.int8()), "t": [" 1 "]}), tmp_path / "year=2024/a.parquet")
    table = load(name="year=2024/a.parquet")
    assert (table.types, table.rows) == (["TINYINT", "VARCHAR"], [(1, " 1 ")])


@pytest.mark.parametrize(("written", "expected"), [(1.234, 1.234), ("1.234", 1234)])
def test_decimal_commas_in_text_settle_only_text(load, tmp_path, written, expected):
    save_workbook(tmp_path / "a.xlsx", Data=[["price", "x"], ["12,5", written]])
    assert load(name="a.xlsx").last == [expected]
    assert load(json.dumps([{"price": "12,5", "x": written}]), "a.json").last == [expected]


def test_json_says_whether_12e3_is_a_number(load):
    assert load('[{"x": 12E3, "sku": "12E3"}]', "a.json").rows == [(12000, "12E3")]


def test_a_dotted_key_and_a_nested_one_are_two_columns(load):
    table = load('[{"a.b": 1, "a": {"b": 2}}]', "a.json")
    assert (table.names, table.rows) == (["a.b", "a.b_2"], [(1, 2)])
    assert "'a.b_2'" in table.notes
