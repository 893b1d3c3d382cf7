"""The stages of dissimilarity, diffnorm and change_points."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.core.sources import quoted
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.code_table.stored import StoredRun, computing, open_stored, register
from sqlmine.miners.code_table.uses import ChangeOptions, GroupOptions
from sqlmine.udfs.code_table.coding import Coder, concatenate, new_coder, single_items
from sqlmine.udfs.code_table.groups import excess_bits, share_patterns
from sqlmine.udfs.code_table.search import fit_all
from sqlmine.udfs.code_table.stream import Stream
from sqlmine.udfs.lists import Lists

LEAST_BLOCK = 200
FEWEST_BLOCKS = 20  # A wide alphabet asks for long blocks, but not for fewer than this.


class Groups(NamedTuple):
    rows: list[Lists]
    coders: list[Coder]


def distances(work: Workspace, options: GroupOptions) -> pa.Table:
    groups = read_groups(open_stored(work, options.run), options)
    with computing(work) as job:
        excess = excess_bits(job, groups.coders, groups.rows)
    own, other = np.indices(excess.shape).reshape(2, -1)
    register(work, "excesses", own=own, other=other, excess=excess.ravel(), reverse=excess.T.ravel())
    return work.arrow("dissimilarity")


def shared_patterns(work: Workspace, options: GroupOptions) -> pa.Table:
    run = open_stored(work, options.run)
    groups = read_groups(run, options)
    pooled, own = concatenate(groups.rows), concatenate([coder.patterns for coder in groups.coders])
    with computing(work) as job:
        [common] = fit_all(job, [pooled], run.n_items, run.settings._replace(encoding="prequential"))
        work.require_memory(
            (common.patterns.size + own.size) * pooled.size / 4, "Lower the run's max_patterns"
        )
        sharing = share_patterns(job, groups.rows, common.patterns, own, run.n_items)
    run.name_itemsets(sharing.patterns)
    words, indices = np.indices(sharing.usages.shape).reshape(2, -1)
    figures = {"usage": sharing.usages, "support": sharing.supports, "saved_bits": sharing.saved_bits}
    register(
        work,
        "sharing",
        word=words,
        group_index=indices,
        **{name: its.ravel() for name, its in figures.items()},
    )
    return work.arrow("diffnorm")


def read_groups(run: StoredRun, options: GroupOptions) -> Groups:
    """The mined rows of each class, and then the source's. Later stages can read `groups`."""
    work, names = run.work, [run.record.source if table.name is None else table.name for table in run.tables]
    if len(names) < 2 and options.source is None:
        raise SqlmineError("There is one group only. Give rows to compare with, or mine with a target.")
    own, tables = run.read_own(), work.arrow("own_tables")["table_index"].to_numpy()
    rows = [own.rows.take(own.mined & (tables == index)) for index in range(len(names))]
    fitted = []
    if options.source is not None:
        rows.append(run.read(options))
        names.append(work.names["population"].source.label)
        if not len(rows[-1].values):
            raise SqlmineError(f"{names[-1]} has no items to compare.")
        with computing(work) as job:
            fitted = fit_all(job, rows[-1:], run.n_items, run.settings)
    unseen = np.zeros(run.n_items - run.n_known, np.int64)
    coders = [new_coder(table.patterns, np.insert(table.usages, run.n_known, unseen)) for table in run.tables]
    register(
        work, "groups", group_index=range(len(rows)), name=names, n_entities=[part.size for part in rows]
    )
    return Groups(rows, coders + [new_coder(table.patterns, table.usages) for table in fitted])


def changes(work: Workspace, options: ChangeOptions) -> pa.Table:
    run = open_stored(work, options.run)
    rows = run.read(options)
    work.stage("timeline", order_by=quoted(work.names["population"].source, options.order_by, "order_by"))
    timeline = work.arrow("steps")
    if not timeline["is_placed"].to_numpy().all():
        raise SqlmineError(f"Some entities have no value in the order_by column {options.order_by!r}.")
    block = options.block_size or max(LEAST_BLOCK, min(run.n_items, rows.size // FEWEST_BLOCKS))
    if rows.size < 2 * block:
        raise SqlmineError(f"{rows.size:,} entities are too few for two blocks of {block:,}. See block_size.")
    with computing(work) as job:
        ordered = rows.take(timeline["position"].to_numpy())
        found = job.run(
            Stream(ordered, run.n_items, block, options.min_difference, run.settings, job.stop).changes
        )
    run.name_itemsets(
        concatenate([single_items(0), *(one for change in found for one in (change.rising, change.falling))])
    )
    figures = {
        name: np.array([getattr(change, name) for change in found])
        for name in ("step", "difference", "z_score")
    }
    register(work, "changes", change=np.arange(len(found)), **figures)
    return work.arrow("change_points")
