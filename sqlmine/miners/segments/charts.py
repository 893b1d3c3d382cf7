"""The pictures of segments: the rates of events over time, or a series with its levels."""

from collections.abc import Iterator
from typing import Any

from sqlmine.charts import Chart, Subject, style

COLUMNS = ("n_steps", "level", "spread", "n_groups", "bits")
SEGMENTS = 400
EVENTS = 25
POINTS = 1_000


def charts(subject: Subject) -> Iterator[Chart]:
    subject.work.stage("segments/charts/drawn", most=SEGMENTS)
    segments = subject.rows("core/all_rows", table=subject.work.names["drawn"])
    segments.sort(key=lambda segment: segment.pattern)
    names = {segment.first_step: segment.starts_at for segment in segments}
    end = segments[0].all_steps
    x = style.timeline({**names, end: segments[-1].ends_at}, 6, range=[0, end])
    x["title"] = {"text": subject.run.parameters["order_by"] or "Row"}
    left_out = style.first_of(len(segments), subject.run.n_patterns, "segments")
    draw = rates if subject.run.parameters["event"] else levels
    yield draw(subject, segments, x, f" Click a segment to see it.{left_out}")


def rates(subject: Subject, segments: list[Any], x: Any, remark: str) -> Chart:
    events = subject.rows("rates", most=EVENTS)
    texts = [[f"{style.short(row.event)}: {rate:.1%} of steps" for rate in row.rates] for row in events]
    edges = [0, *(segment.first_step for segment in segments[1:]), segments[0].all_steps]
    patterns = [[segment.pattern for segment in segments]] * len(events)
    shades = [row.rates for row in events]
    grid = style.heat_map(shades, texts, "Steps with the event", x=edges, customdata=patterns, ygap=2)
    return Chart(
        "timeline",
        "Events over time",
        f"How often each event occurs in each segment.{remark}"
        + style.first_of(len(events), events[0].total, "events"),
        style.figure(
            [grid], x, style.downwards([row.event for row in events]), max(240, 90 + 20 * len(events))
        ),
        boxes={one.pattern: (one.first_step, one.end_step, -0.5, len(events) - 0.5) for one in segments},
    )


def levels(subject: Subject, segments: list[Any], x: Any, remark: str) -> Chart:
    # Plotly reports a click at the nearest point, so each level has one in its middle too.
    points = [
        (one, step)
        for one in segments
        for step in (one.first_step, (one.first_step + one.end_step) / 2, one.end_step)
    ]
    steps = style.line(
        [step for _, step in points],
        [one.level for one, _ in points],
        style.BLUE,
        2.5,
        name="level",
        customdata=[one.pattern for one, _ in points],
        **style.hover([style.wrapped(one.description) for one, _ in points]),
    )
    if len(segments) < subject.run.n_patterns:  # A line would make up a course between them.
        steps.update(mode="markers", marker={"color": style.BLUE, "size": 4})
    traces = [*values(subject), steps]
    return Chart(
        "timeline",
        "The series and its levels",
        f"A level is the mean of a segment.{remark}",
        style.figure(traces, x, style.titled(subject.run.parameters["value"]), 420, hoverdistance=-1),
        boxes={
            one.pattern: (one.first_step, one.end_step, one.level - one.spread, one.level + one.spread)
            for one in segments
            if one.level is not None
        },
    )


def values(subject: Subject) -> Iterator[style.Trace]:
    if not subject.has_source:
        return
    [series] = subject.rows("values", most=POINTS)
    if series.low == series.high:
        yield style.line(series.steps, series.low, style.GREY, 1, name="values", hoverinfo="skip")
    else:
        yield style.band(series.steps, series.low, series.high, style.INK, name="lowest to highest value")
