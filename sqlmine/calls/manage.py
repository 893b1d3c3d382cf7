"""Calls that load data and drop runs."""

from typing import Any, ClassVar

import pyarrow as pa

from sqlmine.core.calls import call, writes
from sqlmine.core.options import REQUIRED, Options, RunOptions, option
from sqlmine.core.runs import delete_run, open_run
from sqlmine.core.sources import check_writable_table, open_source
from sqlmine.core.workspace import Workspace


class LoadOptions(Options):
    positional: ClassVar[tuple[str, ...]] = ("name", "source")

    name: str = option(REQUIRED, "The name of the new table.", min_length=1)
    source: Any = option(REQUIRED, "A file; in Python also a data frame or a relation.")
    replace: bool = option(False, "Replace a table of the same name.")


@writes
@call(name="VARCHAR", n_rows="BIGINT", n_columns="BIGINT")
def load(work: Workspace, options: LoadOptions) -> pa.Table:
    """Store a file or a data frame as a table."""
    table = check_writable_table(work, options.name, options.replace)
    source = open_source(work, options.source)
    [(rows,)] = work.fetch("core/load", table=table, rows=source.name, replace=options.replace)
    return pa.table({"name": [options.name], "n_rows": [rows], "n_columns": [len(source.columns)]})


@writes
@call(run="VARCHAR")
def drop_run(work: Workspace, options: RunOptions) -> pa.Table:
    """Delete a run from every result table. Tables of your own stay."""
    delete_run(work, open_run(work, options.run).name)
    return pa.table({"run": [options.run]})
