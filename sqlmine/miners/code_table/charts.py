"""The pictures of code tables."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Figure, Subject, style
from sqlmine.charts.item_grid import item_grid

COLUMNS = ("usage", "holdout_usage", "code_bits", "saved_bits")
BEST = "saved_bits"
ITEMS = 20
POINTS = 300


def charts(subject: Subject) -> Iterator[Chart]:
    yield compression(subject)
    caption = "A column is a pattern, and the first saves most: click one to see it."
    yield item_grid(subject, "The code table", caption, "Entities that use it")
    yield Chart(
        "items",
        "How its items go together",
        f"Where blue passes grey, the other items foretell this one. Up to {ITEMS} are drawn.",
        by_pattern={row.pattern: items(row) for row in subject.rows("items", most=ITEMS)},
    )


def items(finding: Any) -> Figure:
    overall = "in all entities" if finding.label is None else f"in all of {style.short(finding.label)}"
    parts = [
        style.bars(finding.given_rest, style.BLUE, name="where the other items are"),
        style.bars(finding.overall, style.GREY, name=overall),
    ]
    x = style.titled("Entities with the item", **style.SHARE, range=[0, 1])
    return style.bar_figure(finding.items, parts, x, "group")


def compression(subject: Subject) -> Chart:
    rows = subject.rows("compression", points=POINTS, most=len(style.PALETTE))
    traces = [
        style.line(row.steps, row.shares, style.colour(number), 2.5, **style.hover(row.texts))
        | ({} if row.label is None else {"name": style.short(row.label)})
        for number, row in enumerate(rows)
    ]
    y = style.titled("Bits, against single items alone", **style.SHARE)
    return Chart(
        "compression",
        "Compression",
        "The length of the code table and the data together, as the search went on."
        + style.first_of(len(rows), rows[0].total, "classes"),
        style.figure(traces, style.titled("Candidates accepted"), y, 420),
    )
