"""The border between SQL and kernels: whole columns go in as lists, and Arrow tables come back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_type_hints

import numpy as np
import pyarrow as pa

from sqlmine.udfs.arrow import conform
from sqlmine.udfs.bitmaps import to_blobs
from sqlmine.udfs.job import Job

Tables = Mapping[str, Mapping[str, Any]]  # table -> column -> array or list


@dataclass(frozen=True)
class Udf:
    """A function `(job, *columns) -> tables`, with the SQL types on both sides."""

    function: Callable[..., Tables]
    returns: Mapping[str, Mapping[str, str]]

    @property
    def parameter_types(self) -> list[str]:
        hints = get_type_hints(self.function, include_extras=True).values()
        return [hint.__metadata__[0] for hint in hints if hasattr(hint, "__metadata__")]

    def __call__(self, job: Job, *lists: pa.ChunkedArray) -> dict[str, pa.Table]:
        """Take one row of lists, and give the tables by name."""
        tables = self.function(job, *map(to_numpy, lists))
        return {name: to_table(tables[name], types) for name, types in self.returns.items()}


def udf(**returns: Mapping[str, str]) -> Callable[[Callable[..., Tables]], Udf]:
    """Declare a UDF. Each keyword is a table that it returns, with its columns' SQL types.

    A BLOB column is given as a matrix of bitmaps. NaN in a DOUBLE column becomes NULL.
    """
    return lambda function: Udf(function, returns)


def to_numpy(lists: pa.ChunkedArray) -> np.ndarray[Any, Any]:
    """The values of the one list. NULL is NaN among doubles, and must not occur among other types."""
    values = lists.combine_chunks().flatten()
    if values.null_count and not pa.types.is_floating(values.type):
        raise TypeError(f"a stage passed NULL in a list of {values.type}")
    return np.asarray(values.to_numpy(zero_copy_only=False, writable=True))


def to_table(columns: Mapping[str, Any], types: Mapping[str, str]) -> pa.Table:
    values = {name: to_blobs(columns[name]) if types[name] == "BLOB" else columns[name] for name in types}
    return conform(pa.table({name: pa.array(values[name], from_pandas=True) for name in types}), types)
