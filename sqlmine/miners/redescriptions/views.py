"""Views: several tables joined on an id, or groups of one table's columns."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlmine.core.sources import Source, describe, open_source, store
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

Views = dict[str, list[str]]  # The names of each view's columns.


@dataclass(frozen=True)
class Tables:
    source: Source  # The one table, or the join of several.
    id_column: str | None
    views: Views  # The columns that each table gives.


@dataclass(frozen=True)
class Part:
    """One table of a join."""

    view: str
    source: Source
    key: str
    columns: list[str]


def open_views(
    work: Workspace,
    given: Any,
    id_column: str | None,
    group_column: str | None = None,
    exclude: list[str] | None = None,
) -> Tables:
    """Open one source, or join a list or mapping of them. Ids that a table lacks have NULL in its columns.

    Only the group column and those excluded may be in two tables. The join takes them from the first.
    """
    sources = open_all(work, given)
    if len(sources) == 1:
        [(view, source)] = sources.items()
        return Tables(source, id_column, {view: list(source.columns)})
    shared = [*(exclude or []), *filter(None, [group_column])]
    parts = parts_of(sources, id_column or "id", shared)
    types = {part.source.columns[part.key] for part in parts}
    as_text = len(types) > 1 and not all(name.endswith(("INT", "INTEGER")) for name in types)
    check_ids(work, parts, as_text)
    label = "The join of " + ", ".join(sources)
    if work.run is None:
        joined = describe(work, work.stage("join", parts=parts, as_text=as_text), label, is_view=False)
    else:
        joined = store(work, work.text("join", parts=parts, as_text=as_text), label, as_view=True)
    return Tables(joined, parts[0].key, {part.view: part.columns for part in parts})


def open_all(work: Workspace, given: Any) -> dict[str, Source]:
    if isinstance(given, Mapping):
        named = [(str(name), source) for name, source in given.items()]
    else:
        listed = given if isinstance(given, list | tuple) else [given]
        named = [(view_name(source, number), source) for number, source in enumerate(listed, 1)]
    if not named:
        raise SqlmineError("The source is an empty list. Give a table for each view.")
    sources: dict[str, Source] = {}
    for name, source in named:
        if name in sources:
            raise SqlmineError(f"Two views are called {name!r}. Name them, as in {{left: 'a', right: 'b'}}.")
        sources[name] = open_source(work, source)
        if len(named) > 1:
            sources[name] = replace(sources[name], label=f"The view {name!r}")
    return sources


def view_name(source: Any, number: int) -> str:
    """A table's name, a file's without its folder and endings, or else a number."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and Path(source).expanduser().is_file()):
        return Path(source).name.partition(".")[0]
    return source if isinstance(source, str) else f"view_{number}"


def parts_of(sources: dict[str, Source], id_column: str, shared: list[str]) -> list[Part]:
    parts, owners = [], dict[str, str]()
    for view, source in sources.items():
        key, columns = source.column(id_column, "id, on which the views are joined"), []
        may_repeat = {name for pattern in shared for name in source.named_by(pattern)}
        for name in source.columns:
            if name != key and owners.setdefault(name.lower(), view) == view:
                columns.append(name)
            elif name != key and name not in may_repeat:
                raise SqlmineError(
                    f"{in_two_views(name, owners[name.lower()], view)} Rename one, or exclude it."
                )
        parts.append(Part(view, source, key, columns))
    return parts


def in_two_views(column: str, first: str, second: str) -> str:
    return f"The column {column!r} is in two views, {first!r} and {second!r}."


def check_ids(work: Workspace, parts: list[Part], as_text: bool) -> None:
    for view, absent, repeated, shares_any in work.fetch("id_counts", parts=parts, as_text=as_text):
        if repeated is not None:
            raise SqlmineError(
                f"The id {repeated!r} is in several rows of the view {view!r}; each needs its own."
            )
        if not shares_any:
            raise SqlmineError(f"The view {view!r} has no id in common with the other views.")
        if absent:
            work.notes.append(
                f"The view {view!r} lacks {absent:,} of the ids; its values count as missing there."
            )


def assign_columns(tables: Tables, patterns: Views | None, chosen: list[str]) -> Views:
    """The chosen columns of each view: by the option `views`, or else by the tables that they come from."""
    views = tables.views
    if patterns is not None:
        views = {view: tables.source.match(names, f"the view {view!r}") for view, names in patterns.items()}
    if len(views) < 2:
        raise SqlmineError(
            "Redescriptions need two views or more: a list of tables, or one table with "
            "views := {first: ['a', 'b'], second: ['c*']}."
        )
    wanted, owners = set(chosen), dict[str, str]()
    views = {view: [name for name in names if name in wanted] for view, names in views.items()}
    for view, names in views.items():
        if not names:
            raise SqlmineError(f"The view {view!r} has no column to mine.")
        for name in names:
            if owners.setdefault(name, view) != view:
                raise SqlmineError(in_two_views(name, owners[name], view))
    return views
