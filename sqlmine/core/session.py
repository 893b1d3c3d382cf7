"""Runs one call on a connection: its transaction, its workspace, and what is undone when it fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb

from sqlmine.core.interrupts import graceful_interrupts
from sqlmine.core.statements import render
from sqlmine.core.workspace import Workspace


def in_transaction(connection: duckdb.DuckDBPyConnection) -> bool:
    """Outside a transaction each statement gets a new id. A trial BEGIN would end the caller's."""
    first, second = (connection.execute(render("core/transaction_id")).fetchall() for _ in range(2))
    return first == second


@contextmanager
def transaction(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Join the caller's transaction, or else hold one: then a failed call leaves nothing behind."""
    if in_transaction(connection):  # No setting is changed here, as a failure could keep it from being reset.
        yield
        return
    with without_duckdbs_bar(connection):
        connection.begin()
        try:
            yield
            connection.commit()
        except BaseException:
            with suppress(duckdb.Error):  # A failed commit has rolled back already.
                connection.rollback()
            raise


@contextmanager
def without_duckdbs_bar(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """DuckDB's progress bar knows nothing of a search, and would print over sqlmine's."""
    [(shown,)] = connection.execute(render("core/progress_bar")).fetchall()
    if shown:
        connection.execute(render("core/set_progress_bar", shown=False))
    try:
        yield
    finally:
        if shown:
            connection.execute(render("core/set_progress_bar", shown=True))


@contextmanager
def open_workspace(
    connection: duckdb.DuckDBPyConnection,
    folder: str = "core",
    options: dict[str, Any] | None = None,
    client: Any = None,
) -> Iterator[Workspace]:
    with graceful_interrupts(), transaction(connection):
        work = Workspace(connection, folder, options, client)
        try:
            yield work
        except BaseException:
            if work.made:  # The caller's transaction has no savepoint to go back to.
                work.undo("core/drop_sources", sources=work.made)
            raise
        finally:
            work.close()
