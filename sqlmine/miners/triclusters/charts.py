"""The pictures of triclusters. Profile and outcomes are the two halves of the paper's Figure 3."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Figure, Subject, style

COLUMNS = ("n_observations", "msr", "lift", "holdout_lift", "significant")
VARIABLES = 6
CONTEXTS = 100
OUTCOMES = 10
SPANS = 30


def charts(subject: Subject) -> Iterator[Chart]:
    profiles = subject.rows("profiles", variables=VARIABLES, contexts=CONTEXTS, colours=len(style.PALETTE))
    yield Chart(
        "profile",
        "The shared pattern",
        "Each line is a variable's mean over the tricluster's observations, and its band one standard "
        f"deviation either way. Up to {VARIABLES} variables are drawn, at up to {CONTEXTS} of its contexts.",
        by_pattern={row.pattern: profile(row, subject.run.parameters) for row in profiles},
    )
    yield Chart(
        "outcomes",
        "Outcomes",
        f"Its most frequent outcomes, up to {OUTCOMES}. The search seeks uneven shares, so trust them "
        "only where the description names the outcome.",
        by_pattern={row.pattern: outcomes(row) for row in subject.rows("outcomes", most=OUTCOMES)},
    )
    yield spans(subject)


def profile(finding: Any, parameters: dict[str, Any]) -> Figure:
    traces, contexts = [], {}
    for series in finding.series:
        places, shade, group = series["places"], style.colour(series["number"]), series["variable"]
        contexts.update(zip(places, series["contexts"], strict=True))
        traces += [
            style.band(places, series["low"], series["high"], shade, legendgroup=group),
            style.line(places, series["mean"], shade, name=style.short(group), legendgroup=group)
            | {"mode": "lines+markers", "marker": {"size": 5}, "hoverinfo": "y+name"},
        ]
    x = style.timeline(contexts, title={"text": parameters["context"]})
    return style.figure(traces, x, style.titled(parameters["value"] or "Value"))


def outcomes(finding: Any) -> Figure:
    parts = [
        style.bars(finding.shares, style.BLUE, name="in the tricluster"),
        style.bars(finding.overall, style.GREY, name="in all observations"),
    ]
    return style.bar_figure(finding.outcomes, parts, {**style.SHARE, "range": [0, 1]}, "group")


def spans(subject: Subject) -> Chart:
    rows = subject.rows("spans", most=SPANS)
    patterns = sorted({row.pattern for row in rows})
    traces = []
    for number, outcome in enumerate(
        sorted({row.outcome for row in rows}, key=lambda name: (name is None, name or ""))
    ):
        own = [row for row in rows if row.outcome == outcome]
        traces.append(
            style.bars(
                [row.length for row in own],
                style.GREY if outcome is None else style.colour(number),
                y=[patterns.index(row.pattern) for row in own],
                base=[row.place - 0.5 for row in own],
                name=style.short(outcome or "no outcome supported"),
                customdata=[row.pattern for row in own],
                **style.hover([f"Finding {row.pattern}: {row.first} to {row.last}" for row in own]),
            )
        )
    names = {row.place: row.first for row in rows} | {row.place + row.length - 1: row.last for row in rows}
    x = style.timeline(names, title={"text": subject.run.parameters["context"]})
    return Chart(
        "contexts",
        "When each tricluster holds",
        "Its contexts, in the colour of its outcome: click one to see it."
        + style.first_of(len(patterns), subject.run.n_patterns, "triclusters"),
        style.bar_figure([f"finding {pattern}" for pattern in patterns], traces, x, "overlay"),
    )
