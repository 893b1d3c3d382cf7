"""The three forms of input, all read as the cells of one tensor."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.core.numbers import is_numeric
from sqlmine.core.sources import Source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.udfs.arrays import Floats

ARRAY_ROLES = {role: role for role in ("observation", "variable", "context", "value")}
BYTES_A_CELL = 48  # The tensor, its filled and masked copies, and a box's working arrays.
LEAST_FILLED = 0.05


def long_table(array: np.ndarray[Any, Any], names: list[str] | None, outcomes: Any = None) -> pa.Table:
    """An array of [observation, variable, context] as rows. Members are its indices, or `names`."""
    if array.ndim != 3 or array.dtype.kind not in "biuf":
        raise SqlmineError(
            "An array must hold numbers by observation, variable and context, "
            f"and this one has shape {array.shape} and type {array.dtype}."
        )
    if names is not None and not len(names) == len(set(names)) == array.shape[1]:
        raise SqlmineError(f"columns must give each of the array's {array.shape[1]} variables its own name.")
    observations, variables, contexts = (axis.ravel() for axis in np.indices(array.shape, np.int32))
    columns = {
        "observation": observations,
        "variable": variables if names is None else pa.array(names).take(variables),
        "context": contexts,
        "value": np.ma.filled(array.astype(np.float64, copy=False), np.nan).ravel(),
    }
    if outcomes is not None:
        if np.shape(outcomes) != array.shape[:1]:
            raise SqlmineError(f"For this array, target must be a list of {len(array):,} outcomes.")
        try:
            columns["outcome"] = pa.array(outcomes, from_pandas=True).take(observations)
        except pa.ArrowException:
            raise SqlmineError("The outcomes in target must all be of one type.") from None
    return pa.table(columns)


def find_layout(source: Source, options: Mapping[str, Any]) -> dict[str, Any]:
    """The source's own names for the context, and for either the variable and value or the columns."""
    layout = {"context": source.column(options["context"], "context"), "segments": options["segments"]}
    looks_long = source.find("variable") and source.find("value") and not options["columns"]
    if options["variable"] or options["value"] or looks_long:
        variable, value = (source.column(options[role] or role, role) for role in ("variable", "value"))
        check_numeric(source, [value])
        return {**layout, "variable": variable, "value": value, "columns": None}
    roles = {source.find(options[role]) for role in ("observation", "context", "target", "holdout_by")}
    unwanted = roles | set(source.match(options["exclude"] or [], "exclude"))
    numeric = [name for name, sql_type in source.columns.items() if is_numeric(sql_type)]
    wanted = source.match(options["columns"], "columns") if options["columns"] else numeric
    if not (columns := [name for name in wanted if name not in unwanted]):
        raise SqlmineError(
            f"{source.label} has no numeric column to mine. For a long table, give variable and value."
        )
    check_numeric(source, columns)
    return {**layout, "variable": None, "value": None, "columns": columns}


def check_numeric(source: Source, columns: list[str]) -> None:
    for name in columns:
        if not is_numeric(source.columns[name]):
            raise SqlmineError(
                f"The column {name!r} is {source.columns[name]}, and triclusters need numbers."
            )


def read_cells(work: Workspace, layout: Mapping[str, Any]) -> None:
    """Later stages can read `cells`: position, held_out, variable, context, value; none is missing."""
    work.define("readings", layout=layout)
    if layout["segments"]:
        check_no_repeats(work)
        work.stage("segments", into="cells", layout=layout)
    else:
        work.names["cells"] = work.names["readings"]


def check_no_repeats(work: Workspace) -> None:
    for observation, variable, context in work.fetch("repeated_cell"):
        raise SqlmineError(
            f"There are several values for observation {observation!r}, variable {variable!r} and context "
            f"{context!r}. Keep one, or average them."
        )


def read_tensor(work: Workspace) -> Floats:
    """The scaled values by position, variable and context; NaN where there is none."""
    shape = measure_axes(work)
    tensor, given = np.full(shape, np.nan), 0
    for batch in work.stream("tensor", shape=shape):
        tensor.reshape(-1)[batch["cell"].to_numpy()] = batch["scaled"].to_numpy()
        given += len(batch)
    if given > tensor.size - np.isnan(tensor).sum():
        check_no_repeats(work)
    return tensor


def measure_axes(work: Workspace) -> tuple[int, int, int]:
    """The tensor's shape, with held-out observations. Later stages can read `variables` and `contexts`."""
    entities, cells = work.names["population"], work.names["cells"]
    if not entities.held_out and not work.options["segments"]:
        rows = work.define("unnumbered_rows")
        cells = work.define("readings", into="unnumbered_cells", layout=work.options, rows=rows)
    work.stage("variables", cells=cells)
    work.stage("contexts", cells=cells)
    [(variables, contexts, present, constant, huge)] = work.fetch("axis_counts")
    observations = entities.count - entities.held_out
    if huge:
        raise SqlmineError(f"The variable {huge!r} has values too large to square. Rescale it.")
    if constant:
        work.notes.append(f"Constant variables were left out: {', '.join(map(repr, constant))}.")
    if not variables:
        raise SqlmineError(f"No variable of {entities.source.label} has two different values.")
    check_sizes(work, {"observations": observations, "variables": variables, "contexts": contexts})
    volume = observations * variables * contexts
    if present < LEAST_FILLED * volume:
        raise SqlmineError(
            f"Only {present / volume:.1%} of the cells have a value: the observations share few contexts. "
            "Count time from each observation's start, or align the series with segments := 100."
        )
    if present < volume:
        work.notes.append(f"{volume - present:,} of {volume:,} cells are missing or not finite.")
    size = entities.count * variables * contexts * BYTES_A_CELL
    work.require_memory(size, "Shorten the series with the option segments")
    return entities.count, variables, contexts


def check_sizes(work: Workspace, sizes: Mapping[str, int]) -> None:
    for axis, size in sizes.items():
        if (axis, size) in (("variables", 1), ("contexts", 2)):
            work.options[f"min_{axis}"] = size
        if size < (least := work.options[f"min_{axis}"]):
            raise SqlmineError(f"min_{axis} is {least}, and the number of {axis} to mine is {size}.")
