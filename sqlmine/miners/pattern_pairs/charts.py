"""The pictures of pattern pairs."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Figure, Subject, style
from sqlmine.charts.parallel import parallel_coordinates

COLUMNS = ("weight", "coverage", "errors", "holdout_coverage", "holdout_errors")
BARS = 16
LEVELS = (
    "spanned, one class",
    "only prime, one class",
    "spanned against prime",
    "spanned ones vote",
    "prime ones vote",
    "nothing fires",
)


def charts(subject: Subject) -> Iterator[Chart]:
    yield coverage(subject)
    kinds = ["covered, right", "covered, wrong", "not covered"]
    yield from parallel_coordinates(subject, kinds, [subject.run.parameters["target"]])
    yield Chart(
        "pair",
        "The rows under each pattern",
        "The prime pattern is the main conditions. The spanned one adds those in brackets, to shed errors.",
        by_pattern={row.pattern: pair(row) for row in subject.rows("pairs")},
    )
    yield from levels(subject)
    yield importance(subject)


def pair(finding: Any) -> Figure:
    counts = {
        "prime": (finding.coverage, finding.errors),
        "spanned": (finding.coverage, finding.spanned_errors),
    }
    if finding.holdout_coverage is not None:
        counts["prime, held out"] = finding.holdout_coverage, finding.holdout_errors
    own, others = zip(*counts.values(), strict=True)
    parts = [
        style.bars(own, style.BLUE, name=style.short(finding.predicted)),
        style.bars(others, style.ORANGE, name="other classes"),
    ]
    return style.bar_figure(list(counts), parts, style.titled("Rows"))


def coverage(subject: Subject) -> Chart:
    rows = subject.rows("coverage", most=BARS)
    about = {
        "customdata": [row.pattern for row in rows],
        **style.hover([style.wrapped(row.description) for row in rows]),
    }
    parts = [
        style.bars([row.coverage for row in rows], style.BLUE, name="its class", **about),
        style.bars([row.spanned_errors for row in rows], style.ORANGE, name="errors of both", **about),
        style.bars([row.shed for row in rows], style.GREY, name="errors of the prime only", **about),
    ]
    labels = [f"{row.predicted} · {row.pattern}" for row in rows]
    return Chart(
        "coverage",
        "What each pair covers",
        "The pairs that cover most, by class and number: click one to see it."
        + style.first_of(len(rows), subject.run.n_patterns, "pairs"),
        style.bar_figure(labels, parts, style.titled("Rows")),
    )


def levels(subject: Subject) -> Iterator[Chart]:
    rows = subject.rows("levels")
    if not any(row.tested for row in rows):
        return
    about = style.hover([row.meaning for row in rows])
    verdicts = [
        f"{row.right / row.tested:.1%} of {row.tested:,}" if row.tested else "no rows" for row in rows
    ]
    beside = {"text": verdicts, "textposition": "outside", "cliponaxis": False, "constraintext": "none"}
    parts = [
        style.bars([row.right for row in rows], style.BLUE, name="right", **about),
        style.bars(
            [row.tested - row.right for row in rows], style.ORANGE, name="not right", **about, **beside
        ),
    ]
    labels = [f"{LEVELS[row.level - 1]} · {row.level}" for row in rows]
    x = style.titled("Rows", range=[0, 1.35 * max(row.tested for row in rows)])
    yield Chart(
        "levels",
        "Accuracy by level of confidence",
        "From the run's cross-validation, so no row was tested on pairs that were fitted to it.",
        style.bar_figure(labels, parts, x, row_height=48),
    )


def importance(subject: Subject) -> Chart:
    rows = subject.rows("importance", most=BARS)
    shares = style.bars([row.importance for row in rows], style.BLUE)
    return Chart(
        "columns",
        "Which columns matter",
        "A pair's votes are shared among the columns of its main conditions."
        + style.first_of(len(rows), rows[0].total, "columns in use"),
        style.bar_figure([row.attribute for row in rows], [shares], style.titled("Votes", **style.SHARE)),
    )
