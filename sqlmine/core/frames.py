"""Data frames of any library, in a form that DuckDB can read."""

import sys
from typing import Any

import duckdb
import pyarrow as pa

from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError


def read_frame(work: Workspace, frame: Any) -> Sql:
    try:
        return work.register("frame", readable(frame))
    except (duckdb.InvalidInputException, duckdb.NotImplementedException, pa.ArrowException) as failure:
        cause = str(failure).splitlines()[0].rstrip(".")
        raise SqlmineError(f"The {type(frame).__name__} cannot be read as a table. {cause}.") from failure


def readable(frame: Any) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(frame, pandas.DataFrame):
        has_named_index = any(name is not None and name not in frame for name in frame.index.names)
        return with_plain_types(frame.reset_index() if has_named_index else frame)
    if (polars := sys.modules.get("polars")) and isinstance(frame, polars.LazyFrame):
        return pa.table(frame.collect())
    if hasattr(frame, "__arrow_c_stream__"):
        return pa.table(frame)
    raise SqlmineError(f"A source is a table, view, file or data frame, not a {type(frame).__name__}.")


def with_plain_types(frame: Any) -> Any:
    """A pandas frame without what DuckDB lacks: sparse columns, periods, and the ranges of `cut`."""
    import pandas as pd

    plain = frame.copy()  # Whole, as DuckDB 1.5 cannot read a reversed slice.
    for place, dtype in enumerate(frame.dtypes):
        values_type = dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype
        if isinstance(dtype, pd.SparseDtype):
            plain.isetitem(place, frame.iloc[:, place].sparse.to_dense())
        elif isinstance(values_type, pd.PeriodDtype):
            plain.isetitem(place, frame.iloc[:, place].astype(values_type).dt.start_time)
        elif isinstance(values_type, pd.IntervalDtype):
            plain.isetitem(place, frame.iloc[:, place].astype("category").cat.rename_categories(str))
    return plain
