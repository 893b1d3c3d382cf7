"""Finds the table in a grid: below its titles, under its header, and above its totals."""

import re
from collections.abc import Sequence
from itertools import takewhile

import pyarrow.compute as pc

from sqlmine.readers.file import File, UnreadableError, counted, listed, shown
from sqlmine.readers.grid import Grid, Row, column_names
from sqlmine.readers.siren import apply_switches

HEAD_ROWS = 100
VALUE = re.compile(r"\?|[-+]?[.,]?\d[\d.,:/ T-]*([eE][-+]?\d+)?")  # A number or a date, loosely.
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum(me)?:?|gesamt:?|totale:?|totaal:?", re.IGNORECASE)


def find_table(file: File, grid: Grid, uneven: Sequence[Row] = ()) -> tuple[Grid, dict[str, str]]:
    """The rows of data, and each column's name by its key in the grid.

    `uneven` has the rows of a CSV file with more or fewer cells than most.
    """
    grid = drop_asked_rows(file, drop_empty_rows(file, grid.below(file.options.skip or 0)))
    if not len(grid):
        raise UnreadableError("it has no rows" + (" below those skipped" if file.options.skip else ""))
    if file.options.skip is None and file.options.header is not False:
        grid = drop_titles(file, grid)
    head = grid.rows(0, HEAD_ROWS)
    header = head[0] if has_header(file, head) else Row(0, [""] * len(grid.columns))
    grid = grid.below(header.number)
    names = name_columns(file, grid, header)
    if uneven:
        check_lengths(grid, header, uneven, names)
    grid, names = apply_switches(file, grid, names)
    if file.options.drop_rows is None and len(grid) > 1:
        check_no_footer(grid)
    if header.number and len(grid) and file.options.drop_rows != []:
        grid = drop_rule(file, grid)
    return grid, names


def drop_empty_rows(file: File, grid: Grid) -> Grid:
    filled = grid.without_empty_rows()
    if len(filled):
        first, last = (filled.table["number"][end].as_py() for end in (0, -1))
        if between := last - first + 1 - len(filled):
            file.note(f"left out {counted(between, 'empty row')}")
    return filled


def drop_asked_rows(file: File, grid: Grid) -> Grid:
    if not file.options.drop_rows:
        return grid
    numbers = grid.table["number"].to_numpy()
    asked = [int(numbers[row]) if -len(grid) <= row < 0 else row for row in file.options.drop_rows]
    if absent := [row for row in asked if row not in numbers]:
        raise UnreadableError(f"drop_rows names row {absent[0]}, which is empty, skipped or not there")
    return grid.without(asked)


def drop_titles(file: File, grid: Grid) -> Grid:
    """Leave out what stands above the table, if a row of names clearly follows it."""
    head = grid.rows(0, HEAD_ROWS)
    width = max(len(row.filled) for row in head)
    titles = preamble(file, head, width) or list(takewhile(lambda row: is_title(row, width), head))
    if not titles or len(titles) == len(head):
        return grid
    first, *rest = head[len(titles) :]
    # Above words alone, a short row may as well be a small basket.
    stand_apart = first.number > titles[-1].number + 1 or all(len(row.filled) == 1 for row in titles)
    if not (names_values(file, first, rest) or (stand_apart and is_header(file, first, rest))):
        raise UnreadableError(
            f"row {titles[0].number} ({shown(titles[0].filled[0])}) has fewer cells than the rows below it",
            f"skip := {first.number - 1} if the table starts in row {first.number}, or else skip := 0, "
            "another delimiter, or format := 'fimi' for baskets",
        )
    file.note(f"left out {counted(len(titles), 'row')} above the header, from {shown(titles[0].filled[0])}")
    return grid.below(titles[-1].number)


def preamble(file: File, head: list[Row], width: int) -> list[Row]:
    """Rows with gaps, such as an export's details, that an empty row parts from a full row of words."""
    above = list(takewhile(lambda row: len(row.filled) < width, head))
    first, *rest = head[len(above) :]
    is_apart = bool(above) and first.number > above[-1].number + 1
    return (
        above
        if is_apart and names_values(file, first, rest) and not any(map(VALUE.fullmatch, first.cells))
        else []
    )


def is_title(row: Row, width: int) -> bool:
    if len(row.cells) > 1 and all(row.cells[1:]):  # Data frames leave their index unnamed.
        return False
    return len(row.filled) <= width / 2 or (row.cells[0].startswith("#") and len(row.filled) < width)


