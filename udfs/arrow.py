"""Arrow tables in the types that a UDF or a call has declared."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

ARROW_TYPES = {
    "BOOLEAN": pa.bool_(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "VARCHAR": pa.large_string(),
    "BLOB": pa.large_binary(),
}


def arrow_type(sql_type: str) -> pa.DataType:
    kind = ARROW_TYPES[sql_type.removesuffix("[]")]
    return pa.large_list(kind) if sql_type.endswith("[]") else kind


def conform(table: pa.Table, columns: Mapping[str, str]) -> pa.Table:
    """Just the declared columns, in their order and types."""
    return pa.table({name: table[name].cast(arrow_type(sql_type)) for name, sql_type in columns.items()})


def as_one_list(table: pa.Table) -> Any:
    """A whole table as one value: a list of structs."""
    # Combining copies even a lone chunk, and a call's result can have millions of rows.
    columns = [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]
    rows = pa.StructArray.from_arrays(columns, table.column_names)
    return pa.LargeListArray.from_arrays([0, len(rows)], rows)
