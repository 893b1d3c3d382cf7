"""A stored run, as Python sees it."""

from functools import partial
from typing import TYPE_CHECKING, Any

import duckdb

from sqlmine.calls import CALLS, SCHEMA
from sqlmine.core.runs import RunRecord
from sqlmine.core.statements import render
from sqlmine.errors import suggestion
from sqlmine.miners import MINERS

if TYPE_CHECKING:
    from sqlmine.database import Database

RUN_TABLES = {item.name: item for item in SCHEMA.objects if "run" in item.columns}
RUN_CALLS = [name for name, call in CALLS.items() if call.options.positional[:1] == ("run",)]


class Run:
    """Each result table is an attribute, with this run's rows, and each call on a run is a method."""

    def __init__(self, database: "Database", record: RunRecord) -> None:
        self.database = database
        self.name = record.name
        self.miner = record.miner
        self.source = record.source
        self.parameters = record.parameters
        self.status = record.status
        self.seconds = record.seconds
        self.n_patterns = record.n_patterns

    @property
    def patterns(self) -> duckdb.DuckDBPyRelation:
        """The miner's main table."""
        return self.table(MINERS[self.miner].main)

    @property
    def metrics(self) -> dict[str, float]:
        """The figures of the whole run."""
        return {metric: value for _, metric, value in self.table("metrics").fetchall()}

    @property
    def notes(self) -> list[str]:
        """Rows that were dropped and why, or why nothing was found."""
        return [note for _, note in self.table("notes").fetchall()]

    def rows(self, pattern: int) -> duckdb.DuckDBPyRelation:
        """The source's rows that a finding covers."""
        return self._of_pattern("pattern_rows", pattern)

    def contrast(self, pattern: int) -> duckdb.DuckDBPyRelation:
        """How a finding's rows differ from the rest, column by column."""
        return self._of_pattern("contrast", pattern)

    def plot(self, chart: str | None = None, pattern: int | None = None) -> Any:
        """One of the report's charts as a Plotly figure: by default the first, of the best finding."""
        from sqlmine.report.plot import plot

        with self.database.workspace() as work:
            return plot(work, self.name, chart, pattern)

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        """This run's rows of a table or view in the schema sqlmine."""
        numbered = name in RUN_TABLES and "pattern" in RUN_TABLES[name].columns
        return self.database.sql(render("core/run_table", table=name, run=self.name, numbered=numbered))

    def _of_pattern(self, macro: str, pattern: int) -> duckdb.DuckDBPyRelation:
        values = {"macro": macro, "run": self.name, "pattern": pattern, "source": self.source}
        return self.database.sql(render("across/of_pattern", **values))

    def __getattr__(self, name: str) -> Any:
        if name in RUN_TABLES:
            return self.table(name)
        if name in RUN_CALLS:
            return partial(getattr(self.database, name), self.name)
        raise AttributeError(f"A run has no {name!r}.{suggestion(name, [*RUN_TABLES, *RUN_CALLS])}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *RUN_TABLES, *RUN_CALLS]

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.n_patterns} findings of mine_{self.miner}, {self.status}>"

    def _repr_html_(self) -> str:
        from sqlmine.report.page import notebook_display

        with self.database.workspace() as work:
            return notebook_display(work, self.name)
