"""The stages of a run, in order."""

import math
from fractions import Fraction

from sqlmine.core.columns import Column, choose_columns
from sqlmine.core.encoding import describe_conditions, encode_table
from sqlmine.core.entities import Entities, read_entities
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.redescriptions.options import RedescriptionOptions
from sqlmine.miners.redescriptions.views import Views, assign_columns, open_views
from sqlmine.udfs.redescriptions.adapters import find_redescriptions
from sqlmine.udfs.redescriptions.search import memory_needed

# Findings with fewer rows than this are mostly memorised, and fail on new ones.
SAFE_SUPPORT = 40
STARTS_PER_PATTERN, STARTS_PER_COLUMN, MANY_COLUMNS = 25, 100, 20


def run_stages(work: Workspace, options: RedescriptionOptions) -> None:
    tables = open_views(work, options.source, options.id, options.holdout_by, options.exclude)
    work.options["id"] = tables.id_column
    views = assign_columns(tables, options.views, choose_columns(work, tables.source))
    entities = read_entities(work, tables.source, tables.id_column)
    columns = encode_table(
        work, entities, [name for names in views.values() for name in names], options.max_bins
    )
    view_of = view_numbers(work, views, columns)
    required = required_flags(options, entities, views, columns)
    fill_in_defaults(work, options, entities.count - entities.held_out)
    limits = support_limits(work, options, entities.count - entities.held_out)
    size = memory_needed(work.job.table, len(views), work.options)
    work.require_memory(size, "Lower max_patterns, starts, search_rows or max_bins")
    work.names["view_names"] = list(views)
    weights = work.names["weights"] = [[weight / sum(row) for weight in row] for row in options.weights]
    work.search(
        "search", find_redescriptions, view_of=view_of, required=required, limits=limits, weights=weights
    )
    describe_conditions(work, work.stage("tests"))
    work.stage("queries")
    take_notes(work, options, *limits)


def view_numbers(work: Workspace, views: Views, columns: list[Column]) -> list[int]:
    """The view of each column that was encoded. Every view must have one."""
    number_of = {name: number for number, names in enumerate(views.values()) for name in names}
    numbers = [number_of[column.name] for column in columns]
    for number, (view, names) in enumerate(views.items()):
        if number not in numbers:
            reason = next(column.reason for column in work.names["columns_read"] if column.name == names[0])
            raise SqlmineError(f"The view {view!r} has no column to mine ({names[0]}: {reason}).")
    return numbers


def required_flags(
    options: RedescriptionOptions, entities: Entities, views: Views, columns: list[Column]
) -> list[bool]:
    required = entities.source.match(options.required_columns or [], "required_columns")
    mined = [column.name for column in columns]
    for name in required:
        if name not in mined:
            raise SqlmineError(f"The required column {name!r} is not among the columns that are mined.")
    for view, names in views.items():
        if (count := len({*names} & {*required})) > options.max_conditions:
            raise SqlmineError(
                f"The view {view!r} has {count} required columns. Raise max_conditions to that."
            )
    return [name in required for name in mined]


def fill_in_defaults(work: Workspace, options: RedescriptionOptions, rows: int) -> None:
    if options.min_support is None:
        most = math.floor(as_rows(options.max_support, rows))
        work.options["min_support"] = max(2, min(SAFE_SUPPORT, rows // 5, most // 4))
    if options.starts is None:
        for_columns = STARTS_PER_COLUMN * min(len(work.job.table.codes), MANY_COLUMNS)
        work.options["starts"] = max(for_columns, STARTS_PER_PATTERN * options.max_patterns)
    if options.refinement_jaccard is None:
        work.options["refinement_jaccard"] = round(0.8 * options.min_jaccard, 6)


def support_limits(work: Workspace, options: RedescriptionOptions, rows: int) -> tuple[int, int]:
    least = math.ceil(as_rows(work.options["min_support"], rows))
    most = min(math.floor(as_rows(options.max_support, rows)), rows)
    if least > most:
        raise SqlmineError(
            f"No support fits: min_support is {least:,} and max_support {most:,}, of {rows:,} rows."
        )
    return least, most


def as_rows(support: float, rows: int) -> Fraction:
    """A number of rows or, under 1, a share of them. In fractions 0.07 of 100 is 7, and not a hair more."""
    return Fraction(repr(support)) * (rows if support < 1 else 1)


def take_notes(work: Workspace, options: RedescriptionOptions, least: int, most: int) -> None:
    [(found, significant, candidates, searched_rows, copies)] = work.fetch("outcome")
    work.metrics.update(candidates=candidates, searched_rows=searched_rows)
    if copies:
        listed = "; ".join(copies[:5]) + (f"; and {len(copies) - 5} more" if len(copies) > 5 else "")
        work.notes.append(f"Near copies were not paired with each other (see max_correlation): {listed}.")
    if not found and work.job.status == "complete":
        work.notes.append(
            f"No redescription was found with a Jaccard index of {options.min_jaccard:g}, a support of "
            f"{least:,} to {most:,} rows and a p-value of {options.max_p_value:g} or less. "
            "Try a lower min_jaccard, min_gain or min_support."
        )
    elif found and not significant:
        work.notes.append("No redescription is significant: a search this wide could find as much in noise.")
