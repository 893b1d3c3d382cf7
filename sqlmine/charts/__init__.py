"""What the miners' charts.py files share. A figure is Plotly's JSON as a dict, which is quick to make."""

import html
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from sqlmine.core.runs import RunRecord
from sqlmine.core.workspace import Workspace

Figure = dict[str, Any]
Box = tuple[float, float, float, float]  # Left, right, and the two ends on the y axis.


@dataclass(frozen=True)
class Chart:
    """A picture of a whole run, or one for each finding. A trace's `customdata` holds pattern numbers."""

    name: str
    title: str
    caption: str
    figure: Figure | None = None
    by_pattern: Mapping[int, Figure] = field(default_factory=dict)
    boxes: Mapping[int, Box] = field(default_factory=dict)  # Where each finding is in `figure`.


@dataclass(frozen=True)
class Subject:
    """A run to draw."""

    work: Workspace
    run: RunRecord
    has_source: bool  # Whether it is still as it was mined. Queries then read it as `located`.
    patterns: list[int]  # The findings that get pictures of their own, the best first.

    def rows(self, query: str, /, **values: Any) -> list[Any]:
        """The rows of sql/MINER/charts/`query`.sql, with their columns as attributes."""
        stage = query if "/" in query else f"{self.run.miner}/charts/{query}"
        return [SimpleNamespace(**row) for row in self.work.arrow(stage, **values).to_pylist()]


def for_plotly(value: Any) -> Any:
    """A figure whose texts are all plain: Plotly would read tags as markup, and dollar signs as TeX."""
    match value:
        case str():
            return html.escape(value, quote=False).replace("$", "&#36;").replace("\n", "<br>")
        case float():
            return float(f"{value:.12g}") if math.isfinite(value) else None
        case dict():
            return {key: for_plotly(item) for key, item in value.items()}
        case list() | tuple():
            return [for_plotly(item) for item in value]
    return value
