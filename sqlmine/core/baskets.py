"""Baskets of items, given as (id, item) rows or as a column of lists."""

from sqlmine.core.sources import Source, quoted
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError


def is_list(source: Source, column: str) -> bool:
    return source.columns[column].endswith("]")


def find_item_column(work: Workspace, source: Source, target: str | None = None) -> str | None:
    """The option `item`, the only list column, or the only column besides the id. None for a wide table."""
    options = work.options
    if options["item"] is None:
        options["item"] = guess_item_column(work, source, target)
        return str(options["item"]) if options["item"] else None
    item = options["item"] = source.column(options["item"], "item")
    if any(options.get(name) for name in ("columns", "exclude", "types")):
        raise SqlmineError("columns, exclude and types are for a wide table, and do not go with item.")
    if options["id"] is None and not is_list(source, item):
        raise SqlmineError(f"The option id is required: it says which rows of {item!r} are one basket.")
    if item in (source.find(options["id"]), source.find(target)):
        raise SqlmineError(f"The column {item!r} cannot be the item and also the id or the target.")
    return item


def guess_item_column(work: Workspace, source: Source, target: str | None) -> str | None:
    from sqlmine.core.columns import choose_columns

    names = choose_columns(work, source, [target])
    lists = [name for name in names if is_list(source, name)]
    if not lists:
        return names[0] if len(names) == 1 and work.options["id"] else None
    if len(lists) > 1:
        raise SqlmineError(
            f"{source.label} has several list columns. Choose one, as in item := {lists[0]!r}."
        )
    if set(names) - {lists[0], source.find("id")}:
        work.notes.append(f"Only the list column {lists[0]!r} was mined; exclude it to mine the others.")
    return lists[0]


def read_baskets(work: Workspace, source: Source, item: str) -> tuple[int, int]:
    """The number of items and of cells among the entities that are not held out. Follows `read_entities`.

    Later stages can read:
    - `basket_cells`: position, held_out, value; a cell may repeat;
    - `items`: item_index (from 0), item (as text), value.
    """
    work.define("core/basket_cells", item=quoted(source, item, "item"), is_list=is_list(source, item))
    work.stage("core/basket_items", into="items")
    [(n_items, n_cells)] = work.fetch("core/basket_counts")
    if not n_items:
        raise SqlmineError(f"{source.label} has no items in the column {item!r}.")
    return n_items, n_cells
