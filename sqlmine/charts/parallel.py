"""Parallel coordinates of a finding's conditions. Plotly's own need WebGL, which not every desktop has."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlmine.charts import Chart, Figure, Subject
from sqlmine.charts.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Trace,
    downwards,
    faded,
    figure,
    hover,
    line,
    titled,
)

SAMPLE = 10_000
LINES = 50  # Of each kind.
AXES = 12


def parallel_coordinates(
    subject: Subject, kinds: Sequence[str], extra: Sequence[str] = ()
) -> Iterator[Chart]:
    """The miner's charts/kinds.sql gives the kind, 0 to 2, of each row of `sample`, which has `extra` too."""
    if not subject.has_source:
        return
    work = subject.work
    work.stage("report/axes", most=AXES)
    tests = dict(work.fetch("report/tests"))
    work.stage("report/sample", columns=sorted({*tests, *extra}), most=SAMPLE)
    work.stage("report/ranks", tests=tests)
    work.define(f"{subject.run.miner}/charts/kinds")
    yield Chart(
        "rows",
        "Rows across the conditions",
        f"A line is a row, and a green band is where a condition holds. Up to {LINES} rows of each kind are "
        f"drawn, from a sample of up to {SAMPLE:,}, across up to {AXES} conditions.",
        by_pattern={row.pattern: draw(row, kinds) for row in subject.rows("report/parallel", most=LINES)},
    )


def draw(finding: Any, kinds: Sequence[str]) -> Figure:
    labels = [axis["label"] for axis in finding.axes]
    lines = [
        bundle(group["lines"], kinds[group["kind"]], group["kind"]) for group in reversed(finding.bundles)
    ]
    x = titled("Percentile of the column, missing values first", range=[0, 101], showgrid=False)
    y = downwards(labels, showgrid=True, gridcolor=GREY)
    y["range"][1] = -0.2
    height = 210 if len(labels) == 1 else max(300, 110 + 36 * len(labels))
    return figure([*lines, bands(finding.axes)], x, y, height)


def bundle(lines: list[list[int]], name: str, kind: int) -> Trace:
    """Many lines as one trace, with a gap after each."""
    x = [rank for ranks in lines for rank in (*ranks, None)]
    y = [axis for ranks in lines for axis in (*range(len(ranks)), None)]
    shade = faded((BLUE, ORANGE, GREY)[kind], (0.5, 0.75, 0.5)[kind])
    trace = line(x, y, shade, 1.2, name=name, hoverinfo="skip", legendrank=kind)
    if len(lines[0]) > 1:
        return trace
    # One axis gives dots, with each kind on a line of its own below the band.
    return {
        **trace,
        "y": [0.14 * (kind + 1)] * len(x),
        "mode": "markers",
        "marker": {"color": shade, "size": 8},
    }


def bands(axes: list[dict[str, Any]]) -> Trace:
    spans = [(place, axis["label"], *span) for place, axis in enumerate(axes) for span in axis["spans"] or ()]
    x = [end for *_, first, last in spans for end in (first - 0.5, last + 0.5, None)]
    y = [end for place, *_ in spans for end in (place, place, None)]
    return line(x, y, faded(GREEN, 0.6), 9, **hover([label for _, label, *_ in spans for _ in range(3)]))
