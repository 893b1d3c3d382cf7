"""The stages of mine_segments. Its entities are the values of `order_by`."""

from sqlmine.core.baskets import read_baskets
from sqlmine.core.columns import style_of
from sqlmine.core.entities import Entities, limit_bitmaps, read_entities
from sqlmine.core.numbers import is_numeric
from sqlmine.core.sources import Source, name_columns, open_source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.segments.options import SegmentOptions

EXACT_BY_DEFAULT = {"event": 300, "value": 2_000}  # In steps.
MOST_EXACT_STEPS = 50_000
MOST_VALUES = 30_000_000  # Sums of their squares fit in 64 bits.
LARGEST_VALUE = 1e100
LEAST_FILL = 0.05  # Times that fill less of their grid are taken for irregular ones.
EXTREME = 1e4  # A range of this many times the middle half's leaves that half few units.
BYTES_A_CELL = BYTES_A_STEP = 100


def mine(work: Workspace, options: SegmentOptions) -> None:
    """Cut an event sequence into segments with groups of events, or a numeric series into constant pieces."""
    source = open_source(work, options.source)
    name_columns(work, source, "event", "value", "order_by")
    order_by = work.options["order_by"]
    entities = read_entities(work, source, order_by, unique=False)
    order_type = source.columns[order_by] if order_by else "BIGINT"
    work.names.update(order_type=order_type, order_style=style_of(order_type), grid=None)
    if options.event:
        mine_events(work, entities)
    else:
        mine_values(work, entities)
    work.stage("bounds")
    [(n_segments,)] = work.fetch("segment_count")
    limit_bitmaps(work, entities, n_segments)
    if n_segments == 1 and work.job.status == "complete":
        work.notes.append("No cut shortens the description, so the whole series is one segment.")


def mine_events(work: Workspace, entities: Entities) -> None:
    from sqlmine.udfs.segments.adapters import segment_events

    _, n_listed = read_baskets(work, entities.source, work.options["event"])
    work.stage("event_cells", into="cells")
    [(n_cells, n_missing)] = work.fetch("event_counts")
    if n_missing:
        work.notes.append(f"{n_missing:,} rows have no value in {work.options['event']!r}.")
    if n_listed > n_cells:
        work.notes.append(f"{n_listed - n_cells:,} repeats of an event within one step were counted once.")
    plan_search(work, "event", count_steps(work, entities), n_cells)
    work.search("search", segment_events)
    work.stage("placed")
    work.stage("grouped_events")
    work.define("event_summaries", into="summaries")


def count_steps(work: Workspace, entities: Entities) -> int:
    """With the empty ones, if the times lie on an even grid. Later stages can read that `grid`."""
    has_ticks = work.names["order_style"] in ("integer", "date", "timestamp", "instant")
    if not (has_ticks and work.options["order_by"] and work.options["empty_steps"]):
        return entities.count
    work.define("ticks")
    [(origin, spacing, steps)] = work.fetch("grid")
    if steps is None or not LEAST_FILL * steps <= entities.count < steps:
        return entities.count
    work.names["grid"] = {"origin": origin, "spacing": spacing}
    work.notes.append(f"{steps - entities.count:,} of the {steps:,} steps have no rows, and count as empty.")
    return int(steps)


def mine_values(work: Workspace, entities: Entities) -> None:
    from sqlmine.udfs.segments.adapters import segment_values

    plan_search(work, "value", entities.count, read_values(work, entities.source, work.options["value"]))
    work.search("search", segment_values)
    [(work.options["noise"],)] = work.fetch("core/all_rows", table=work.names["chosen"])
    work.stage("placed")
    work.define("value_summaries", into="summaries")


def read_values(work: Workspace, source: Source, column: str) -> int:
    """The number of values, which later stages can read as `cells`."""
    if not is_numeric(source.columns[column]):
        raise SqlmineError(
            f"The value column {column!r} is {source.columns[column]}, not a number. "
            "Cast it, or give it as event."
        )
    work.stage("numbers")
    work.define("value_cells", into="cells")
    [(n_values, n_missing, low, high, middle_half)] = work.fetch("value_counts")
    if not n_values:
        raise SqlmineError(f"{source.label} has no finite numbers in the column {column!r}.")
    if n_values > MOST_VALUES:
        raise SqlmineError(f"{source.label} has over {MOST_VALUES:,} values. Average them over longer steps.")
    if max(-low, high) > LARGEST_VALUE:
        raise SqlmineError(f"The column {column!r} has values beyond {LARGEST_VALUE:g}. Rescale it.")
    if n_missing:
        work.notes.append(f"{n_missing:,} rows were dropped: they have no finite number in {column!r}.")
    if 0 < EXTREME * middle_half < high - low:
        work.notes.append(f"Extreme values in {column!r} make the resolution coarse, which may hide changes.")
    return int(n_values)


def plan_search(work: Workspace, kind: str, steps: int, n_cells: int) -> None:
    if work.options["algorithm"] is None:
        work.options["algorithm"] = "exact" if steps <= EXACT_BY_DEFAULT[kind] else "greedy"
    if work.options["algorithm"] == "exact" and steps > MOST_EXACT_STEPS:
        raise SqlmineError(
            f"The exact search takes at most {MOST_EXACT_STEPS:,} steps, and there are {steps:,}. "
            "Set algorithm := 'greedy'."
        )
    work.require_memory(BYTES_A_CELL * n_cells + BYTES_A_STEP * steps, "Use longer steps")
    work.names["steps"] = steps
    work.define("timeline")
