"""The stages of find_anomalies and unexpected_pairs."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.core.workspace import Workspace
from sqlmine.miners.code_table.stored import StoredRun, computing, open_stored, register
from sqlmine.miners.code_table.uses import AnomalyOptions
from sqlmine.udfs.arrays import Flags, Floats, Int64s
from sqlmine.udfs.code_table.anomalies import (
    cantelli_threshold,
    costliest_words,
    least_expected_pairs,
    tail_shares,
)
from sqlmine.udfs.code_table.coding import concatenate, cover_by, shortest_tables, sum_lists
from sqlmine.udfs.lists import Lists

EXPLAINING_WORDS = 3


class Trial(NamedTuple):
    """The rows that are asked about, followed by any normal ones that are not among them."""

    rows: Lists
    n_asked: int
    normal: Int64s  # The rows that set the threshold: the run's held-out ones, or else those that it mined.
    is_new: Flags  # [row] whether it was not mined
    mined: Lists

    def verdicts(self, scores: Floats, options: AnomalyOptions) -> dict[str, Any]:
        asked, normal, threshold = scores[: self.n_asked], scores[self.normal], options.threshold
        return {
            "position": np.arange(self.n_asked),
            "score": asked,
            "threshold": np.full_like(
                asked, cantelli_threshold(normal, options.false_alarms) if threshold is None else threshold
            ),
            "p_value": tail_shares(asked, normal),
        }


def long_rows(work: Workspace, options: AnomalyOptions) -> pa.Table:
    run = open_stored(work, options.run)
    trial = read_trial(run, options)
    with computing(work) as job:
        tables = shortest_tables(job, run.coders(), trial.rows)
    covers = cover_by(run.coders(), trial.rows, tables)
    run.name_words(covers)
    costliest = costliest_words(covers, EXPLAINING_WORDS)[:, : trial.n_asked]
    register(
        work,
        "scores",
        **trial.verdicts(sum_lists(covers.words, covers.bits), options),
        **{f"word_{place}": words for place, words in enumerate(costliest)},
        table_index=tables[: trial.n_asked],
    )
    return work.arrow("find_anomalies", places=range(EXPLAINING_WORDS))


def odd_pairs(work: Workspace, options: AnomalyOptions) -> pa.Table:
    run = open_stored(work, options.run)
    trial = read_trial(run, options)
    with computing(work) as job:
        covers = cover_by(run.coders(), trial.rows, shortest_tables(job, run.coders(), trial.rows))
        work.require_memory(covers.itemsets.size * trial.mined.size / 4, "Mine a sample of the rows")
        pairs = job.run(least_expected_pairs, covers, trial.is_new, trial.mined, run.n_items, job.stop)
    run.name_words(covers)
    asked = {name: column[: trial.n_asked] for name, column in pairs._asdict().items()}
    register(work, "scores", **trial.verdicts(np.log2(pairs.expected / pairs.observed), options), **asked)
    return work.arrow("unexpected_pairs")


def read_trial(run: StoredRun, options: AnomalyOptions) -> Trial:
    own = run.read_own()
    mined, normal = own.rows.take(own.mined), own.held_out if own.held_out.any() else own.mined
    if options.source is None and options.id is None:
        return Trial(own.rows, own.rows.size, np.flatnonzero(normal), ~own.mined, mined)
    asked = run.read(options)
    rows = concatenate([asked, own.rows.take(normal)])
    is_new = np.append(np.ones(asked.size, np.bool_), ~own.mined[normal])
    return Trial(rows, asked.size, np.arange(asked.size, rows.size), is_new, mined)
