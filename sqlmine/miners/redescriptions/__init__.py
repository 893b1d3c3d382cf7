"""Redescriptions: one group of rows, described once in each view of the data."""

from sqlmine.core.calls import Miner
from sqlmine.core.workspace import Workspace
from sqlmine.miners.redescriptions.options import RedescriptionOptions
from sqlmine.miners.redescriptions.scoring import predict, score_redescription, validate_redescriptions


def mine(work: Workspace, options: RedescriptionOptions) -> None:
    """Find groups of rows that each view of the data can describe in its own columns."""
    from sqlmine.miners.redescriptions.stages import run_stages

    run_stages(work, options)


MINER = Miner(
    mine, main="redescriptions", predict=predict, calls=(score_redescription, validate_redescriptions)
)
