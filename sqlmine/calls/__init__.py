"""Every call, by name: those that the miners declare, and those that work across miners."""

from sqlmine.calls.export import export
from sqlmine.calls.load import load
from sqlmine.calls.manage import drop_run
from sqlmine.calls.mine import mining_call
from sqlmine.calls.predict import predict
from sqlmine.calls.report import report
from sqlmine.calls.to_sql import to_sql
from sqlmine.calls.verify import verify
from sqlmine.core.calls import Call
from sqlmine.core.schema import Schema
from sqlmine.miners import MINERS

CALLS: dict[str, Call] = {
    call.name: call
    for call in (
        *map(mining_call, MINERS.values()),
        predict,
        *(call for miner in MINERS.values() for call in miner.calls),
        load,
        drop_run,
        verify,
        to_sql,
        export,
        report,
    )
}
SCHEMA = Schema(list(MINERS.values()), list(CALLS.values()))
