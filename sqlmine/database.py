"""`connect`, and the database object whose methods are the calls."""

import inspect
import os
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary

import duckdb

from sqlmine.calls import CALLS, SCHEMA
from sqlmine.core.calls import Call
from sqlmine.core.files import OPENING, open_file
from sqlmine.core.interrupts import graceful_interrupts
from sqlmine.core.runs import open_run
from sqlmine.core.session import open_workspace
from sqlmine.core.workspace import Workspace
from sqlmine.dispatch import host_calls, invoke
from sqlmine.errors import SqlmineError, import_extra
from sqlmine.run import Run

LOCKS: WeakKeyDictionary[duckdb.DuckDBPyConnection, RLock] = WeakKeyDictionary()


def connect(
    database: str | os.PathLike[str] | duckdb.DuckDBPyConnection | None = None,
    *,
    read_only: bool = False,
    executor: Any = None,
) -> "Database":
    """Open a DuckDB file for mining, or use an open connection, or with no argument a database in memory.

    `executor` is a Dask client, cluster or scheduler address. Without one, searches run on threads.
    """
    with ExitStack() as owned:
        if not isinstance(database, duckdb.DuckDBPyConnection):
            name = os.fspath(database or ":memory:")
            with OPENING:
                database = owned.enter_context(open_file(name, read_only))
            refuse_data_file(database, name)
        if executor is not None and not isinstance(
            executor, (dask := import_extra("distributed", "dask")).Client
        ):
            executor = owned.enter_context(dask.Client(executor, set_as_default=False))
        opened = Database(database, executor)
        opened.owned = owned.pop_all()
        return opened


def refuse_data_file(connection: duckdb.DuckDBPyConnection, name: str) -> None:
    """DuckDB opens a CSV, Parquet or JSON file as a database in memory, where the runs would be lost."""
    if Path(name).expanduser().is_file() and not Workspace(connection).fetch("export/open_files"):
        raise SqlmineError(
            f"{name} is a data file, not a database. Open one such as study.duckdb, and load the file."
        )


class Database:
    """A DuckDB connection with sqlmine's calls as methods. `FROM sqlmine.help` lists them."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, client: Any = None) -> None:
        self.connection = connection
        self.owned = ExitStack()  # What `connect` opened, and so must close.
        self._lock = LOCKS.setdefault(connection, RLock())  # A connection holds one transaction at a time.
        self._host = host_calls(connection, client)
        with self._lock, OPENING, self.workspace() as work:
            SCHEMA.ensure(work)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection, unless it was the caller's own."""
        self.owned.close()

    def sql(self, query: str) -> duckdb.DuckDBPyRelation:
        """Run SQL, as DuckDB's own `sql` does."""
        with self._lock, graceful_interrupts():
            return self.connection.sql(query)

    def runs(self) -> duckdb.DuckDBPyRelation:
        """The table of runs."""
        with self.workspace() as work:
            SCHEMA.require(work)
        return self.connection.table("sqlmine.runs").order("created_at")

    def run(self, name: str) -> Run:
        """A stored run."""
        with self.workspace() as work:
            SCHEMA.require(work)
            return Run(self, open_run(work, name))

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """For sqlmine's own modules: a stage runner on this connection."""
        with self._lock, open_workspace(self.connection) as work:
            yield work

    def _call(self, call: Call, arguments: Mapping[str, Any]) -> Any:
        with self._lock:
            result = invoke(self.connection, call, arguments, self._host)
            if call.gives == "rows":
                return self.connection.from_arrow(result)
            value = result.column(0)[0].as_py()
            return Run(self, open_run(Workspace(self.connection), value)) if call.gives == "run" else value

    if TYPE_CHECKING:

        def __getattr__(self, call: str) -> Callable[..., Any]: ...


def as_method(call: Call) -> Callable[..., Any]:
    fields = call.options.ordered_fields()
    in_order = [name for name in fields if name in call.options.positional]

    def method(self: Database, *arguments: Any, **options: Any) -> Any:
        if len(arguments) > len(in_order) or options.keys() & in_order[: len(arguments)]:
            raise SqlmineError(
                f"{call.name} takes {', '.join(in_order)} once, in order, and the rest by name."
            )
        return self._call(call, {**dict(zip(in_order, arguments, strict=False)), **options})

    kind = inspect.Parameter
    parameters = [
        kind(
            name,
            kind.POSITIONAL_OR_KEYWORD if name in in_order else kind.KEYWORD_ONLY,
            default=kind.empty if field.is_required() else field.default,
        )
        for name, field in fields.items()
    ]
    described = "\n".join(f"{name}: {field.description}" for name, field in fields.items())
    method.__name__ = method.__qualname__ = call.name
    method.__doc__ = f"{call.help}\n\nArgs:\n{textwrap.indent(described, '    ')}"
    vars(method)["__signature__"] = inspect.Signature([kind("self", kind.POSITIONAL_ONLY), *parameters])
    return method


for declared in CALLS.values():
    setattr(Database, declared.name, as_method(declared))
