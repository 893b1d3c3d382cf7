"""The look of all charts, and the kinds of figure that several miners draw."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from sqlmine.charts import Figure

Trace = dict[str, Any]

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6b5b95", "#8c8c3a")
BLUE, ORANGE, GREEN = PALETTE[:3]
GREY, INK, RULE = "#b8c0cc", "#1c2733", "#e8ecf1"
SHADES = [[0, "#f4f8fb"], [0.5, "#56a5d6"], [1, "#08406b"]]
SHARE = {"tickformat": ".0%", "rangemode": "tozero"}

AXIS_TITLE = {"font": {"size": 12, "color": "#5b6878"}}
AXIS = {
    "automargin": True,
    "gridcolor": RULE,
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 6,
    "title": {**AXIS_TITLE, "standoff": 10},
}
TEMPLATE = {
    "layout": {
        "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": INK},
        "colorway": PALETTE,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 10, "r": 16, "t": 12, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "font": {"color": INK}, "align": "left"},
        "xaxis": AXIS,
        "yaxis": AXIS,
    }
}


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def faded(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def short(text: str, letters: int = 40) -> str:
    """One line. The middle gives way, as conditions and paths differ at their ends."""
    line = " ".join(text.split())
    return line if len(line) <= letters else f"{line[: letters // 2]}…{line[1 - letters // 2 :]}"


def wrapped(text: str) -> str:
    return textwrap.fill(text, 60, max_lines=6, placeholder=" …")


def titled(title: str, **more: Any) -> dict[str, Any]:
    """An axis with a title."""
    return {"title": {"text": title}, **more}


def labelled(labels: Sequence[str], places: Sequence[float] | None = None, **more: Any) -> dict[str, Any]:
    """An axis of names at 0, 1, ... On an axis of categories, names that look alike would merge."""
    ticks = list(range(len(labels)) if places is None else places)
    return {"tickvals": ticks, "ticktext": [short(label) for label in labels], "showgrid": False, **more}


def downwards(labels: Sequence[str], **more: Any) -> dict[str, Any]:
    """A y axis of names, with the first on top."""
    return labelled(labels, range=[len(labels) - 0.5, -0.5], **more)


def timeline(names: Mapping[int, str], most: int = 10, **more: Any) -> dict[str, Any]:
    """An x axis that names as many of these places as fit."""
    places, room = sorted(names), (max(names) - min(names)) / most
    ticks = places[:1]
    for place in places[1:]:
        if place - ticks[-1] >= room:
            ticks.append(place)
    labels = [names[place].removesuffix(" 00:00:00") for place in ticks]
    return labelled(labels, ticks, ticks="outside", tickcolor=GREY, ticklabeloverflow="allow", **more)


def figure(traces: Sequence[Trace], x: Any, y: Any, height: int = 320, **layout: Any) -> Figure:
    legend = any("name" in trace for trace in traces)
    data = [{"showlegend": "name" in trace, **trace} for trace in traces]
    return {
        "data": data,
        "layout": {"xaxis": x, "yaxis": y, "height": height, "showlegend": legend, **layout},
    }


def hover(texts: Any) -> Trace:
    return {"hovertext": texts, "hoverinfo": "text"}


def line(x: Sequence[Any], y: Sequence[Any], shade: str, width: float = 2, **more: Any) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": {"color": shade, "width": width},
        **more,
    }


def band(x: Sequence[Any], low: Sequence[Any], high: Sequence[Any], shade: str, **more: Any) -> Trace:
    fill = {"fill": "toself", "fillcolor": faded(shade, 0.18), "hoverinfo": "skip"}
    return line([*x, *x[::-1]], [*low, *high[::-1]], shade, 0, **fill, **more)


def bars(lengths: Sequence[Any], shade: Any, **more: Any) -> Trace:
    """Level bars, one for each label of `bar_figure`."""
    return {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "marker": {"color": shade},
        "hoverinfo": "x",
        **more,
    }


def bar_figure(
    labels: Sequence[str], traces: Sequence[Trace], x: Any, mode: str = "stack", row_height: int = 22
) -> Figure:
    height = 96 + len(labels) * (row_height + 12 * (mode == "group"))
    return figure(
        traces, x, downwards(labels), height, barmode=mode, bargap=0.3, legend={"traceorder": "normal"}
    )


def heat_map(values: Sequence[Sequence[Any]], texts: Any, title: str, **more: Any) -> Trace:
    """Shares from 0 upwards, a list a row."""
    highest = max((value for row in values for value in row if value), default=1)
    heading = {**AXIS_TITLE, "text": title, "side": "right"}
    key = {"title": heading, "thickness": 10, "outlinewidth": 0, "tickformat": "~%"}
    shades = {"colorscale": SHADES, "zmin": 0, "zmax": highest, "colorbar": key, "hoverongaps": False}
    return {"type": "heatmap", "z": values, **shades, **hover(texts), **more}


def first_of(shown: int, total: int, things: str) -> str:
    """A sentence for a caption, if a picture leaves some out."""
    return f" {shown:,} of the {total:,} {things} are drawn." if shown < total else ""
