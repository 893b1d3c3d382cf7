"""The pictures of episodes."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Figure, Subject, style

COLUMNS = ("usage", "gaps", "saved_bits")
BARS = 20
BINS = 40


def charts(subject: Subject) -> Iterator[Chart]:
    yield savings(subject)
    yield Chart(
        "places",
        "Where it occurs",
        "Its occurrences, by the place of their first event.",
        by_pattern=histograms(subject, "first_place", "Place in the sequence"),
    )
    yield Chart(
        "gaps",
        "How tight it is",
        "Its occurrences, by the number of other events within them.",
        by_pattern=histograms(subject, "gaps", "Other events between"),
    )


def histograms(subject: Subject, column: str, title: str) -> dict[int, Figure]:
    return {row.pattern: histogram(row, title) for row in subject.rows("histogram", column=column, bins=BINS)}


def histogram(finding: Any, title: str) -> Figure:
    shape = {"y": finding.counts, "orientation": "v", "width": 0.85 * finding.width, "hoverinfo": "x+y"}
    last = max(finding.highest, 5)
    x = style.titled(title, range=[-0.5, last + finding.width - 0.5], dtick=1 if last < 12 else None)
    y = style.titled("Occurrences", dtick=1 if max(finding.counts) < 5 else None)
    return style.figure([style.bars(finding.middles, style.BLUE, **shape)], x, y, 200)


def savings(subject: Subject) -> Chart:
    rows = subject.rows("savings", most=BARS)
    saved = style.bars(
        [row.saved_bits for row in rows],
        style.BLUE,
        customdata=[row.pattern for row in rows],
        **style.hover([f"{style.wrapped(row.episode)}\n{row.usage:,} times" for row in rows]),
    )
    return Chart(
        "savings",
        "What each episode saves",
        "One that saves only a few bits is weak evidence. Click one to see it."
        + style.first_of(len(rows), subject.run.n_patterns, "episodes"),
        style.bar_figure([row.episode for row in rows], [saved], style.titled("Bits")),
    )