def has_header(file: File, head: list[Row]) -> bool:
    first, *rest = head
    if file.options.header is not None:
        return file.options.header
    if file.extension == ".data":
        return names_values(file, first, rest) and not any(map(VALUE.fullmatch, first.cells))
    if not is_header(file, first, rest):
        raise UnreadableError(
            f"row {first.number} ({shown(', '.join(first.filled))}) may be data or the names of the columns",
            "header := false or header := true",
        )
    if any(map(VALUE.fullmatch, first.cells)):
        file.note(f"took row {first.number} for the header, though it has numbers")
    return True


def is_header(file: File, row: Row, rest: list[Row]) -> bool:
    if names_values(file, row, rest):
        return True
    recurring = sum(
        any(cell == other.cells[at] for other in rest) for at, cell in enumerate(row.cells) if cell
    )
    return not any(map(VALUE.fullmatch, row.cells)) and recurring <= len(row.filled) / 2


def names_values(file: File, row: Row, rest: list[Row]) -> bool:
    """Whether a word stands above a column of numbers or dates, and any numbers beside it could be names."""
    values = [cell for cell in row.filled if VALUE.fullmatch(cell)]
    if len(set(values)) < len(values) or any(re.fullmatch(r"\?|-?\d*[.,]\d+", cell) for cell in values):
        return False
    words = []
    for at, cell in enumerate(row.cells):
        below = [bool(VALUE.fullmatch(other.cells[at])) for other in rest if other.cells[at]]
        if cell not in values and sum(below) > 0.9 * len(below):
            words.append(cell)
    return bool(words and file.work.fetch("readers/first_word", cells=words, markers=file.missing))


def name_columns(file: File, grid: Grid, header: Row) -> dict[str, str]:
    """Columns with neither a name nor a value are margins, and are left out."""
    written = {
        key: name
        for key, name in zip(grid.keys, header.cells, strict=True)
        if name or pc.any(pc.not_equal(grid.table[key], "")).as_py()
    }
    if header.number:
        return distinct_names(file, written)
    file.note("read every row as data, and numbered the columns")
    return dict(zip(written, column_names(written.values()), strict=True))


def distinct_names(file: File, written: dict[str, str]) -> dict[str, str]:
    names = dict(zip(written, column_names(written.values()), strict=True))
    if made_up := [name for key, name in names.items() if len(name) > len(written[key])]:
        file.note(f"put {listed(made_up)} for names that are blank or repeated")
    return names


def check_lengths(grid: Grid, header: Row, uneven: Sequence[Row], names: dict[str, str]) -> None:
    """A row with a cell too few or too many may have all its values in the wrong columns."""
    needed, width = grid.keys.index(list(names)[-1]) + 1, len(grid.keys)
    kept = {header.number, *grid.table["number"].to_pylist()}
    wrong = {
        number: len(cells)
        for number, cells in uneven
        if number in kept
        and (len(cells) < needed or (any(cells[width:]) if number == header.number else len(cells) > width))
    }
    if wrong:
        row = min(wrong)
        more = f" ({len(wrong):,} rows differ)" if len(wrong) > 1 else ""
        leave_out = f"skip := {row}" if row == header.number else f"drop_rows := {list(wrong)[:10]}"
        raise UnreadableError(
            f"row {row} has {counted(wrong[row], 'cell')} where most have {width}{more}",
            f"{leave_out} to leave that out, another delimiter or quote, or format := 'fimi' for baskets",
        )


def check_no_footer(grid: Grid) -> None:
    tail = grid.rows(max(0, len(grid) - 10))
    if footer := [row for row in tail if is_total(grid, row)] or footnotes(tail):
        numbers = [row.number for row in tail if row.number >= footer[0].number]
        raise UnreadableError(
            f"row {numbers[0]} ({shown(footer[0].filled[0])}) looks like a total or a note, not data",
            f"drop_rows := {numbers} to leave it out, or drop_rows := [] to keep it",
        )


def is_total(grid: Grid, row: Row) -> bool:
    label = row.filled[0]
    if not TOTAL.fullmatch(label) or not any(map(VALUE.fullmatch, row.cells)):
        return False
    return bool(pc.sum(pc.equal(grid.columns[row.cells.index(label)], label)).as_py() == 1)


def footnotes(tail: list[Row]) -> list[Row]:
    """The last rows, if they have one cell each and an empty row parts them from fuller ones."""
    start = len(tail) - len(list(takewhile(lambda row: len(row.filled) == 1, reversed(tail))))
    is_apart = 0 < start < len(tail) and tail[start].number > tail[start - 1].number + 1
    return tail[start:] if is_apart else []


def drop_rule(file: File, grid: Grid) -> Grid:
    """Leave out dashes that underline the header, or stand for its units."""
    [first] = grid.rows(0, 1)
    if len(grid) < 2 or len(first.cells) < 2 or any(cell.strip("-=") for cell in first.cells):
        return grid
    file.note(f"left out row {first.number}, which has only dashes")
    return grid.below(first.number)
