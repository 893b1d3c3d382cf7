"""Rows that a stored run is applied to."""

from typing import Any, NamedTuple

from sqlmine.core.columns import TIME_STYLES, style_of
from sqlmine.core.entities import Entities, read_entities
from sqlmine.core.numbers import is_number
from sqlmine.core.options import NewRowsOptions
from sqlmine.core.runs import RunRecord
from sqlmine.core.sources import Source, find_table, open_source
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError


class Cast(NamedTuple):
    """How a column becomes one that the run's predicates compare as they did when it was mined."""

    given: str
    wanted: str
    spellings: Sql | None = None  # For numbers that stand for labels.

    @property
    def crosses_zones(self) -> bool:
        """Whether one is a time with a zone and the other without. That one is in UTC, as from a file."""
        styles = {style_of(self.given), style_of(self.wanted)}
        return len(styles) == 2 and "instant" in styles and styles <= set(TIME_STYLES)


def new_source(work: Workspace, run: RunRecord, given: Any) -> Any:
    """What to open: `given`, or else the opened run's own source. Files will keep its labels as text."""
    used = work.fetch("core/used_columns", every_column=True)
    labels = work.fetch("core/roles") + [(name, mined) for name, mined, kind in used if kind == "categorical"]
    # In a few new rows, labels such as 1.50 and NA could pass for a number and a gap.
    work.names["file_types"] = {name: "categorical" for name, mined in labels if style_of(mined) == "text"}
    if given is None and not find_table(work, run.source):
        raise SqlmineError(f"The run {run.name!r} was mined from {run.source}, which is gone.")
    return run.source if given is None else given


def open_new_source(work: Workspace, run: RunRecord, options: NewRowsOptions) -> Source:
    return open_source(work, new_source(work, run, options.source))


def read_new_rows(
    work: Workspace, run: RunRecord, options: NewRowsOptions, categories: Sql | None = None
) -> Entities:
    """As `read_entities`, with `rows` in the types that the run's predicates expect.

    The source needs the columns that the run's conditions test. A miner that tests every mined column
    gives its `categories`, as (attribute, category). Later stages can also read `given_rows` and `casts`.
    """
    source = open_new_source(work, run, options)
    entities = read_entities(work, source, options.id or source.find(run.id_column))
    casts = {}
    for name, mined_type, read_as in work.fetch("core/used_columns", every_column=categories is not None):
        column = source.column(name, f"the run {run.name!r} needs it")
        given = source.columns[column]
        if read_as == "categorical" and style_of(mined_type) == "text" and is_number(given):
            labels = work.define("core/categories_of", attribute=name, categories=categories)
            casts[column] = Cast(given, "VARCHAR", spell_numbers(work, work.names["source"], column, labels))
        elif wanted := comparable_type(given, mined_type, read_as):
            casts[column] = Cast(given, wanted)
            check_values(work, column, casts[column])
    work.names.update(given_rows=work.names["rows"], casts=casts)
    work.define("core/aligned_rows", into="rows")
    return entities


def comparable_type(given: str, mined: str, read_as: str) -> str | None:
    """The type that a column must be cast to, if any. A cast from a float type also turns NaN into NULL."""
    if given == mined:
        return given if given in ("DOUBLE", "FLOAT") and read_as != "categorical" else None
    if read_as == "date":
        wanted = mined if style_of(mined) == "instant" else "TIMESTAMP"
        return None if style_of(given) == style_of(wanted) else wanted
    if read_as == "numeric" or (read_as == "boolean" and mined != "BOOLEAN"):
        return "DOUBLE"
    if style_of(mined) == "integer" and is_number(given):
        # A cast to the mined type would round 1.5 into a category, and fail on a new one that is too large.
        return "HUGEINT" if style_of(given) == "integer" else "DOUBLE"
    return "VARCHAR" if mined.startswith("ENUM") else mined


def check_values(work: Workspace, column: str, cast: Cast) -> None:
    """Refuse a value that the cast would lose or round. An empty column may have any type."""
    if cast.wanted == "VARCHAR" or (is_number(cast.given) and cast.wanted in ("DOUBLE", cast.given)):
        return
    is_whole = style_of(cast.wanted) in ("integer", "boolean")
    [(stray,)] = work.fetch("core/stray_value", column=column, type=Sql(cast.wanted), is_whole=is_whole)
    if stray is not None:
        raise SqlmineError(f"The column {column!r} holds {stray!r}, where the run expects a {cast.wanted}.")


def spell_numbers(work: Workspace, table: Sql, column: str, labels: Sql, named: str | None = None) -> Sql:
    """A table of each number in a column, with the label that it stands for: 1.0 may be '1', or '01'."""
    spellings = work.stage("core/spellings", table=table, column=column, labels=labels)
    for number, (one, other, *_) in work.fetch("core/ambiguous_spelling"):
        raise SqlmineError(
            f"The number {number} in the column {named or column!r} could be {one!r} or {other!r}. "
            "Give the column as text."
        )
    return spellings
