"""Triclusters: observations that follow one pattern on some variables over some contexts."""

import numpy as np

from sqlmine.core.calls import Miner
from sqlmine.core.entities import read_classes, read_entities
from sqlmine.core.sources import Source, open_source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.triclusters import tensors
from sqlmine.miners.triclusters.calls import match_triclusters, predict
from sqlmine.miners.triclusters.options import TriclusterOptions


def mine(work: Workspace, options: TriclusterOptions) -> None:
    """Find groups of observations that move together on some variables over some contexts."""
    from sqlmine.udfs.triclusters.adapters import holdout_tails, searcher

    source = open_tensor(work, options)
    entities = read_entities(work, source, work.options["observation"], unique=False)
    if work.options["target"] is None:
        work.define("no_labels", into="labels")
    else:
        read_classes(work, source, work.options["target"])
    tensors.read_cells(work, work.options)
    work.search("search", searcher(tensors.read_tensor(work)))
    work.define("model")
    if entities.held_out:
        work.stage("scores", only_held_out=True)
        work.stage("holdout")
        work.search("holdout_tails", holdout_tails)
    work.define("outcomes")
    work.stage("findings")
    record_totals(work)


def open_tensor(work: Workspace, options: TriclusterOptions) -> Source:
    """Open the source, and settle in `work.options` which column plays which role."""
    given = options.source
    if isinstance(given, np.ndarray):
        given = tensors.long_table(given, options.columns, options.target)
        target = None if options.target is None else "outcome"
        work.options.update(tensors.ARRAY_ROLES, target=target, columns=None, array_variables=options.columns)
    elif not isinstance(options.target, str | None):
        raise SqlmineError("target must name a column. Only an array takes the outcomes themselves.")
    source = open_source(work, given)
    work.options["observation"] = source.column(work.options["observation"], "observation")
    work.options.update(tensors.find_layout(source, work.options))
    return source


def record_totals(work: Workspace) -> None:
    work.metrics.update(work.fetch("metrics"))
    work.options["delta"] = work.metrics["delta"]
    if not work.metrics["triclusters"] and work.job.status == "complete":
        work.notes.append(
            f"No box of the least size is as coherent as delta = {work.options['delta']:.3g} asks. "
            "Raise delta, or lower min_observations, min_variables or min_contexts."
        )


MINER = Miner(mine, main="triclusters", predict=predict, calls=(match_triclusters,))
