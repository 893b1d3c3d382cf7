"""What is shown of one run. The miner's charts.py, if it has one, chooses the list's columns and draws."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import duckdb

from sqlmine.charts import Chart, Subject
from sqlmine.core.runs import RunRecord, is_unchanged, open_run
from sqlmine.core.sources import find_table
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners import MINERS

LETTERS = 1_000  # Of a description.


@dataclass
class Section:
    run: RunRecord
    n_entities: int
    created: str
    metrics: list[tuple[str, float]]
    notes: list[str]
    columns: dict[str, str | None]  # Each listed figure, and what it means.
    findings: list[tuple[Any, ...]]  # The pattern, the description, and the figures.


def charts_module(miner: str) -> Any:
    name = f"sqlmine.miners.{miner}.charts"
    return import_module(name) if find_spec(name) else SimpleNamespace(COLUMNS=(), charts=lambda _: ())


def read_section(work: Workspace, name: str, most: int) -> Section:
    run = open_run(work, name)
    module, main = charts_module(run.miner), MINERS[run.miner].main
    [(n_entities, created, metrics, notes)] = work.fetch("report/header")
    best = getattr(module, "BEST", None)
    rows = work.fetch(
        "report/findings", main=main, columns=module.COLUMNS, best=best, most=most, letters=LETTERS
    )
    filled = [
        place for place in range(len(module.COLUMNS)) if any(row[2 + place] is not None for row in rows)
    ]
    meanings = dict(work.fetch("report/meanings", main=main))
    columns = {module.COLUMNS[place]: meanings.get(module.COLUMNS[place]) for place in filled}
    findings = [(*row[:2], *(row[2 + place] for place in filled)) for row in rows]
    return Section(run, n_entities, created, metrics or [], notes or [], columns, findings)


def draw(work: Workspace, section: Section, patterns: list[int]) -> Iterator[Chart]:
    """The run's charts, with pictures of these findings. What is wrong with the source joins the notes."""
    run = section.run
    if not patterns:
        return
    work.names.update(run=run.name, parameters=run.parameters, patterns=patterns)
    if fault := source_fault(work, run):
        section.notes.append(f"{fault} The findings are as they were mined, and no chart shows its rows.")
    else:
        work.define("report/located", source=Sql(run.source), id=run.id_column)
    for chart in charts_module(run.miner).charts(Subject(work, run, not fault, patterns)):
        if chart.figure or chart.by_pattern:
            yield chart


def source_fault(work: Workspace, run: RunRecord) -> str | None:
    """Why the source's rows would not fit the findings any more, if so."""
    if is_broken_view(work, run.source):
        return f"{run.source} cannot be read any more."
    source = find_table(work, run.source)
    if source is None:
        return f"{run.source} does not exist any more."
    roles = (run.id_column, run.parameters.get("target"), run.parameters.get("value"))
    tested = (name for name, *_ in work.fetch("core/used_columns", every_column=False))
    if gone := [name for name in (*roles, *tested) if name and not source.find(name)]:
        return f"{run.source} has lost the column {gone[0]!r}."
    same, change = is_unchanged(work, run)
    return change if same is False else None


def is_broken_view(work: Workspace, name: str) -> bool:
    """Whether its table or file is gone. Asked on another cursor, as a failure ends the transaction."""
    with work.connection.cursor() as cursor, closing(Workspace(cursor)) as aside:
        try:
            find_table(aside, name)
        except (duckdb.Error, SqlmineError):
            return True
    return False
