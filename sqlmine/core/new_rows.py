"""Rows that a stored run is applied to."""

from sqlmine.core.entities import Entities, read_entities
from sqlmine.core.options import NewRowsOptions
from sqlmine.core.runs import RunRecord
from sqlmine.core.sources import Source, open_source
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

LABELS = ("VARCHAR", "categorical")


def open_new_source(work: Workspace, run: RunRecord, options: NewRowsOptions) -> Source:
    return open_source(work, run.source if options.source is None else options.source)


def read_new_rows(
    work: Workspace, run: RunRecord, options: NewRowsOptions, *, every_column: bool = False
) -> Entities:
    """As `read_entities`, with `rows` in the types that the run's predicates expect.

    The source needs the columns that the run's conditions test or, with `every_column`, all that it mined.
    """
    used = work.fetch("core/used_columns", every_column=every_column)
    # In a few new rows, labels such as 1.50 and NA could pass for a number and a gap.
    work.names["file_types"] = {name: kind for name, mined, kind in used if (mined, kind) == LABELS}
    source = open_new_source(work, run, options)
    entities = read_entities(work, source, options.id or source.find(run.id_column))
    casts = {}
    for name, mined_type, read_as in used:
        column = source.column(name, f"the run {run.name!r} needs it")
        if wanted := comparable_type(source.columns[column], mined_type, read_as):
            casts[column] = wanted
            if source.columns[column] == "VARCHAR" != wanted:
                check_no_stray_words(work, column, wanted)
    work.define("core/aligned_rows", into="rows", casts=casts)
    return entities


def comparable_type(given: str, mined: str, read_as: str) -> str | None:
    """The type that a column must be cast to, if any. A cast to a float type also turns NaN into NULL."""
    if given == mined:
        return given if given in ("DOUBLE", "FLOAT") and read_as != "categorical" else None
    if read_as == "date":
        return "TIMESTAMP" if given == "VARCHAR" else None
    if read_as == "numeric" or (read_as == "boolean" and mined != "BOOLEAN"):
        return "DOUBLE"
    if mined.startswith("ENUM"):
        return "VARCHAR"
    # Whole numbers with gaps often arrive as doubles, and a cast back would round 1.5 into a category.
    return "DOUBLE" if mined.endswith(("INT", "INTEGER")) and given in ("DOUBLE", "FLOAT") else mined


def check_no_stray_words(work: Workspace, column: str, wanted: str) -> None:
    [(stray,)] = work.fetch("core/stray_words", column=column, type=Sql(wanted))
    if stray is not None:
        raise SqlmineError(f"The column {column!r} holds {stray!r}, where the run expects a {wanted}.")
