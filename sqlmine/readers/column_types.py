"""Gives each column of a grid its type, from the shapes of all its values."""

import re
from collections.abc import Collection, Mapping

import pyarrow as pa

from sqlmine.core.statements import Sql
from sqlmine.errors import suggestion
from sqlmine.readers.column import (
    DATES,
    EITHER,
    HUGE,
    NUMBERS,
    ONLY_WITH,
    WHOLE_WITH,
    Column,
    Declared,
    Shape,
)
from sqlmine.readers.dates import check_date_format, read_dates
from sqlmine.readers.file import ColumnKind, File, UnreadableError, counted, listed, shown
from sqlmine.readers.grid import Grid

SHAPES_OF: dict[ColumnKind, set[str]] = {"numeric": NUMBERS, "date": DATES, "boolean": {"truth"}}
PLURALS = {"numeric": "numbers", "date": "dates", "boolean": "truth values"}


def typed_rows(
    file: File,
    grid: Grid,
    names: dict[str, str],
    *,
    declared: Mapping[str, Declared] | None = None,
    typed_numbers: Collection[str] = (),
    point_is_decimal: bool = True,
) -> Sql:
    """A subquery of the named columns.

    `typed_numbers` has the keys of the columns with floats that the file itself types as numbers.
    `point_is_decimal` settles 1.234 where no other value shows a decimal mark.
    """
    if not names:
        raise UnreadableError("it has no columns")
    asked, declared = asked_kinds(file, names), declared or {}
    kinds = {key: each.kind for key, each in declared.items()} | asked
    columns = [
        Column(key, name, kinds.get(key), key in typed_numbers, declared.get(key))
        for key, name in names.items()
    ]
    texts = [column for column in columns if grid.table[column.key].type == pa.string()]
    file.work.register("file_cells", grid.table)
    file.work.names["file_missing"] = file.missing
    if texts:
        find_shapes(file, texts)
    for column in texts:
        if column.asked == "numeric" and column.present and column.present <= {"truth", *DATES}:
            column.asked = None  # The miners take these for numbers as they are.
        column.kind = column.asked or natural_kind(file, column)
        column.sql_type = "BOOLEAN" if column.kind == "boolean" else "VARCHAR"
    read_numbers(file, [column for column in texts if column.kind == "numeric"], point_is_decimal)
    read_dates(file, [column for column in texts if column.kind == "date"])
    note_missing(file, texts)
    note_unread(file, [column for column in texts if column.asked not in (None, "categorical")], asked)
    return file.work.define("readers/typed", into="file_rows", columns=columns)


def asked_kinds(file: File, names: dict[str, str]) -> dict[str, ColumnKind]:
    """From `load`'s option, or else from the run being applied or mined, which may have other sources too."""
    keys = {name.lower(): key for key, name in names.items()}
    for name in file.options.types or {}:
        if name.lower() not in keys:
            raise UnreadableError(f"it has no column {name!r} (types).{suggestion(name, names.values())}")
    asked = file.options.types or file.work.names.get("file_types") or file.work.options.get("types") or {}
    return {keys[name.lower()]: kind for name, kind in asked.items() if name.lower() in keys}


def find_shapes(file: File, columns: list[Column]) -> None:
    check_date_format(file)
    found = file.work.fetch("readers/shapes", columns=columns, date_format=file.options.date_format)
    for index, name, *figures in found:
        columns[index].shapes[name] = Shape(*figures)


def natural_kind(file: File, column: Column) -> ColumnKind:
    present = column.present
    if not present:
        return "categorical"
    if all(column.shapes[name].fit_date_format == column.shapes[name].cells for name in present):
        return "date"
    if codes := code_shapes(column):
        if column.cells({"code", *NUMBERS}) > column.cells({"word"}):
            file.note(f"kept {column.name!r} as text, as {column.first(codes)} looks like a code")
        return "categorical"
    if present == {"integer"} and is_day_count(column):
        file.note(
            f"kept {column.name!r} as numbers; {column.setting('date')} reads a spreadsheet's day counts"
        )
    if "amount" in present and present <= {"amount", *NUMBERS}:
        raise UnreadableError(
            f"the column {column.name!r} holds amounts such as {column.first({'amount'})}",
            f"{column.setting('numeric')} to read their numbers, or 'categorical' to keep the text",
        )
    for kind, shapes in SHAPES_OF.items():
        if present <= shapes:
            return kind
        if column.cells(shapes) > column.cells(present - shapes):
            report_strays(file, column, kind)
    return "categorical"


