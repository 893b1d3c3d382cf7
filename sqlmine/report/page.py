"""Runs as HTML: the report's page, and a run in a notebook."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jinja2

from sqlmine.charts import Chart, for_plotly
from sqlmine.charts.style import TEMPLATE
from sqlmine.core.workspace import Workspace
from sqlmine.errors import import_extra
from sqlmine.miners import MINERS
from sqlmine.report.section import draw, read_section
from sqlmine.version import __version__

LISTED = 1_000
PICTURED = 100
PICTURED_IN_ALL = 1_000  # Shared out, where a page has many runs.
IN_NOTEBOOK = 20


def shown(value: Any) -> str:
    """A figure or a setting, for people to read."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float() if abs(value) >= 1e12:
            return f"{value:.2e}"
        case int() | float() if isinstance(value, int) or abs(value) >= 99.95:
            return f"{value:,.0f}"
        case float():
            return f"{value:#.3g}"
    return str(value)


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(shown=shown, json=lambda value: json.dumps(value, ensure_ascii=False))
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def page(work: Workspace, runs: Sequence[str], listed: int = LISTED, pictured: int = PICTURED) -> str:
    plotly = import_extra("plotly.offline", "plots").get_plotlyjs()
    pictured = min(pictured, max(PICTURED_IN_ALL // len(runs), 5))
    shown_runs = []
    for name in runs:
        section = read_section(work, name, listed)
        charts = list(draw(work, section, [pattern for pattern, *_ in section.findings[:pictured]]))
        shown_runs.append((section, charts, {chart.name: embedded(chart) for chart in charts}))
    return TEMPLATES.get_template("page.html").render(
        runs=shown_runs,
        pictured=pictured,
        plotly=plotly,
        template=TEMPLATE,
        version=__version__,
        miners=MINERS,
    )


def embedded(chart: Chart) -> Any:
    return for_plotly(
        {"figure": chart.figure, "byPattern": dict(chart.by_pattern), "boxes": dict(chart.boxes)}
    )


def notebook_display(work: Workspace, run: str) -> str:
    """The page in a frame, which keeps its styles and scripts apart from the notebook's; or a plain table."""
    if not find_spec("plotly"):
        return TEMPLATES.get_template("plain.html").render(section=read_section(work, run, IN_NOTEBOOK))
    return TEMPLATES.get_template("frame.html").render(run=run, page=page(work, [run], PICTURED, IN_NOTEBOOK))
