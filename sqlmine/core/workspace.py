"""The stage runner: all of a call's SQL goes through one workspace, which times it and cleans up."""

import logging
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

import duckdb
import pyarrow as pa

from sqlmine.core.interrupts import searching
from sqlmine.core.progress import Progress
from sqlmine.core.statements import Sql, identifier, render
from sqlmine.errors import SqlmineError

if TYPE_CHECKING:  # These import Numba, which a call that only reads results does not need.
    from sqlmine.udfs.job import Job
    from sqlmine.udfs.udf import Udf

LOG = logging.getLogger("sqlmine")
BATCH_ROWS = 1 << 16


def struct_type(fields: Mapping[str, str]) -> str:
    return render("core/struct_type", fields=fields)


def rows_type(columns: Mapping[str, str]) -> str:
    """The SQL type of a table as one value."""
    return struct_type(columns) + "[]"


class Workspace:
    """The scratch tables of one call.

    A stage is a file of sql/, named "items" in the call's own folder or "core/entities" in another.
    Its template sees `names`: the options, the source, and each earlier stage by its file's name.
    """

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        folder: str = "core",
        options: Mapping[str, Any] | None = None,
        client: Any = None,
    ) -> None:
        self.connection = connection
        self.folder = folder
        self.options = dict(options or {})  # Update it to record a default that came from the data.
        self.names: dict[str, Any] = {"options": self.options}
        self.metrics: dict[str, float] = {}
        self.notes: list[str] = []  # Rows dropped and why, or why nothing was found.
        self.timings: dict[str, float] = {}
        self.run: str | None = None  # Set while mining.
        self.stored: list[tuple[str, str]] = []  # The name and kind of what is kept with the run.
        self.made: list[tuple[str, str]] = []  # Those of them that this call made.
        self.cleanup = ExitStack()
        self.progress = self.cleanup.enter_context(Progress())
        self._client = client
        self.started = time.monotonic()
        self._scratch: list[Sql] = []
        self._cancelled = False

    @cached_property
    def job(self) -> "Job":
        from sqlmine.udfs.job import Job

        job = Job(self.options, self.fetch("core/threads")[0][0], self._client, self.started)
        job.on_progress = self.progress.update
        return job

    def stage(self, stage: str, /, into: str | None = None, **values: Any) -> Sql:
        """Keep the stage's SELECT as a scratch table, under the stage's name or `into`."""
        return self._keep(stage, into or stage.rpartition("/")[2], self.text(stage, **values))

    def define(self, stage: str, /, into: str | None = None, **values: Any) -> Sql:
        """Name the stage's SELECT as a subquery, to be run where it is used."""
        subquery = self.names[into or stage.rpartition("/")[2]] = Sql(f"(\n{self.text(stage, **values)}\n)")
        return subquery

    def execute(self, stage: str, /, **values: Any) -> None:
        self.fetch(stage, **values)

    def fetch(self, stage: str, /, **values: Any) -> list[tuple[Any, ...]]:
        with self._running(stage, self.text(stage, **values)) as statement:
            return self.connection.execute(statement).fetchall()

    def arrow(self, stage: str, /, **values: Any) -> pa.Table:
        with self._running(stage, self.text(stage, **values)) as statement:
            return self.connection.sql(statement).to_arrow_table()

    def stream(self, stage: str, /, **values: Any) -> Iterator[pa.RecordBatch]:
        """The stage's rows in batches. Run no other stage before the last one is read."""
        with self._running(stage, self.text(stage, **values)) as statement:
            yield from self.connection.sql(statement).to_arrow_reader(BATCH_ROWS)

    def register(self, name: str, table: Any) -> Sql:
        """Let stages read an Arrow table or a data frame, without a copy."""
        view = self._unique(name)
        self.connection.register(view, table)
        self.cleanup.callback(self._quietly, self.connection.unregister, view)
        self.names[name] = identifier(view)
        return identifier(view)

    def search(self, stage: str, udf: "Udf", /, **values: Any) -> None:
        """Run a stage that is one call of `{{ udf }}`. Later stages can read the tables that it found."""
        job, failures, found = self.job, [], dict[str, pa.Table]()

        def guarded(*lists: pa.ChunkedArray) -> pa.Array:
            try:
                found.update(udf(job, *lists))  # As a value in SQL, each bitmap would be copied three times.
            except BaseException as failure:  # Raised through DuckDB, it would end the caller's transaction.
                failures.append(failure)
            return pa.array([True])

        name = self._unique(udf.function.__name__)
        create_function(self.connection, name, guarded, udf.parameter_types, "BOOLEAN")
        self.cleanup.enter_context(searching(job))
        try:
            job.should_stop()
            self.execute(stage, udf=identifier(name), **values)
        finally:
            self._quietly(self.connection.remove_function, name)
        if failures:
            raise failures[0]
        if job.status == "interrupted" and self.run is None:  # Only a run can say that it is partial.
            raise KeyboardInterrupt
        for table_name, table in found.items():
            self.register(table_name, table)

    def require_memory(self, size: float, advice: str) -> None:
        """Refuse to allocate `size` bytes if that is more than DuckDB's own memory limit."""
        [(limit,)] = self.fetch("core/memory_limit")
        if size > limit:
            raise SqlmineError(
                f"This needs about {size / 1e9:,.2f} GB, and DuckDB's memory_limit is {limit / 1e9:,.2f} GB. "
                f"{advice}, or raise it with SET memory_limit."
            )

    def text(self, stage: str, /, **values: Any) -> Sql:
        return render(stage if "/" in stage else f"{self.folder}/{stage}", **{**self.names, **values})

    def cancel(self) -> None:
        """From any thread: end the running stage, and start no other."""
        self._cancelled = True
        self._quietly(self.connection.interrupt)

    def undo(self, stage: str, /, **values: Any) -> None:
        """Run a stage that tidies up, even after `cancel`, and ignore its failure."""
        self._quietly(self.connection.execute, self.text(stage, **values))

    def close(self) -> None:
        """Drop every scratch table."""
        if self._scratch:
            self.undo("core/drop_scratch", tables=self._scratch)
            self._scratch.clear()
        self.cleanup.close()

    def _keep(self, stage: str, name: str, select: Sql) -> Sql:
        table = identifier(self._unique(name))
        with self._running(stage, render("core/keep", table=table, select=select)) as statement:
            self.connection.execute(statement).fetchall()
        self._scratch.append(table)
        self.names[name] = table
        return table

    @contextmanager
    def _running(self, stage: str, statement: str) -> Iterator[str]:
        if self._cancelled:
            raise KeyboardInterrupt
        name, started = stage.rpartition("/")[2], time.perf_counter()
        self.progress.begin(name)
        LOG.debug("stage %s\n%s", stage, statement)
        try:
            yield statement
        except duckdb.Error as failure:
            failure.add_note(f"In sqlmine's stage {stage}:\n{statement[:4000]}")
            raise
        self.timings[name] = self.timings.get(name, 0.0) + time.perf_counter() - started

    @staticmethod
    def _unique(name: str) -> str:
        return f"sqlmine_{name}_{uuid.uuid4().hex[:8]}"

    @staticmethod
    def _quietly(action: Any, *arguments: str) -> None:
        # After a failed statement nothing more runs, and the rollback removes what was made.
        with suppress(duckdb.Error):
            action(*arguments)


def create_function(
    connection: duckdb.DuckDBPyConnection,
    name: str,
    function: Any,
    takes: list[str],
    returns: str,
    folded: bool = False,
) -> None:
    """Register an Arrow UDF that sees NULL. Only if `folded` may the planner make a constant of it."""
    register: Any = connection.create_function
    # DuckDB counts the function's parameters, and takes `*lists` for one.
    parameters = [Parameter(f"list_{number}", Parameter.POSITIONAL_ONLY) for number in range(len(takes))]
    function.__signature__ = Signature(parameters)
    register(name, function, takes, returns, type="arrow", null_handling="special", side_effects=not folded)
