"""Applying a run to rows. The decision is one SELECT over the source, which any database can run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from sqlmine.core.calls import PREDICTION_COLUMNS, call
from sqlmine.core.new_rows import read_new_rows
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.miners.pattern_pairs.options import PredictOptions, VoteOptions


class Voters(NamedTuple):
    """A class and its pairs, the weightiest first."""

    name: str
    prior: float
    pairs: list[dict[str, Any]]  # pattern, points, prime, spanned


def read_model(work: Workspace, mode: str) -> list[Voters]:
    """The opened run's model. Later stages can read it as `voters`, with `mode` and `scale`."""
    voters = [Voters(name, prior, pairs or []) for name, prior, pairs in work.fetch("pattern_pairs/voters")]
    [(scale,)] = work.fetch("pattern_pairs/scale", mode=mode)
    work.names.update(voters=voters, mode=mode, scale=scale)
    return voters


def prediction_select(
    work: Workspace, rows: Sql, kept: Sequence[str], mode: str = "pairs", unrecognised: str = "null"
) -> Sql:
    """Portable SQL for the `kept` columns of `rows`, then prediction, probability, level and pattern."""
    read_model(work, mode)
    return work.text("pattern_pairs/prediction", rows=rows, kept=kept, unrecognised=unrecognised)


def standalone(work: Workspace, run: RunRecord, table: Sql) -> Sql:
    """The table's id and the columns that the pairs test, then what `predict` says of the row."""
    tested = [name for name, *_ in work.fetch("core/used_columns", every_column=False)]
    return prediction_select(work, table, [run.id_column, *tested] if run.id_column else tested)


def open_rows(work: Workspace, options: VoteOptions) -> None:
    read_new_rows(work, open_run(work, options.run, "pattern_pairs"), options)


@call(**PREDICTION_COLUMNS)
def predict(work: Workspace, options: PredictOptions) -> pa.Table:
    """Each row's class by the paper's Table 5, with its probability, its level and the weightiest pair."""
    open_rows(work, options)
    select = prediction_select(
        work, work.names["rows"], ["sqlmine_position"], options.mode, options.unrecognised
    )
    return work.arrow("predict", prediction=select)


@call(entity="VARCHAR", **{"class": "VARCHAR"}, votes="DOUBLE", fires="VARCHAR", probability="DOUBLE")
def pair_votes(work: Workspace, options: VoteOptions) -> pa.Table:
    """For a run of pattern pairs: each row's votes and calibrated probability, for every class."""
    open_rows(work, options)
    read_model(work, options.mode)
    return work.arrow("pair_votes", kept=["sqlmine_position"])
