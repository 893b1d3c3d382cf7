"""A wide table becomes one small code a cell, batch by batch, and codes become conditions again."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.core.columns import TIME_STYLES, Column, read_columns
from sqlmine.core.entities import Entities
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.udfs.arrays import Codes, Floats, Int32s
from sqlmine.udfs.binning import assign_bins, gaps, roundest_times, shortest_decimals
from sqlmine.udfs.table import MISSING, Table

MOST_CATEGORIES = 65_000


def encode_table(
    work: Workspace, entities: Entities, names: list[str], max_bins: int = 255, max_categories: int = 254
) -> list[Column]:
    """Set `work.job.table` from the named columns, and return those that it holds, in its order.

    Later stages can read:
    - `columns`: column_index, name, read_as, ordered, last_code;
    - `bins`: column_index, code, edge (its lower one), category.
    """
    read = read_columns(work, entities.source, names, min(max_categories, MOST_CATEGORIES))
    work.names["columns_read"] = read
    columns = [column for column in read if column.read_as != "left out"]
    if not columns:
        reasons = "; ".join(f"{column.name}: {column.reason}" for column in read[:5])
        raise SqlmineError(f"{entities.source.label} has no column to mine{f' ({reasons})' if read else ''}.")
    work.require_memory(2.0 * len(columns) * entities.count, "Mine fewer columns or a sample of the rows")
    cuts = find_cuts(columns, max_bins)
    table = work.job.table = empty_table(columns, cuts, entities.count)
    for batch in work.stream("core/cells", columns=columns):
        positions = np.array(batch.column(0), np.int32)
        table.held_out[positions] = batch.column(1).to_numpy(zero_copy_only=False)
        for column, its_cuts, values, codes in zip(
            columns, cuts, batch.columns[2:], table.codes, strict=True
        ):
            encode_values(column, its_cuts, values, positions, codes)
    publish_bins(work, columns, table)
    return columns


def find_cuts(columns: list[Column], max_bins: int) -> list[Floats]:
    found = [gaps(column.sample, max_bins) for column in columns]
    # All columns at once, since a wide table would spend its time on NumPy's overhead.
    below, above = (np.concatenate(side) for side in zip(*found, strict=True))
    decimals = np.split(shortest_decimals(below, above), np.cumsum([len(low) for low, _ in found]))
    return [
        np.ones(1)
        if column.read_as == "boolean"
        else roundest_times(*gap)
        if column.style in TIME_STYLES
        else cuts
        for column, gap, cuts in zip(columns, found, decimals, strict=False)
    ]


def empty_table(columns: list[Column], cuts: list[Floats], entities: int) -> Table:
    ordered = np.array([column.read_as in ("numeric", "date") for column in columns])
    last_code = np.empty(len(columns), np.int32)
    edges = np.full((len(columns), max(map(len, cuts)) + 2), np.nan)
    for index, column in enumerate(columns):
        if ordered[index]:
            last_code[index] = len(cuts[index]) + 1
            edges[index, : last_code[index] + 1] = [column.sample.min(), *cuts[index], column.sample.max()]
        else:
            last_code[index] = len(categories_of(column)) + 1
    codes = np.zeros((len(columns), entities), np.uint16)
    return Table(codes, last_code, ordered, edges, np.zeros(entities, np.bool_))


def categories_of(column: Column) -> list[str]:
    return ["0", "1"] if column.read_as == "boolean" and column.by_value else column.categories


def encode_values(column: Column, cuts: Floats, values: pa.Array, positions: Int32s, codes: Codes) -> None:
    if column.by_value:
        assign_bins(
            np.require(values.to_numpy(zero_copy_only=False), requirements="W"), cuts, positions, codes
        )
    else:
        known = pc.index_in(values, pa.array(column.categories, values.type)).fill_null(
            len(column.categories)
        )
        codes[positions] = np.where(values.is_null().to_numpy(False), MISSING, known.to_numpy() + 1)


def publish_bins(work: Workspace, columns: list[Column], table: Table) -> None:
    described = {
        key: [getattr(column, key) for column in columns] for key in ("name", "read_as", "style", "has_nan")
    }
    indices = np.arange(len(columns), dtype=np.int32)
    shape = {"column_index": indices, "ordered": table.ordered, "last_code": table.last_code}
    work.register("columns", pa.table({**shape, **described}))
    edges = [table.edges[index, : table.last_code[index] * table.ordered[index]] for index in indices]
    categories = [[] if table.ordered[index] else categories_of(columns[index]) for index in indices]
    lists = {
        "column_index": indices,
        "edges": pa.array(edges, pa.list_(pa.float64())),
        "categories": pa.array(categories, pa.list_(pa.string())),
    }
    work.register("bin_lists", pa.table(lists))
    work.define("core/bins")


def describe_conditions(work: Workspace, found: Sql, into: str = "conditions") -> Sql:
    """Add words and SQL to a scratch table that has `udfs.table.CONDITION_COLUMNS`.

    The new columns are attribute, predicate, description, lower_bound, upper_bound and category.
    """
    return work.stage("core/conditions", into=into, found=found)
