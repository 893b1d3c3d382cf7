"""The picture of blocks: the matrix, sorted into its groups."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import Any

from sqlmine.charts import Box, Chart, Subject, style

COLUMNS = ("n_rows", "n_items", "density", "lift", "saved_bits")
GROUPS = 60


def charts(subject: Subject) -> Iterator[Chart]:
    blocks = subject.rows("matrix", most=GROUPS)
    rows = [list(row) for _, row in groupby(blocks, lambda block: block.row_group)]
    across = [0, *accumulate(block.n_items for block in rows[0])]
    down = [0, *accumulate(row[0].n_rows for row in rows)]
    grid = style.heat_map(
        [[block.density for block in row] for row in rows],
        [[about(block) for block in row] for row in rows],
        "Density",
        customdata=[[block.pattern for block in row] for row in rows],
        x=across,
        y=down,
        xgap=1,
        ygap=1,
    )
    names = ("Nodes", "Nodes") if subject.run.parameters["graph"] else ("Items", "Entities")
    x, y = groups(across, names[0]), {**groups(down, names[1]), "range": [down[-1], 0]}
    yield Chart(
        "matrix",
        "The matrix in blocks",
        "Each group is as wide as it has members. Click a block that is denser than the whole to see it."
        + style.first_of(len(blocks), blocks[0].total, "blocks"),
        style.figure([grid], x, y, 520),
        boxes={block.pattern: box(block, across, down) for block in blocks},
    )


def box(block: Any, across: list[int], down: list[int]) -> Box:
    column, row = block.item_group, block.row_group
    return across[column - 1], across[column], down[row - 1], down[row]


def about(block: Any) -> str:
    size = f"{block.n_rows:,} by {block.n_items:,}, {block.density or 0:.1%} full"
    return f"Groups {block.row_group} and {block.item_group}: {size}\n{style.wrapped(block.items)}"


def groups(edges: list[int], members: str) -> dict[str, Any]:
    """An axis that numbers the groups that are wide enough."""
    middles = {
        str(number): (start + end) / 2
        for number, (start, end) in enumerate(pairwise(edges), 1)
        if end - start >= edges[-1] / 35
    }
    title = {"text": f"{members}, by group"}
    return style.labelled(list(middles), list(middles.values()), title=title, range=[0, edges[-1]])
