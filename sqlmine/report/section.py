"""What is shown of one run. The miner's charts.py chooses the list's columns and draws."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from sqlmine.charts import Chart, Subject
from sqlmine.core.fingerprints import check_source
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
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
    return import_module(f"sqlmine.miners.{miner}.charts")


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
    state = check_source(work, run)
    if fault := state.why_not if state.is_same is False else None:
        section.notes.append(f"{fault} The findings are as they were mined, and no chart shows its rows.")
    else:
        work.define("report/located", source=Sql(run.source), id=run.id_column)
    for chart in charts_module(run.miner).charts(Subject(work, run, not fault, patterns)):
        if chart.figure or chart.by_pattern:
            yield chart
