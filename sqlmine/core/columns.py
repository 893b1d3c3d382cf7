"""How each column of a wide table is read: as numbers, dates, categories or truth values, or not at all."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from sqlmine.core.sources import Source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.udfs.arrays import Floats

# The `style` of a column says how SQL reads its values and writes its thresholds; see sql/core/values.sql.
STYLES = {
    r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(\d+,0\)": "integer",
    r"DOUBLE|DECIMAL\((\d|1[0-5]),\d+\)": "decimal",
    r"FLOAT|DECIMAL.*\)|BIGNUM": "cast",
    r"DATE": "date",
    r"TIMESTAMP(_S|_MS|_NS)?": "timestamp",
    r"TIMESTAMP WITH TIME ZONE": "instant",
    r"BOOLEAN": "boolean",
    r"VARCHAR|UUID|ENUM\(.*\)": "text",
}
TIME_STYLES = ("date", "timestamp", "instant")
IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|key|uuid|index|unnamed: \d+)$)|[a-z]I[dD]$")
SAMPLE_ROWS = 100_000
EXACT_INTEGERS = 2.0**53
FEW_VALUES = 12  # Text with no more different numbers than this is taken for codes.
FEW_ROWS = 20  # In fewer rows, values that all differ say nothing.


@dataclass
class Column:
    name: str
    sql_type: str
    style: str
    read_as: str  # numeric, date, categorical, boolean or left out
    asked_for: bool = False
    reason: str | None = None
    has_nan: bool = False
    sample: Floats = field(default_factory=lambda: np.empty(0))  # With the least and the greatest value.
    categories: list[str] = field(default_factory=list)

    @property
    def by_value(self) -> bool:
        """Whether the column's values are read as numbers, as a column of 0 and 1 is too."""
        return self.read_as in ("numeric", "date") or (self.read_as == "boolean" and self.style != "boolean")

    def leave_out(self, reason: str) -> None:
        self.read_as, self.reason = "left out", reason


def style_of(sql_type: str) -> str:
    return next((style for types, style in STYLES.items() if re.fullmatch(types, sql_type, re.S)), "other")


def choose_columns(work: Workspace, source: Source, roles: Iterable[str | None] = ()) -> list[str]:
    """The columns that `columns` and `exclude` leave, less the id, the holdout groups and `roles`."""
    options = work.options
    wanted = source.match(options["columns"], "columns") if options.get("columns") else source.columns
    unwanted = {source.find(name) for name in (options.get("id"), options.get("holdout_by"), *roles)}
    unwanted.update(source.match(options.get("exclude") or [], "exclude"))
    return [name for name in wanted if name not in unwanted]


def read_columns(work: Workspace, source: Source, names: list[str], max_categories: int) -> list[Column]:
    """Decide how to read each named column, from the entities that are not held out."""
    types = {source.column(name, "types"): kind for name, kind in (work.options.get("types") or {}).items()}
    named = {source.find(name) for name in work.options.get("columns") or []} | set(types)
    columns = [declare(name, source.columns[name], types.get(name), name in named) for name in names]
    if texts := [column for column in columns if column.read_as != "left out" and not column.by_value]:
        profile_texts(work, texts, set(types), max_categories)
    if numbers := [column for column in columns if column.by_value]:
        profile_numbers(work, numbers, set(types))
    return columns


def declare(name: str, sql_type: str, kind: str | None, asked_for: bool) -> Column:
    style = style_of(sql_type)
    natural = {"boolean": "boolean", "text": "categorical", **dict.fromkeys(TIME_STYLES, "date")}
    column = Column(name, sql_type, style, kind or natural.get(style, "numeric"), asked_for)
    if kind == "numeric" and style in natural:
        column.style, column.read_as = (style, "date") if style in TIME_STYLES else ("parsed", "numeric")
    if style == "other" and kind != "categorical":
        refuse(column, f"its type, {sql_type}, is not mined; cast it to a number or to text")
    return column


def refuse(column: Column, reason: str) -> None:
    if column.asked_for:
        raise SqlmineError(f"The column {column.name!r} cannot be used: {reason}.")
    column.leave_out(reason)


def profile_texts(work: Workspace, columns: list[Column], typed: set[str], max_categories: int) -> None:
    [(collated,)] = work.fetch("core/collated", columns=columns)
    for column in compress(columns, collated):
        column.style = "collated"
    for index, rows, filled, distinct, numbers, mostly_numbers, stray, categories in work.fetch(
        "core/text_profile", columns=columns, max_categories=max_categories
    ):
        column = columns[index]
        column.categories = categories
        may_be_numbers = column.sql_type == "VARCHAR" and column.name not in typed
        if may_be_numbers and mostly_numbers and numbers > FEW_VALUES:
            read_as_numbers(column, stray)
        elif reason := useless(column, rows, filled, distinct == 1, distinct > 0.9 * filled):
            column.leave_out(reason)


def read_as_numbers(column: Column, stray: str | None) -> None:
    if stray is not None:
        raise SqlmineError(
            f"The column {column.name!r} holds numbers, and also {stray!r}. Correct that, or set types := "
            f"{{{column.name!r}: 'numeric'}} to read such words as missing, or 'categorical' to keep them."
        )
    column.style, column.read_as, column.reason = "parsed", "numeric", "numbers stored as text"


def profile_numbers(work: Workspace, columns: list[Column], typed: set[str]) -> None:
    step = -(-work.names["population"].count // SAMPLE_ROWS)
    profile = work.arrow("core/number_profile", columns=columns, step=step)
    samples = profile["sample"].to_numpy()
    for row, sample in zip(profile.drop_columns("sample").to_pylist(), samples, strict=True):
        column, least, greatest = columns[row["column_index"]], row["least"], row["greatest"]
        column.has_nan = row["has_nan"]
        column.sample = np.append([] if sample is None else sample, [least, greatest] if step > 1 else [])
        if reason := useless(column, row["rows"], row["filled"], least == greatest, is_key(column, row)):
            column.leave_out(reason)
        elif row["zero_or_one"] and column.read_as == "numeric" and column.name not in typed:
            column.read_as = "boolean"
        if column.style == "integer" and row["magnitude"] is not None and row["magnitude"] >= EXACT_INTEGERS:
            check_huge_integers(work, column)


def is_key(column: Column, profile: dict[str, float]) -> bool:
    """Whether whole numbers name the rows: they count them, or mostly differ and are called an id."""
    if column.style not in ("integer", "parsed") or not profile["filled"]:
        return False
    counts_rows = profile["greatest"] - profile["least"] + 1 == profile["rows"] == profile["filled"]
    called_id = bool(IDENTIFIER_NAME.search(column.name))
    if not (counts_rows or called_id):
        return False
    different = len(np.unique(column.sample))
    return different > len(column.sample) / 2 if called_id else different >= len(column.sample) - 2


def useless(column: Column, rows: int, filled: int, one_value: bool, names_rows: bool) -> str | None:
    if filled == 0:
        return "empty"
    if one_value and filled == rows:
        return "constant"
    if names_rows and filled >= FEW_ROWS and not column.asked_for:
        return "looks like an identifier; name it in `columns` or `types` to mine it"
    return None


def check_huge_integers(work: Workspace, column: Column) -> None:
    column.style = "cast"
    if work.fetch("core/merged_by_rounding", column=column)[0][0]:
        refuse(column, "it has whole numbers past 2^53 that a double cannot tell apart; subtract an offset")
