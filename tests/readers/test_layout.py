import gzip
from datetime import date

import pytest

from sqlmine import SqlmineError

HEADER = "id,name,price,sold,fresh\n"
BODY = "1,Zoë,1234.5,2024-01-02,true\n2,Bob Lee,-0.25,2024-03-25,false\n3,NA,7,2023-12-31,true\n"
CLEAN = HEADER + BODY
ROWS = [
    (1, "Zoë", 1234.5, date(2024, 1, 2), True),
    (2, "Bob Lee", -0.25, date(2024, 3, 25), False),
    (3, "NA", 7.0, date(2023, 12, 31), True),
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u202f234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "typographic minus": CLEAN.replace("-0.25", "\u22120.25"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes after spaces": CLEAN.replace(",Bob Lee", ', "Bob Lee"'),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "title": "Sales, 2024\n\n" + CLEAN,
    "padded title": "Sales,,,,\n,,,,\n" + CLEAN,
    "export details": "Made,today,by,me,\n,,,,\n" + CLEAN,
    "comments": "# Exported today\n# by a, b, c\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "group names": "Who,,What,,\n" + CLEAN,
    "dashes": HEADER + "--,--,--,--,--\n" + BODY,
    "empty rows": "\n" + CLEAN.replace("\n2", "\n\n   \n,,,,\n2") + ",,,,\n\n",
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "trailing delimiter in data": HEADER + BODY.replace("\n", ",\n"),
    "trailing delimiter in header": HEADER.replace("\n", ",\n") + BODY,
    "whole numbers with a point": CLEAN.replace("\n1,", "\n1.0,"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308").replace("b L", "b\xa0L"),
    "day first": CLEAN.replace("2024-01-02", "02/01/2024").replace("2024-03-25", "25/03/2024"),
    "month first": CLEAN.replace("2024-01-02", "1/2/2024").replace("2024-03-25", "3/25/2024"),
    "month names": CLEAN.replace("2024-01-02", "2 Jan 2024").replace("true", "TRUE"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(load, form):
    table = load(SAVED[form])
    assert table.names == ["id", "name", "price", "sold", "fresh"]
    assert table.types == ["BIGINT", "VARCHAR", "DOUBLE", "DATE", "BOOLEAN"]
    assert table.rows == ROWS


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (CLEAN.encode("cp1252"), "not UTF-8.*encoding", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "not UTF-8.*encoding", {"encoding": "utf-16"}),
        (BODY, "row 1 .* may be data.*header := false", {"header": False}),
        (CLEAN + "Total,,1241.25,,\n", r"row 5 \('Total'\).*drop_rows := \[5\]", {"drop_rows": [5]}),
        (CLEAN + "\nSource: us,,,,\n", r"row 6 .*drop_rows := \[6\]", {"drop_rows": [-1]}),
        (CLEAN + "4,Al", r"row 5 has 2 cells where most have 5.*drop_rows := \[5\]", {"drop_rows": [5]}),
        (CLEAN + "\n4,Lee, Al,1,2024-01-01,\n", r"row 6 has 6 cells", {"drop_rows": [6]}),
        (HEADER + ",,EUR,,\n" + BODY, "'price' holds numbers, and also 'EUR' in row 2", {"drop_rows": [2]}),
        ("Sales\n" + BODY, "row 1 .*skip := 1", {"skip": 1, "header": False}),
    ],
)
def test_a_message_names_the_option_that_settles_it(load, content, message, options):
    with pytest.raises(SqlmineError, match=message):
        load(content)
    assert load(content, **options).rows == ROWS


def test_what_is_left_out_is_noted(load):
    assert load(CLEAN).notes == ""
    assert load(SAVED["empty rows"]).notes == "Left out 3 empty rows."
    assert "1 row above the header, from 'Sales'" in load(SAVED["title"]).notes


@pytest.mark.parametrize("rest", ["\n3,c\n4,d\n", '\n3,"c\n4,d\n'])
def test_a_stray_quote_does_not_swallow_rows(load, rest):
    content = 'id,name\n1,a\n2,"b' + rest
    with pytest.raises(SqlmineError, match=r"a quote in row 3 .*quote := ''"):
        load(content)
    assert len(load(content, quote="").rows) == 4


def test_quoted_cells_keep_delimiters_quotes_and_line_breaks(load):
    table = load('id,text\r\n1,"a, b"\r\n2,"say ""hi"""\r\n3,"two\r\nlines"\r\n4, "c, d"\r\n')
    assert table.last == ["a, b", 'say "hi"', "two\nlines", "c, d"]


def test_a_total_that_is_data_can_be_kept(load):
    assert load("firm,sales\nShell,1\nTotal,2\n", drop_rows=[]).last == [1, 2]
    assert load("sex,n\nf,1\nTotal,2\nf,3\nTotal,4\n").last == [1, 2, 3, 4]


def test_a_uci_file_has_no_header(load):
    table = load("1000025, 5, ?, a\n1002945, 4, 10, ?\n", "cells.data")
    assert table.names == ["column1", "column2", "column3", "column4"]
    assert table.rows == [(1000025, 5, None, "a"), (1002945, 4, 10, None)]
    assert load("p,x\ne,y\n", "mushroom.data").rows == [("p", "x"), ("e", "y")]
    assert load("name,size\ne,1\n", "named.data").rows == [("e", 1)]
    assert load(" 0.5  18   2\n1.25   7  30\n", "spaced.data").rows == [(0.5, 18, 2), (1.25, 7, 30)]


def test_words_that_recur_are_not_taken_for_a_header(load):
    with pytest.raises(SqlmineError, match="header := false"):
        load("y,n,left\nn,n,right\ny,y,left\n")


def test_small_baskets_are_not_taken_for_titles(load):
    with pytest.raises(SqlmineError, match="format := 'fimi'"):
        load("milk,bread,,\nrice,oil,jam,egg\nrye,tea,,\n")


def test_names_are_filled_and_different(load):
    table = load(',a,A,a_2,"it\'s ""x""",c1,2020\n0,1,2,3,4,5,6\n')
    assert table.names == ["column1", "a", "A_3", "a_2", 'it\'s "x"', "c1", "2020"]
    assert table.rows == [tuple(range(7))]


def test_small_files(load):
    assert load("a,b\n").names == ["a", "b"]
    assert load("a,b").rows == []
    assert load("full name\nAl Lee\nBo Ek\n").last == ["Al Lee", "Bo Ek"]
    assert load("street\n" + "12 Main St\n" * 20).last == ["12 Main St"] * 20
    assert load("x\n1,5\n2,25\n", delimiter=";").last == [1.5, 2.25]
    for content in ("", "\n\n", "\ufeff", ",,\n"):
        with pytest.raises(SqlmineError, match=r"is empty|no rows"):
            load(content)


def test_gzip(load):
    packed = gzip.compress(SAVED["tabs"].encode())
    assert load(packed, "DATA.TSV.GZ").rows == ROWS
    with pytest.raises(SqlmineError, match=r"Cannot read cut\.csv\.gz"):
        load(packed[:-20], "cut.csv.gz")


def test_siren_switches(load):
    table = load("ID,a,b,enabled_row\nenabled_col,T,F,\n7,0.5,1,T\n8,1.5,2,F\n9,2.5,3,T\n")
    assert (table.names, table.rows) == (["ID", "a"], [(7, 0.5), (9, 2.5)])
    assert "'b', which enabled_col turns off" in table.notes
    assert "1 row, which enabled_row turns off" in table.notes


@pytest.mark.parametrize("marker", ["NA", "#N/A", "#DIV/0!", "gap"])
def test_a_missing_value_above_numbers_is_no_name(load, marker):
    content = f"1,{marker}\n2,5\n3,6\n"
    assert load(content, "a.data", missing="gap").last == [None, 5, 6]
    with pytest.raises(SqlmineError, match="header := false"):
        load(content, missing="gap")
