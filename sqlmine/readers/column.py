"""What is known of a column: the shapes of its values, named in sql/readers/shapes.sql, and its reading."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmine.readers.file import ColumnKind, shown

MISSING = {"empty", "declared_missing", "usually_missing"}
DATES = {"iso_date", "written_date"}
# The numbers that can have only one decimal mark, and those such as 1.234, whose mark may group thousands.
ONLY_WITH = {
    ".": {"point", "dressed_point", "comma_groups", "huge_point_zero"},
    ",": {"comma", "comma_zero", "point_groups", "huge_comma_zero"},
}
EITHER = {"point_or_group", "comma_or_group"}
HUGE = {"huge_integer", "huge_point_zero", "huge_comma_zero"}
NUMBERS = {
    "integer",
    "dressed_integer",
    "huge_integer",
    "any_mark",
    "code_or_power",
    *EITHER,
    *ONLY_WITH["."],
    *ONLY_WITH[","],
}
WHOLE_WITH = {
    ".": {"integer", "dressed_integer", "comma_groups", "comma_or_group"},
    ",": {"integer", "dressed_integer", "comma_zero", "point_groups", "point_or_group"},
}


class Shape(NamedTuple):
    """The cells of one shape in one column."""

    cells: int
    different: int  # Approximate.
    fit_date_format: int
    first_row: int
    first_value: str

    def __str__(self) -> str:
        return f"{shown(self.first_value)} in row {self.first_row}"


class DateFormats(NamedTuple):
    """Formats for `strptime`, whose result has one type for a whole list."""

    local: list[str]
    zoned: list[str]

    @classmethod
    def of(cls, formats: list[str]) -> "DateFormats":
        zoned = [form for form in formats if "%z" in form.lower()]
        return cls([form for form in formats if form not in zoned], zoned)


class Declared(NamedTuple):
    """A column's type as its file states it."""

    kind: ColumnKind
    date_format: str | None = None


@dataclass
class Column:
    key: str  # Its name in the grid.
    name: str
    asked: ColumnKind | None
    has_typed_numbers: bool
    declared: Declared | None
    shapes: dict[str, Shape] = field(default_factory=dict)
    kind: ColumnKind | None = None  # None for a column of lists.
    sql_type: str = "VARCHAR"
    decimal: str = "."
    date_formats: DateFormats | None = None

    @property
    def present(self) -> set[str]:
        """The shapes of the values that are not missing."""
        return self.shapes.keys() - MISSING

    def cells(self, shapes: Collection[str]) -> int:
        return sum(shape.cells for name, shape in self.shapes.items() if name in shapes)

    def different(self, shapes: Collection[str]) -> int:
        return sum(shape.different for name, shape in self.shapes.items() if name in shapes)

    def first(self, shapes: Collection[str]) -> Shape:
        found = (shape for name, shape in self.shapes.items() if name in shapes)
        return min(found, key=lambda shape: shape.first_row)

    def setting(self, kind: ColumnKind) -> str:
        return f"types := {{{self.name!r}: {kind!r}}}"
