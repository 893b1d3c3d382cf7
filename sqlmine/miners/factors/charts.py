"""The pictures of Boolean factors."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Figure, Subject, style
from sqlmine.charts.item_grid import item_grid

COLUMNS = ("support", "n_items", "density", "saved_bits")
ITEMS = 20


def charts(subject: Subject) -> Iterator[Chart]:
    caption = "A column is a factor, and the first saves most: click one to see it."
    yield item_grid(subject, "The factors and their items", caption, "Its entities with the item")
    yield Chart(
        "items",
        "Its items",
        f"Where a bar falls short, the rest are corrections. Up to {ITEMS} are drawn, the surest first.",
        by_pattern={row.pattern: items(row) for row in subject.rows("items", most=ITEMS)},
    )


def items(finding: Any) -> Figure:
    x = style.titled("The factor's entities with the item", **style.SHARE, range=[0, 1])
    return style.bar_figure(finding.items, [style.bars(finding.shares, style.BLUE)], x)
