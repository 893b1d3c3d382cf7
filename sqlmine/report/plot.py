"""One chart of a run as a Plotly figure."""

from typing import Any

from sqlmine.charts import Chart, for_plotly
from sqlmine.charts.style import TEMPLATE
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, import_extra, suggestion
from sqlmine.report.section import Section, draw, read_section


def plot(work: Workspace, run: str, name: str | None, pattern: int | None) -> Any:
    graphs = import_extra("plotly.graph_objects", "plots")
    section = read_section(work, run, 1)
    if not section.findings:
        raise SqlmineError(" ".join([f"The run {run!r} has no findings to draw.", *section.notes]))
    if pattern is not None and not (type(pattern) is int and work.fetch("report/finding", pattern=pattern)):
        raise SqlmineError(f"The run {run!r} has no finding {pattern!r}.")
    number = section.findings[0][0] if pattern is None else pattern
    chart = find_chart(work, section, name, number, pattern is not None)
    title = chart.title if chart.figure else f"{chart.title}: finding {number}"
    drawn = graphs.Figure(for_plotly(chart.figure or chart.by_pattern[number]))
    heading = {"text": title, "x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 12}}
    return drawn.update_layout(template=TEMPLATE, title=heading, margin_t=72, height=drawn.layout.height + 60)


def find_chart(work: Workspace, section: Section, name: str | None, pattern: int, of_finding: bool) -> Chart:
    """The named chart. Else the first, or the first that is of one finding."""
    n_notes = len(section.notes)
    charts = {chart.name: chart for chart in draw(work, section, [pattern])}
    if name is None and charts:
        return min(charts.values(), key=lambda chart: of_finding and not chart.by_pattern)
    if name not in charts:
        missing = f"The run {section.run.name!r} has no chart {name!r}.{suggestion(str(name), charts)}"
        raise SqlmineError(" ".join([missing, *section.notes[n_notes:]]))
    return charts[name]
