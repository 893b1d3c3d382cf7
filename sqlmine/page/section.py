"""What is shown of one run. The miner's charts.py, if it has one, chooses the list's columns and draws."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from sqlmine.calls.verify import unchanged
from sqlmine.charts import Chart, Subject
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.sources import Source, find_table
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
    source = mined_source(work, section)
    work.names.update(run=run.name, parameters=run.parameters, patterns=patterns)
    if source:
        work.define("report/located", source=source.name, id=run.id_column)
    for chart in charts_module(run.miner).charts(Subject(work, run, source, patterns)):
        if chart.figure or chart.by_pattern:
            yield chart


def mined_source(work: Workspace, section: Section) -> Source | None:
    """The source, if it still is what was mined. Otherwise its rows would not fit the findings."""
    source = find_table(work, section.run.source)
    fault: str | None = f"{section.run.source} does not exist any more."
    if source:
        _, same, fault = unchanged(work, section.run, source)
        if same is not False:
            return source
    section.notes.append(
        f"{fault} The findings are as they were mined, and no chart shows the source's rows."
    )
    return None