def code_shapes(column: Column) -> set[str]:
    """As numbers, 007 would lose its zeros, and long identifiers would merge, as would 12E3 and 120E2."""
    codes = HUGE if column.has_typed_numbers else {*HUGE, "code_or_power"}
    has_only_whole = column.present <= {*codes, "integer", "comma_zero"}
    return column.present & {"code", *(codes if has_only_whole else ())}


def is_day_count(column: Column) -> bool:
    named_so = re.search(r"(?i)(?<![a-z])(date|datum|fecha)", column.name)
    return bool(named_so and re.fullmatch(r"[2-5]\d{4}", column.shapes["integer"].first_value))


def report_strays(file: File, column: Column, kind: ColumnKind) -> None:
    """Stop at a few words among measurements. Words among few values, or many words, are labels."""
    from sqlmine.core.columns import FEW_VALUES  # That module imports the readers.

    own, strays = SHAPES_OF[kind], column.present - SHAPES_OF[kind]
    has_fractions = column.cells(own - {"integer", "truth"}) > 0
    is_measure = has_fractions or column.different(own) > FEW_VALUES
    stray = column.first(strays)
    if is_measure and column.different(strays) <= FEW_VALUES:
        raise UnreadableError(
            f"the column {column.name!r} holds {PLURALS[kind]}, and also {stray}",
            f"{column.setting(kind)} to read such values as missing, or 'categorical' to keep them",
        )
    file.note(f"kept {column.name!r} as text, as it holds {stray} among its {PLURALS[kind]}")


def read_numbers(file: File, columns: list[Column], point_is_decimal: bool) -> None:
    in_file = {mark for column in columns for mark in evident_marks(column)}
    for column in columns:
        column.decimal = file.options.decimal_mark or decimal_mark(column, in_file, point_is_decimal)
        other = ONLY_WITH["," if column.decimal == "." else "."] & column.present
        if other and not column.asked:
            raise UnreadableError(
                f"the column {column.name!r} holds {column.first(other)}, which is no number with the "
                f"decimal mark {column.decimal!r}",
                f"another decimal_mark, or {column.setting('numeric')} to read such values as missing",
            )
        readable = column.present & {"code", "amount", *NUMBERS} - other
        column.sql_type = "BIGINT" if readable <= WHOLE_WITH[column.decimal] else "DOUBLE"
    if not file.options.decimal_mark and (
        commas := [column.name for column in columns if column.decimal == ","]
    ):
        file.note(f"read decimal commas in {listed(commas)}")


def evident_marks(column: Column) -> set[str]:
    return {mark for mark, shapes in ONLY_WITH.items() if shapes & column.present}


def decimal_mark(column: Column, in_file: set[str], point_is_decimal: bool) -> str:
    """The mark that the column's own values show, or else the one that the other columns show."""
    marks, unclear = evident_marks(column), column.present & {"amount", *EITHER}
    if "point_or_group" in unclear and (
        column.has_typed_numbers or (point_is_decimal and "," not in in_file)
    ):
        marks.add(".")
    if len(marks) == 2:
        points, commas = column.first({"point_or_group", *ONLY_WITH["."]}), column.first(ONLY_WITH[","])
        raise UnreadableError(
            f"the column {column.name!r} holds both {points} and {commas}",
            f"decimal_mark := '.' or ',', or {column.setting('categorical')}",
        )
    if marks or not unclear:
        return min(marks, default=".")
    if len(in_file) == 1:
        return min(in_file)
    if unclear == {"amount"} and point_is_decimal:
        return "."
    raise UnreadableError(
        f"in the column {column.name!r}, {column.first(unclear)} may have decimals or thousands",
        "decimal_mark := ',' or decimal_mark := '.'",
    )


def note_unread(file: File, columns: list[Column], asked: Collection[str]) -> None:
    """Say which values do not fit the type that the user asked for. Stop if the file alone declared it."""
    for index, count, row, value in file.work.fetch("readers/unread", columns=columns) if columns else []:
        column = columns[index]
        if column.declared and column.key not in asked:
            raise UnreadableError(
                f"the column {column.name!r} holds {shown(value)} in row {row}, which does not fit its "
                "declared type",
                f"{column.setting(column.declared.kind)} to read such values as missing",
            )
        values = f"{counted(count, 'value')} of {column.name!r}"
        file.note(f"read {values} as missing, such as {shown(value)} in row {row}")


def note_missing(file: File, columns: list[Column]) -> None:
    marked = {}
    for column in columns:
        markers = {"declared_missing"} | (set() if column.kind == "categorical" else {"usually_missing"})
        if markers & column.shapes.keys():
            marked[column.name] = column.first(markers).first_value
    if marked:
        file.note(f"read {listed(sorted(set(marked.values())))} as missing in {listed(list(marked))}")
