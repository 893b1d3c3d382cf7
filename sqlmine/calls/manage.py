"""Calls that manage runs."""

import pyarrow as pa

from sqlmine.core.calls import call, writes
from sqlmine.core.options import RunOptions
from sqlmine.core.runs import delete_run, open_run
from sqlmine.core.workspace import Workspace


@writes
@call(run="VARCHAR")
def drop_run(work: Workspace, options: RunOptions) -> pa.Table:
    """Delete a run from every result table. Tables of your own stay."""
    delete_run(work, open_run(work, options.run).name)
    return pa.table({"run": [options.run]})
