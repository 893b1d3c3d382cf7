"""Whether a run's source is still there, and as it was mined."""

import json
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from sqlmine.core.sources import Source, find_table
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

if TYPE_CHECKING:
    from sqlmine.core.runs import RunRecord


class SourceState(NamedTuple):
    source: Source | None  # None unless it can be read, and has the columns that it had.
    is_same: bool | None  # None if that cannot be told.
    why_not: str | None


def fingerprint(work: Workspace, table: Sql, columns: Mapping[str, str], id_column: str | None) -> str:
    """Row order counts only without an id. The parts are listed in sql/core/row_hashes.sql."""
    [(of_rows,)] = work.fetch("core/fingerprint", table=table, numbered=id_column is None)
    return f"{hash_columns(columns)}:{of_rows}"


def hash_columns(columns: Mapping[str, str]) -> str:
    return str(zlib.crc32(json.dumps(columns).encode()))


def check_source(work: Workspace, run: "RunRecord", *, may_grow: bool = False) -> SourceState:
    """Compare the opened run's source with what was mined. With `may_grow`, new entities do not count."""
    try:
        source = find_table(work, run.source)
    except SqlmineError as unreadable:
        return SourceState(None, False, str(unreadable))
    if source is None:
        return SourceState(None, False, f"{run.source} does not exist any more.")
    if not run.fingerprint.startswith(f"{hash_columns(source.columns)}:"):
        return SourceState(None, False, changed_columns(work, source))
    rows = work.define("core/mined_rows", table=source.name, id=run.id_column) if may_grow else source.name
    return SourceState(source, *compare_rows(run, fingerprint(work, rows, source.columns, run.id_column)))


def changed_columns(work: Workspace, source: Source) -> str:
    needed = work.fetch("core/roles") + work.fetch("core/used_columns", every_column=True)
    if gone := [name for name, *_ in needed if not source.find(name)]:
        return f"{source.label} has lost the column {gone[0]!r}."
    return f"The columns of {source.label} have other names or types."


def compare_rows(run: "RunRecord", stamp: str) -> tuple[bool | None, str | None]:
    _, old_hasher, old_rows, *old_hash = run.fingerprint.split(":")
    _, hasher, rows, *new_hash = stamp.split(":")
    if rows != old_rows:
        return False, f"{run.source} had {old_rows} rows, and now has {rows}."
    if hasher != old_hasher:
        return None, "Unknown: this DuckDB hashes values in another way."
    if new_hash != old_hash:
        return False, f"Values in {run.source}{'' if run.id_column else ', or their order,'} have changed."
    return True, None


def require_mined_rows(work: Workspace, run: "RunRecord") -> None:
    """For a call that reads the mined rows again. The source may have gained entities since."""
    state = check_source(work, run, may_grow=True)
    if state.is_same is False:
        raise SqlmineError(
            f"The run {run.name!r} was mined from {run.source}, and this needs those rows. {state.why_not}"
        )
