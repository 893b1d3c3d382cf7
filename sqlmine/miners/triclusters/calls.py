"""Calls that match observations to the triclusters of a stored run."""

from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.core.calls import PREDICTION_COLUMNS, call
from sqlmine.core.entities import read_entities
from sqlmine.core.new_rows import open_new_source
from sqlmine.core.options import NewRowsOptions
from sqlmine.core.runs import open_run
from sqlmine.core.sources import open_source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.triclusters.options import PredictTriclusterOptions
from sqlmine.miners.triclusters.tensors import (
    ARRAY_ROLES,
    check_no_repeats,
    find_layout,
    long_table,
    read_cells,
)


@call(**PREDICTION_COLUMNS)
def predict(work: Workspace, options: PredictTriclusterOptions) -> pa.Table:
    """Each observation's best matching tricluster, and its outcome."""
    score_observations(work, options)
    return work.arrow("predict")


@call(entity="VARCHAR", pattern="INTEGER", score="DOUBLE", coverage="DOUBLE", matches="BOOLEAN")
def match_triclusters(work: Workspace, options: NewRowsOptions) -> pa.Table:
    """Score every observation against every tricluster of a run, as features for other models."""
    score_observations(work, options)
    return work.arrow("every_score")


def score_observations(work: Workspace, options: NewRowsOptions) -> None:
    run = open_run(work, options.run, "triclusters")
    roles: dict[str, Any] = {**run.parameters, "exclude": None}
    if isinstance(options.source, np.ndarray):
        source = open_source(
            work, long_table(options.source, roles.get("array_variables") or roles["columns"])
        )
        roles.update(ARRAY_ROLES, columns=None)
    else:
        source = open_new_source(work, run, options)
    read_entities(
        work, source, source.column(options.id or roles["observation"], "observation"), unique=False
    )
    read_cells(work, find_layout(source, roles))
    if not roles["segments"]:
        check_no_repeats(work)
    work.define("stored_model", into="model")
    work.stage("scores", only_held_out=False)
    if run.n_patterns and work.fetch("nothing_scored")[0][0]:
        raise SqlmineError(f"{source.label} has none of the variables and contexts of the run's triclusters.")
