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
    profiles = subject.rows("profiles", variables=VARIABLES, contexts=CONTEXTS)
    yield Chart(
        "profile",
        "The shared pattern",
        "Each line is a variable's mean over the tricluster's observations, and its band one standard "
        f"deviation either way. Up to {VARIABLES} variables are drawn, at up to {CONTEXTS} of its contexts.",
        by_pattern={row.pattern: profile(row, subject.run.parameters["context"]) for row in profiles},
    )
    yield Chart(
        "outcomes",
        "Outcomes",
        f"Its most frequent outcomes, up to {OUTCOMES}. The search seeks uneven shares, so trust them "
        "only where the description names the outcome.",
        by_pattern={row.pattern: outcomes(row) for row in subject.rows("outcomes", most=OUTCOMES)},
    )
    yield spans(subject)


def profile(finding: Any, context: str) -> Figure:
    """A panel a variable, as their units may differ."""
    traces, panels = [], {}
    contexts: dict[int, str] = {}
    count = len(finding.series)
    for number, series in enumerate(finding.series):
        places, shade, suffix = series["places"], style.colour(number), str(number + 1 if number else "")
        contexts.update(zip(places, series["contexts"], strict=True))
        texts = [f"{name}: {mean:.4g}" for name, mean in zip(series["contexts"], series["mean"], strict=True)]
        dots = {"mode": "lines+markers" if len(places) < 30 else "lines", **style.hover(texts)}
        traces += [
            style.band(places, series["low"], series["high"], shade, yaxis=f"y{suffix}"),
            style.line(places, series["mean"], shade, yaxis=f"y{suffix}", **dots),
        ]
        top = 1 - number / count
        panels[f"yaxis{suffix}"] = {
            "domain": [top - 0.9 / count, top - 0.22 / count],
            "nticks": 4,
            "tickfont": {"size": 10},
        }
    names = [
        panel_name(series["variable"], panel)
        for series, panel in zip(finding.series, panels.values(), strict=True)
    ]
    x = style.timeline(contexts, title={"text": context}, anchor="free", position=0)
    return style.figure(
        traces, x, panels.pop("yaxis"), max(240, 70 + 72 * count), annotations=names, **panels
    )


def panel_name(variable: str, panel: Any) -> dict[str, Any]:
    place = {"xref": "paper", "x": 0, "yref": "paper", "y": panel["domain"][1], "yanchor": "bottom"}
    return {"text": style.short(variable, 60), "showarrow": False, "borderpad": 0, **place}


def outcomes(finding: Any) -> Figure:
    names, own, overall = finding.outcomes, finding.shares, finding.overall
    if sum(overall) < 1 - 1e-9:
        names, own, overall = [*names, "the rest"], [*own, max(0, 1 - sum(own))], [*overall, 1 - sum(overall)]
    parts = [
        style.bars(own, style.BLUE, name="in the tricluster"),
        style.bars(overall, style.GREY, name="in all observations"),
    ]
    return style.bar_figure(names, parts, {**style.SHARE, "range": [0, 1]}, "group")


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
                [len(row.contexts) for row in own],
                style.GREY if outcome is None else style.colour(number),
                y=[patterns.index(row.pattern) for row in own],
                base=[row.place - 0.5 for row in own],
                name=style.short(outcome or "no outcome supported"),
                customdata=[row.pattern for row in own],
                **style.hover(
                    [f"Finding {row.pattern}: {row.contexts[0]} to {row.contexts[-1]}" for row in own]
                ),
            )
        )
    names = {row.place + step: name for row in rows for step, name in enumerate(row.contexts)}
    x = style.timeline(names, title={"text": subject.run.parameters["context"]})
    return Chart(
        "contexts",
        "When each tricluster holds",
        "Its contexts, in the colour of its outcome: click one to see it."
        + style.first_of(len(patterns), subject.run.n_patterns, "triclusters"),
        style.bar_figure([f"finding {pattern}" for pattern in patterns], traces, x, "overlay"),
    )
