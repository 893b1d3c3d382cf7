"""The run catalogue: naming, publishing, finding and dropping runs."""

import json
import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlmine.core.fingerprints import fingerprint
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, suggestion
from sqlmine.version import __version__

# The names generated in each database. Another connection cannot see those whose runs await their commit.
GENERATED: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
RESERVING = threading.Lock()
ROLES = ("target", "item", "variable", "context", "value")  # Options that name a column.


@dataclass(frozen=True)
class RunRecord:
    name: str
    miner: str
    source: str
    id_column: str | None
    parameters: dict[str, Any]
    status: str
    n_patterns: int
    seconds: float
    fingerprint: str


def run_names(work: Workspace) -> list[str]:
    """Newest first."""
    return [name for (name,) in work.fetch("core/run_names")]


def open_run(work: Workspace, name: str, miner: str | None = None) -> RunRecord:
    """Find a stored run, of the given miner if there is one. Later stages can read `run`, its name."""
    found = work.fetch("core/run", run=name)
    if not found:
        raise SqlmineError(f"There is no run {name!r}.{suggestion(name, run_names(work))}")
    [(_, its_miner, source, id_column, parameters, *figures)] = found
    if miner not in (None, its_miner):
        raise SqlmineError(
            f"The run {name!r} comes from mine_{its_miner}, and this needs one of mine_{miner}."
        )
    work.names["run"] = name
    return RunRecord(name, its_miner, source, id_column, json.loads(parameters), *figures)


@contextmanager
def new_run_name(work: Workspace, miner: str, wanted: str | None, replace: bool) -> Iterator[str]:
    taken = set(run_names(work))
    if wanted in taken and not replace:
        raise SqlmineError(f"There is a run {wanted!r} already. Choose another name, or set replace := true.")
    if wanted:
        yield wanted
        return
    with RESERVING:
        generated = GENERATED[work.names["instance"], work.names["database"]]
        numbered = (f"{miner}_{number}" for number in count(1))
        name = next(name for name in numbered if name not in taken and name not in generated)
        generated.add(name)
    try:
        yield name
    except BaseException:
        generated.discard(name)
        raise


@contextmanager
def all_or_nothing(work: Workspace) -> Iterator[None]:
    """There are no savepoints, so writes that stop half way must keep the transaction from committing."""
    try:
        yield
    except BaseException:
        work.undo("core/abort")
        raise


def delete_run(work: Workspace, run: RunRecord) -> None:
    """Delete a run, and the stored sources that no other run needs."""
    unshared = [
        source for source in work.fetch("core/unshared_sources", run=run.name) if source not in work.stored
    ]
    work.execute("core/delete_run", run=run.name, miner=run.miner)
    if unshared:
        work.execute("core/drop_sources", sources=unshared)


def publish(work: Workspace, miner: str) -> None:
    """Move the miner's scratch tables and the run's record into the result tables."""
    mined = work.names["population"]
    stamp = fingerprint(work, work.names["source"], mined.source.columns, mined.id_column)
    with all_or_nothing(work):
        if work.options["replace"] and work.run in run_names(work):
            delete_run(work, open_run(work, work.run))
        work.execute(f"{miner}/publish")
        if work.job.status != "complete" and not work.fetch("core/any_pattern"):
            work.notes.append("The search was stopped before it had found anything.")
        record_run(work, miner, stamp)


def record_run(work: Workspace, miner: str, stamp: str) -> None:
    source = work.names["population"].source
    roles = {role: source.find(work.options.get(role)) for role in ROLES}
    roles["id"] = work.names["population"].id_column
    records = {
        "metrics": [
            (name, None if math.isnan(value) else float(value)) for name, value in work.metrics.items()
        ],
        "notes": [(note,) for note in work.notes],
        "run_columns": [
            (column.name, column.sql_type, column.read_as, column.reason)
            for column in work.names.get("columns_read", ())
        ],
        "run_roles": [(role, name, source.columns[name]) for role, name in roles.items() if name],
        "stages": [(step, *timing) for step, timing in enumerate(work.timings.items(), 1)],
        "stored_sources": sorted(set(work.stored)),
    }
    parameters = {**work.options, "run": work.run, "source": str(source.name)}
    work.execute(
        "core/publish",
        miner=miner,
        source_name=str(source.name),
        parameters=json.dumps(parameters, ensure_ascii=False, default=lambda value: value.tolist()),
        status=work.job.status,
        seconds=time.monotonic() - work.started,
        version=__version__,
        fingerprint=stamp,
        records=records,
    )
