import math
import random
from datetime import UTC, date, datetime

import pytest

from sqlmine import SqlmineError


def column(*values, delimiter="\t"):
    return f"id{delimiter}x\n" + "".join(f"{row}{delimiter}{value}\n" for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "sql_type", "expected"),
    [
        (["1", "?", "NA", "N/A", "", "#DIV/0!", "NaN", "-"], "BIGINT", [1, *[None] * 7]),
        (["1.5", "nan", "-inf", "1e3", ".5", "+2"], "DOUBLE", [1.5, None, -math.inf, 1000, 0.5, 2]),
        (["NA", "None", "EU", "?", "-"], "VARCHAR", ["NA", "None", "EU", None, "-"]),
        (["007", "12"], "VARCHAR", ["007", "12"]),
        (["+4917012345"], "VARCHAR", ["+4917012345"]),
        (["10.100.200.123"], "VARCHAR", ["10.100.200.123"]),
        (["a", "", "b"], "VARCHAR", ["a", None, "b"]),
        (["9007199254740993", "1"], "BIGINT", [2**53 + 1, 1]),
        (["12345678901234567890123", "1"], "VARCHAR", ["12345678901234567890123", "1"]),
        (["1e3", "2e6", "5"], "DOUBLE", [1000, 2e6, 5]),
        (["12E3", "1.5"], "DOUBLE", [12000, 1.5]),
        (["12E3", "1E-3"], "DOUBLE", [12000, 0.001]),
        (["10000000000000000.0", "0.5"], "DOUBLE", [1e16, 0.5]),
        (["10000000000000000,0", "0,5"], "DOUBLE", [1e16, 0.5]),
        (["2", "3", "4", "5more"], "VARCHAR", ["2", "3", "4", "5more"]),
        (["1,234,567", "1,234", "5"], "BIGINT", [1234567, 1234, 5]),
        (["1,5", "1,234", "12.0", "-1,5e-2", "inf"], "DOUBLE", [1.5, 1.234, 12, -0.015, math.inf]),
        (["12,0", "3,00"], "BIGINT", [12, 3]),
        (["1.234", "2.500"], "DOUBLE", [1.234, 2.5]),
        (["TRUE", "false", "NA"], "BOOLEAN", [True, False, None]),
        (["31.01.2024", "01.02.2024", "NA"], "DATE", [date(2024, 1, 31), date(2024, 2, 1), None]),
        (
            ["2024-01-02 10:30", "2024-01-03"],
            "TIMESTAMP",
            [datetime(2024, 1, 2, 10, 30), datetime(2024, 1, 3)],
        ),
        (["12/31/2024 1:05 PM"], "TIMESTAMP", [datetime(2024, 12, 31, 13, 5)]),
    ],
)
def test_types(load, values, sql_type, expected):
    table = load(column(*values))
    assert (table.types[-1], table.last) == (sql_type, expected)


@pytest.mark.parametrize(
    ("values", "message", "options", "expected"),
    [
        (
            ["1,234", "5"],
            "'1,234' in row 2 may have decimals or thousands",
            {"decimal_mark": ","},
            [1.234, 5],
        ),
        (["1,234", "5"], "decimal_mark := '.'", {"decimal_mark": "."}, [1234, 5]),
        (["1.234", "5"], "decimal_mark := ','", {"decimal_mark": ","}, [1234, 5]),
        (["1.5", "2,5"], "both '1.5' in row 2 and '2,5'", {"types": {"X": "categorical"}}, ["1.5", "2,5"]),
        (["1.5", "2", "n.d."], "and also 'n.d.' in row 4", {"types": {"x": "numeric"}}, [1.5, 2, None]),
        (["1.5", "2", "n.d."], "types", {"missing": "n.d."}, [1.5, 2, None]),
        (
            ["$1,200.50", "(3.5)", "4-", "-$5", "6 %"],
            "amounts",
            {"types": {"x": "numeric"}, "decimal_mark": "."},
            [1200.5, -3.5, -4, -5, 6],
        ),
        (["01/02/2024"], "day or the month first", {"date_format": "%d/%m/%Y"}, [date(2024, 2, 1)]),
        (["1/2/2024 9:30"], "month first", {"date_format": "%m/%d/%Y"}, [datetime(2024, 1, 2, 9, 30)]),
        (["13/02/24"], "short year", {"date_format": "%d/%m/%y"}, [date(2024, 2, 13)]),
        (
            ["2024-02-30", "2024-02-03"],
            "'2024-02-30' in row 2",
            {"types": {"x": "date"}},
            [None, date(2024, 2, 3)],
        ),
        (["13/02/2024", "02/13/2024"], "fits no format", {"types": {"x": "categorical"}}, None),
    ],
)
def test_an_unclear_column_needs_an_option(load, values, message, options, expected):
    content = column(*values, delimiter=";")
    with pytest.raises(SqlmineError, match=message):
        load(content)
    assert load(content, **options).last == (expected or values)


