"""Findings by the items that they hold, for miners whose findings are sets of items."""

from sqlmine.charts import Chart, Subject, style

FINDINGS = 20
ITEMS = 36


def item_grid(subject: Subject, title: str, caption: str, shade: str) -> Chart:
    """The miner's charts/cells.sql gives (rank, pattern, item, share) for its `most` best findings."""
    subject.work.define(f"{subject.run.miner}/charts/cells", most=FINDINGS)
    rows = subject.rows("report/item_grid", most=ITEMS)
    patterns = rows[0].patterns
    texts = [
        [
            share and f"Finding {pattern}\n{style.wrapped(row.item)}\n{shade}: {share:.1%}"
            for pattern, share in zip(patterns, row.shares, strict=True)
        ]
        for row in rows
    ]
    shares = [row.shares for row in rows]
    grid = style.heat_map(shares, texts, shade, customdata=[patterns] * len(rows), xgap=3, ygap=3)
    x = style.labelled([str(pattern) for pattern in patterns], title={"text": "Finding"}, tickangle=0)
    x["tickfont"] = {"size": 10}
    y = style.downwards([row.item for row in rows], showgrid=True)
    return Chart(
        "table",
        title,
        caption
        + style.first_of(len(patterns), subject.run.n_patterns, "findings")
        + style.first_of(len(rows), rows[0].total, "items in them"),
        style.figure([grid], x, y, max(200, 70 + 17 * len(rows))),
        boxes={pattern: (at - 0.5, at + 0.5, -0.5, len(rows) - 0.5) for at, pattern in enumerate(patterns)},
    )
