"""Calls that manage runs."""

import pyarrow as pa

from sqlmine.core.calls import call, writes
from sqlmine.core.options import RunOptions
from sqlmine.core.runs import all_or_nothing, delete_run, open_run
from sqlmine.core.workspace import Workspace


@writes
@call(run="VARCHAR")
def drop_run(work: Workspace, options: RunOptions) -> pa.Table:
    """Delete a run from every result table. Tables of your own stay."""
    run = open_run(work, options.run)
    with all_or_nothing(work):
        delete_run(work, run)
    return pa.table({"run": [options.run]})
