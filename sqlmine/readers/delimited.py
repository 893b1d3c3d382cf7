"""CSV and its kin. Arrow parses the rows; Python's `csv` looks at the first ones and at uneven ones."""

import csv
import io
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from sqlmine.core.statements import Sql
from sqlmine.readers.column_types import typed_rows
from sqlmine.readers.file import File, UnreadableError
from sqlmine.readers.grid import Grid, Row
from sqlmine.readers.layout import HEAD_ROWS, VALUE, find_table

DELIMITERS = "\t;|,"  # If two fit, the comma is the likelier to be part of the values.
HEAD_CHARACTERS = 1 << 22
BLOCK_BYTES = 1 << 23


def read_csv(file: File) -> Sql:
    text, quote = file.text(), file.options.quote
    head = text[:HEAD_CHARACTERS].split("\n", file.options.skip or 0)[-1]
    try:
        delimiter = file.options.delimiter or likeliest_delimiter(head, quote)
        width, _ = usual_width(first_rows(head, delimiter, quote))
        grid, uneven = parse(text, delimiter, quote, width)
        if len(grid) < text.count("\n") + (not text.endswith("\n")):
            check_quotes(text, delimiter, quote)
    except pa.ArrowInvalid as failure:
        raise UnreadableError(
            f"a quote may be left open ({failure})", "quote := '' if none is used"
        ) from None
    del text
    if quote and f"{delimiter} {quote}" in head:
        grid = unquoted(grid, quote)
    return typed_rows(file, *find_table(file, grid, uneven), point_is_decimal=delimiter != ";")


def split(text: str, delimiter: str, quote: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)  # With the wrong delimiter, a wide row is one long cell.
    lines = io.StringIO(text)
    return csv.reader(
        map(str.strip, lines) if delimiter == " " else lines,
        delimiter=delimiter,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def first_rows(head: str, delimiter: str, quote: str) -> list[list[str]]:
    lines = "\n".join(head.split("\n", HEAD_ROWS)[:HEAD_ROWS])
    return [cells for cells in split(lines, delimiter, quote) if delimiter.join(cells).strip(" ")]


def usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows with it. Titles and comments hardly count."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1 and not cells[0].startswith("#"))
    if not widths:
        return max(map(len, rows), default=1), 0.0
    [(width, count)] = widths.most_common(1)
    return width, count / len(rows)


def likeliest_delimiter(head: str, quote: str) -> str:
    shares = {delimiter: usual_width(first_rows(head, delimiter, quote))[1] for delimiter in DELIMITERS}
    best = max(shares, key=shares.__getitem__)
    if shares[best] > 0.2:
        return best
    # A file of one column is parsed with a delimiter that it does not hold.
    return " " if is_spaced(first_rows(head, " ", quote)) else min(DELIMITERS, key=head.count)


def is_spaced(rows: list[list[str]]) -> bool:
    """Whether spaces part columns of numbers, and not the words of one column."""
    body = rows[1:]
    return (
        usual_width(body)[1] > 0.9
        and len(rows[0]) > 1
        and all(any(map(VALUE.fullmatch, row)) for row in body)
    )


def parse(text: str, delimiter: str, quote: str, width: int) -> tuple[Grid, list[Row]]:
    """Every row with `width` cells, and those that had another number as they were."""
    if delimiter == " ":  # Arrow cannot take a run of spaces for one delimiter.
        rows = [Row(*row) for row in enumerate(split(text, delimiter, quote), 1)]
        return fitted(rows, width), [row for row in rows if len(row.cells) != width]
    grid, others = parse_even_rows(text, delimiter, quote, width)
    if others:
        grid = Grid(pa.concat_tables([grid.table, fitted(others, width).table]).sort_by("number"))
    return grid, [row for row in others if len(row.cells) != width]


def fitted(rows: list[Row], width: int) -> Grid:
    """Short rows are filled up. What a long one has too many goes into its last cell."""
    last = width - 1
    return Grid.of_rows(
        [Row(number, [*(cells + [""] * last)[:last], " ".join(cells[last:])]) for number, cells in rows]
    )


def parse_even_rows(text: str, delimiter: str, quote: str, width: int) -> tuple[Grid, list[Row]]:
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number] = row.text
        return "skip"

    names = [str(index) for index in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader((text or "\n").encode()),
        # With threads, Arrow does not know the rows' numbers.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quote or False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    numbers = np.delete(np.arange(len(table) + len(uneven) + 1), [0, *uneven])
    others = [Row(number, next(split(line, delimiter, quote), [])) for number, line in uneven.items()]
    return Grid.of_columns(numbers, table.columns), others


def check_quotes(text: str, delimiter: str, quote: str) -> None:
    """A cell that spans lines may be a stray quote that has swallowed rows, which Arrow lets pass."""
    whole = 0
    try:
        for _ in split(text, delimiter, quote, strict=True):
            whole += 1
    except csv.Error:
        raise UnreadableError(
            f"a quote in row {whole + 1} is not closed at the end of its cell",
            "quote := '' if quotes are part of the values",
        ) from None


def unquoted(grid: Grid, quote: str) -> Grid:
    """Arrow takes a quote that follows a space for text."""
    whole_cell = f"^{quote}([^{quote}]*){quote}$"
    columns = (pc.replace_substring_regex(column, whole_cell, r"\1") for column in grid.columns)
    return Grid.of_columns(grid.table["number"], columns)
