"""The pictures of redescriptions."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Figure, Subject, style
from sqlmine.charts.parallel import parallel_coordinates

COLUMNS = ("jaccard", "holdout_jaccard", "support", "significant")
POINTS = 1_000
COMPARED = 40


def charts(subject: Subject) -> Iterator[Chart]:
    yield from parallel_coordinates(subject, ["all queries hold", "some hold", "none holds"])
    yield Chart(
        "queries",
        "How the queries overlap",
        "Each bar spans the rows where any query holds. Its blue share is the Jaccard index.",
        by_pattern={row.pattern: query_overlap(row) for row in subject.rows("queries")},
    )
    yield accuracy(subject)
    if subject.run.n_patterns > 1:
        yield redundancy(subject)


def query_overlap(finding: Any) -> Figure:
    parts = [
        style.bars([finding.shared] * len(finding.views), style.BLUE, name="all queries hold"),
        style.bars([size - finding.shared for size in finding.sizes], style.ORANGE, name="this one, not all"),
        style.bars([finding.union_size - size for size in finding.sizes], style.GREY, name="only others"),
    ]
    return style.bar_figure(finding.views, parts, style.titled("Rows"))


def accuracy(subject: Subject) -> Chart:
    rows = subject.rows("accuracy", most=POINTS)
    traces = [
        points(found, name, shade)
        for significant, name, shade in (
            (True, "significant", style.BLUE),
            (False, "not significant", style.GREY),
        )
        if (found := [row for row in rows if row.significant == significant])
    ]
    return Chart(
        "accuracy",
        "Accuracy and size",
        "A point is a finding: click it to see it."
        + style.first_of(len(rows), subject.run.n_patterns, "findings"),
        style.figure(traces, style.titled("Rows where all queries hold"), style.titled("Jaccard index"), 380),
    )


def points(rows: list[Any], name: str, shade: str) -> style.Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [row.support for row in rows],
        "y": [row.jaccard for row in rows],
        "marker": {"color": style.faded(shade, 0.7), "size": 9},
        "customdata": [row.pattern for row in rows],
        **style.hover([style.wrapped(f"{row.pattern}. {row.description}") for row in rows]),
    }


def redundancy(subject: Subject) -> Chart:
    rows = subject.rows("redundancy", most=COMPARED)
    texts = [
        [
            f"{row.pattern} and {other.pattern}: {share:.0%}"
            for other, share in zip(rows, row.shares, strict=True)
        ]
        for row in rows
    ]
    grid = style.heat_map([row.shares for row in rows], texts, "Rows shared", x0=1, y0=1, xgap=1, ygap=1)
    axis = style.titled("Finding", showgrid=False, dtick=1 if len(rows) < 16 else 5)
    return Chart(
        "redundancy",
        "Which findings describe the same rows",
        "The Jaccard index of each two." + style.first_of(len(rows), subject.run.n_patterns, "findings"),
        style.figure([grid], axis, {**axis, "autorange": "reversed"}, 380),
    )
