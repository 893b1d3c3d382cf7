"""The frame around every miner: name the run, mine, publish, and say where the findings are."""

import inspect

import pyarrow as pa

from sqlmine.core.calls import Call, Miner, options_of
from sqlmine.core.options import MineOptions
from sqlmine.core.runs import new_run_name, open_run, publish
from sqlmine.core.workspace import Workspace

SUMMARY_COLUMNS = {
    "run": "VARCHAR",
    "status": "VARCHAR",
    "patterns": "BIGINT",
    "seconds": "DOUBLE",
    "query": "VARCHAR",
    "notes": "VARCHAR",
}


def mining_call(miner: Miner) -> Call:
    def mine(work: Workspace, options: MineOptions) -> pa.Table:
        with new_run_name(work, miner.name, options.run, options.replace) as name:
            work.run = work.names["run"] = name
            miner.mine(work, options)
            publish(work, miner.name)
        run, query = open_run(work, name), work.text("core/show_findings", table=miner.main)
        summary = (
            name,
            run.status,
            run.n_patterns,
            round(run.seconds, 3),
            query,
            " ".join(work.notes) or None,
        )
        return pa.table([[value] for value in summary], list(SUMMARY_COLUMNS))

    return Call(
        f"mine_{miner.name}",
        inspect.getdoc(miner.mine) or "",
        options_of(miner.mine),
        SUMMARY_COLUMNS,
        mine,
        miner.name,
        writes=True,
        gives="run",
    )