@pytest.mark.parametrize("delimiter", ";\t|,")
def test_other_values_show_the_decimal_mark(load, delimiter):
    def last(content):
        return load(content.replace(";", delimiter)).last

    assert last('a;b\n"0,5";1.234\n2;17\n') == [1234, 17]
    assert last("a;b\n0.5;1.234\n2;17\n") == [1.234, 17]
    assert last('a;b\n1;1.234\n2;"0,5"\n') == [1234, 0.5]
    with pytest.raises(SqlmineError, match="may have decimals or thousands"):
        last('a;b;c\n"0,5";0.5;1.234\n')


def test_the_wrong_decimal_mark_is_refused(load):
    with pytest.raises(SqlmineError, match=r"'12\.5' in row 2, which is no number"):
        load(column("12.5"), decimal_mark=",")


def test_values_read_as_missing_are_noted(load):
    assert load(column("1", "NA")).notes == "Read 'NA' as missing in 'x'."
    notes = load(column("1", "few", "many"), types={"x": "numeric"}).notes
    assert notes == "Read 2 values of 'x' as missing, such as 'few' in row 3."


def test_options_for_what_looks_fine(load):
    assert load(column("-999", "4"), missing=["-999"]).last == [None, 4]
    assert load(column("?", "!"), missing=[]).last == ["?", "!"]
    assert load(column("007"), types={"x": "numeric"}).last == [7]
    assert load(column("yes", "N"), types={"x": "boolean"}).last == [True, False]
    assert load(column("45293"), types={"x": "date"}).last == [date(2024, 1, 2)]
    assert load(column("20240102"), date_format="%Y%m%d").rows == [(0, date(2024, 1, 2))]


def test_the_last_row_counts_as_much_as_the_first(load):
    values = list(range(120_000))
    table = load(column(*values, "0.5"))
    assert (table.types[-1], table.last) == ("DOUBLE", [*values, 0.5])
    with pytest.raises(SqlmineError, match="'oops' in row 120002"):
        load(column(*values, "oops"))


@pytest.mark.parametrize(
    ("group", "mark"), [("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), ("'", ".")]
)
def test_numbers_survive_every_way_of_writing_them(load, group, mark):
    generator = random.Random(0)
    numbers = [round(generator.uniform(-1, 1) * 10 ** (n % 10), n % 7) for n in range(500)]
    written = [f"{number:,.{n % 7}f}".translate({44: group, 46: mark}) for n, number in enumerate(numbers)]
    assert load(column(*written, delimiter=";")).last == numbers


@pytest.fixture
def new_york(db):
    db.connection.execute("SET GLOBAL TimeZone = 'America/New_York'")
    yield
    db.connection.execute("RESET GLOBAL TimeZone")


@pytest.mark.usefixtures("new_york")
@pytest.mark.parametrize(
    ("value", "options"),
    [
        ("2024-01-02T10:30:00+02:00", {}),
        ("2024-01-02 03:30:00-05", {}),
        ("2024-01-02 10:30:00.000 +0200", {}),
        ("2024-01-02T10:30+02:00", {}),
        ("2024-01-02T08:30Z", {}),
        ("2024-01-02 08:30:00 UTC", {}),
        ("2024-01-02 08:30 UTC", {}),
        ("02/01/2024 10:30 +0200", {"date_format": "%d/%m/%Y %H:%M %z"}),
    ],
)
def test_a_time_with_an_offset_is_an_instant(load, value, options):
    assert load(column(value, "NA"), **options).last == [datetime(2024, 1, 2, 8, 30, tzinfo=UTC), None]


@pytest.mark.usefixtures("new_york")
def test_times_with_and_without_an_offset(load):
    content = column("2024-01-02 08:30:00Z", "2024-01-02 03:30:00")
    with pytest.raises(SqlmineError, match="with an offset, but row 3 has none"):
        load(content)
    assert load(content, types={"x": "date"}).last == [datetime(2024, 1, 2, 8, 30, tzinfo=UTC)] * 2


@pytest.mark.usefixtures("new_york")
def test_instants_survive_a_copy_to_csv(db, load, tmp_path):
    times = db.sql("SELECT TIMESTAMPTZ '2024-11-03 00:00:00+00' + to_hours(i) AS x FROM range(12) AS r(i)")
    times.write_csv(str(tmp_path / "data.csv"))
    assert load().types == ["TIMESTAMP WITH TIME ZONE"]
    assert times.except_(db.sql("FROM loaded")).count("*").fetchall() == [(0,)]


@pytest.mark.parametrize(
    "codes",
    [
        ["12345678901234567.0", "12345678901234568.0", "5.0"],
        ["12345678901234567,00", "12345678901234568,00", "5,00"],
        ["12,345,678,901,234,567,890", "12,345,678,901,234,567,891"],
        ["12E3", "120E2", "1234"],
        ["1E2", "100"],
        ["12e3", "120e2"],
        ["1e400", "2e400"],
    ],
)
def test_codes_that_would_merge_as_numbers_stay_text(load, codes):
    assert load(column(*codes)).last == codes
