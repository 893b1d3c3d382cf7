"""Excel workbooks, through openpyxl."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from sqlmine.core.statements import Sql
from sqlmine.errors import import_extra, suggestion
from sqlmine.readers.column_types import typed_rows
from sqlmine.readers.file import File, UnreadableError, listed
from sqlmine.readers.grid import Grid, Row
from sqlmine.readers.layout import HEAD_ROWS, find_table


def read_xlsx(file: File) -> Sql:
    with open_sheets(file, computed=False) as sheets:
        name = choose_sheet(file, sheets)
        cells = list(sheets[name].rows)
    if formulas := [cell for row in cells for cell in row if cell.data_type == "f"]:
        with open_sheets(file, computed=True) as sheets:
            cells = list(sheets[name].rows)
        check_computed(formulas, cells)
    mark = file.options.decimal_mark or "."
    rows = [Row(number, [as_text(cell.value, mark) for cell in row]) for number, row in enumerate(cells, 1)]
    floats = {f"c{at}" for row in cells for at, cell in enumerate(row) if isinstance(cell.value, float)}
    return typed_rows(file, *find_table(file, Grid.of_rows(rows)), typed_numbers=floats)


@contextmanager
def open_sheets(file: File, computed: bool) -> Iterator[dict[str, Any]]:
    openpyxl = import_extra("openpyxl", "xlsx")
    with file.path.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles and other parts that go unread.
        try:
            with ZipFile(stream) as archive:
                file.require_memory(
                    sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
                )
            sheets = openpyxl.load_workbook(stream, read_only=True, data_only=computed).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs state too small a range.
            yield {sheet.title: sheet for sheet in sheets}
        except (BadZipFile, KeyError, SyntaxError):
            raise UnreadableError("it is not an xlsx workbook, or is damaged, or has a password") from None


def choose_sheet(file: File, sheets: dict[str, Any]) -> str:
    if asked := file.options.sheet:
        if name := next((name for name in sheets if name.lower() == asked.lower()), None):
            return name
        raise UnreadableError(f"it has no sheet {asked!r}.{suggestion(asked, sheets)}")
    sizes = {name: dimensions(sheet) for name, sheet in sheets.items() if sheet.sheet_state == "visible"}
    largest = [name for name, size in sizes.items() if size == max(sizes.values())]
    if len(largest) != 1:
        raise UnreadableError(f"it has the sheets {listed(largest or list(sheets))}", "sheet to one of them")
    if len(sheets) > 1:
        file.note(f"read the sheet {largest[0]!r}")
    return largest[0]


def dimensions(sheet: Any) -> int:
    """2 for a sheet with a table, 1 for one with only a list or notes, and 0 for an empty one."""
    filled = [sum(value is not None for value in row) for row in islice(sheet.values, HEAD_ROWS)]
    return 2 if sum(count > 1 for count in filled) > 1 else int(any(filled))


def check_computed(formulas: list[Any], cells: list[Any]) -> None:
    for formula in formulas:
        cell = cells[formula.row - 1][formula.column - 1]
        if cell.value is None and cell.data_type == "n":
            raise UnreadableError(
                f"the formula in {formula.coordinate} has no value yet; open the workbook and save it again"
            )


def as_text(value: Any, decimal_mark: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal_mark)
    return "" if value is None else str(value)
