"""Sources: a table, view, file or data frame becomes something that SQL can name."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.core.frames import read_frame
from sqlmine.core.statements import Sql, identifier, plain_identifier
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, suggestion
from sqlmine.readers import looks_like_file, read_file

STORE = "sqlmine_sources"


@dataclass(frozen=True)
class Source:
    name: Sql  # As SQL names it.
    label: str  # As messages name it.
    columns: dict[str, str]  # Name to SQL type, in order.
    is_view: bool  # A view need not give the same rows twice, nor in the same order.

    def find(self, name: str | None) -> str | None:
        """The source's own spelling of a column's name. As in SQL, letter case does not matter."""
        matches = (column for column in self.columns if name and column.lower() == name.lower())
        return name if name in self.columns else next(matches, None)

    def column(self, name: str, role: str) -> str:
        """As `find`, or an error that says which option named the column."""
        if found := self.find(name):
            return found
        raise SqlmineError(f"{self.label} has no column {name!r} ({role}).{suggestion(name, self.columns)}")

    def named_by(self, pattern: str) -> list[str]:
        """The column of this name, or else those that it stands for as a glob."""
        if found := self.find(pattern):
            return [found]
        return [name for name in self.columns if fnmatchcase(name.lower(), pattern.lower())]

    def match(self, patterns: Iterable[str], role: str) -> list[str]:
        """The columns that names or globs stand for, in the source's order. Each must stand for some."""
        chosen: set[str] = set()
        for pattern in patterns:
            chosen.update(self.named_by(pattern) or [self.column(pattern, role)])
        return [name for name in self.columns if name in chosen]


def open_source(work: Workspace, given: Any) -> Source:
    """Find a table or view. A file or frame is stored: with the run while mining, else as scratch."""
    if isinstance(given, Source):
        return given
    if isinstance(given, str) and (found := find_table(work, given)):
        return found
    if isinstance(given, str) and not looks_like_file(given):
        raise SqlmineError(no_such_table(work, given))
    if isinstance(given, str | os.PathLike):
        rows, label = read_file(work, Path(given)), Path(given).name
    else:
        rows, label = read_frame(work, given), "The data frame"
    if work.run is None:
        return describe(work, rows, label, is_view=False)
    return store(work, work.text("core/all_rows", table=rows), label)


def find_table(work: Workspace, name: str) -> Source | None:
    if name.replace('"', "").lower() in map(str.lower, work.names.get("unseen_tables") or ()):
        raise SqlmineError(
            f"{name} is a TEMP table or view, which a call from SQL cannot see. "
            "Create it without TEMP, or call from Python."
        )
    # A query that fails would end the caller's transaction, so the catalogue is asked first.
    for parts, is_view in work.fetch("core/find_table", name=name):
        if parts[:-1] == [STORE] and work.run is not None:
            work.stored.extend(work.fetch("core/stored_with", name=parts[-1]))
        sql_name = Sql(".".join(map(plain_identifier, parts)))
        return describe(work, sql_name, sql_name, is_view)
    return None


def no_such_table(work: Workspace, name: str) -> str:
    known = [table for (table,) in work.fetch("core/table_names")]
    from_sql = work.names.get("unseen_tables") is not None
    unseen = " A call from SQL sees neither TEMP nor uncommitted tables." if from_sql else ""
    return f"There is no table, view or file {name!r}.{suggestion(name, known)}{unseen}"


def store(work: Workspace, select: Sql, label: str, *, as_view: bool = False) -> Source:
    """Keep a SELECT as a table or view that lives as long as the run, so its predicates can be run later."""
    taken = {name for (name,) in work.fetch("core/stored_names")}
    stem = "source_of_" + re.sub(r"[^a-z0-9]+", "_", str(work.run).lower())
    name = next(
        name for name in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 3))) if name not in taken
    )
    kind = "VIEW" if as_view else "TABLE"
    work.execute("core/store_source", name=name, kind=Sql(kind), select=select)
    work.stored.append((name, kind))
    work.made.append((name, kind))
    return describe(work, Sql(f"{STORE}.{name}"), label, as_view)


def describe(work: Workspace, name: Sql, label: str, is_view: bool) -> Source:
    try:
        columns = column_types(work, "core/describe", table=name)
    except (duckdb.CatalogException, duckdb.BinderException, duckdb.IOException) as failure:
        raise SqlmineError(f"{label} cannot be read. {str(failure).splitlines()[0]}") from failure
    return Source(name, label, columns, is_view)


def column_types(work: Workspace, stage: str, /, **values: Any) -> dict[str, str]:
    """What a DESCRIBE says. Unlike `fetch`, `arrow` binds first, and a failure there ends no transaction."""
    described = work.arrow(stage, **values).to_pydict()
    return dict(zip(described["column_name"], described["column_type"], strict=True))


def quoted(source: Source, name: str | None, role: str) -> Sql | None:
    """The quoted name of the column that an option names, if it names one."""
    return None if name is None else identifier(source.column(name, role))


def check_writable_table(work: Workspace, name: str, replace: bool) -> Sql:
    """The quoted name of a table that a call is asked to make in the current schema."""
    for is_view, is_temp in work.fetch("core/table_exists", name=name):
        if is_view or is_temp:
            kind = "view" if is_view else "TEMP table"
            raise SqlmineError(f"There is a {kind} {name!r} already. Choose another name, or drop it.")
        if not replace:
            raise SqlmineError(
                f"There is a table {name!r} already. Choose another name, or set replace := true."
            )
    return identifier(name)


def name_columns(work: Workspace, source: Source, *roles: str) -> None:
    """Check that these options name different columns, and record the source's own spelling of each."""
    taken: dict[str, str] = {}
    for role in roles:
        if work.options[role] is not None:
            name = work.options[role] = source.column(work.options[role], role)
            if taken.setdefault(name, role) != role:
                raise SqlmineError(f"The column {name!r} cannot be both {taken[name]} and {role}.")
