"""A Boolean matrix of entities by items, from (id, item) rows, a column of lists or a wide Boolean table."""

from dataclasses import dataclass
from typing import ClassVar

from sqlmine.core.baskets import find_item_column, read_baskets
from sqlmine.core.entities import read_entities
from sqlmine.core.options import ColumnOptions, MineOptions, Names, option, same_as
from sqlmine.core.sources import Source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError


class MatrixOptions(MineOptions):
    """The options of a miner of Boolean matrices."""

    positional: ClassVar[tuple[str, ...]] = ("source",)

    id: str | None = same_as(ColumnOptions, "id")
    item: str | None = option(None, "The column of items, or of lists of items. Absent for a wide table.")
    columns: Names | None = same_as(ColumnOptions, "columns")
    exclude: Names | None = same_as(ColumnOptions, "exclude")


@dataclass(frozen=True)
class Matrix:
    n_rows: int
    n_items: int
    n_cells: int  # The ones, with any repeats.


def read_matrix(work: Workspace, source: Source) -> Matrix:
    """As `read_entities` and `read_baskets`. In a wide table, the items are the columns that are true."""
    item = find_item_column(work, source)
    entities = read_entities(work, source, work.options["id"], unique=item is None)
    if item is not None:
        return Matrix(entities.count, *read_baskets(work, source, item))
    work.options["columns"] = boolean_columns(work, source)
    work.define("core/true_cells", into="basket_cells", columns=work.options["columns"])
    work.stage("core/basket_items", into="items")
    [(n_items, n_cells)] = work.fetch("core/basket_counts")
    if not n_items:
        raise SqlmineError(f"No cell of {source.label} is true.")
    return Matrix(entities.count, n_items, n_cells)


def boolean_columns(work: Workspace, source: Source) -> list[str]:
    """The chosen columns that hold only true and false, or 0 and 1. Those that are constant are kept too."""
    from sqlmine.core.columns import choose_columns, declare, refuse

    named = {source.find(name) for name in work.options["columns"] or []}
    columns = [
        declare(name, source.columns[name], None, name in named) for name in choose_columns(work, source)
    ]
    typed = [column for column in columns if column.read_as in ("boolean", "numeric")]
    [(verdicts,)] = work.fetch("core/are_boolean", columns=typed)
    names = [column.name for column, is_boolean in zip(typed, verdicts, strict=True) if is_boolean]
    if not names:
        raise SqlmineError(
            f"{source.label} has no column of true and false, or of 0 and 1. "
            "For rows of (id, item), name both columns, as in id := 'basket', item := 'product'."
        )
    for column in columns:
        column.read_as = "boolean"
        if column.name not in names:
            refuse(column, "it holds values other than true and false, or 0 and 1")
    if left_out := len(columns) - len(names):
        work.notes.append(
            f"{left_out:,} columns were left out, as they are not Boolean; see sqlmine.run_columns."
        )
    work.names["columns_read"] = columns
    return names
