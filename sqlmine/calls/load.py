"""`load`: a file or a data frame becomes a table."""

import os
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa

from sqlmine.core.calls import call, writes
from sqlmine.core.options import REQUIRED, option
from sqlmine.core.sources import Source, check_writable_table, describe, find_table, open_source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.readers import read_file
from sqlmine.readers.file import FileOptions


class LoadOptions(FileOptions):
    positional: ClassVar[tuple[str, ...]] = ("name", "source")

    name: str = option(REQUIRED, "The name of the new table.", min_length=1)
    source: Any = option(REQUIRED, "A file; in Python also a data frame or a relation.")
    replace: bool = option(False, "Replace a table of the same name.")


@writes
@call(name="VARCHAR", n_rows="BIGINT", n_columns="BIGINT", notes="VARCHAR")
def load(work: Workspace, options: LoadOptions) -> pa.Table:
    """Store a file or a data frame as a table. `notes` says what was left out or read as missing."""
    table = check_writable_table(work, options.name, options.replace)
    given = FileOptions.check(
        options.model_dump(include=set(FileOptions.model_fields), exclude_defaults=True)
    )
    source = open_with(work, options.source, given)
    [(rows,)] = work.fetch("core/load", table=table, rows=source.name, replace=options.replace)
    summary = (options.name, rows, len(source.columns), " ".join(work.notes) or None)
    return pa.table([[value] for value in summary], list(load.columns))


def open_with(work: Workspace, source: Any, options: FileOptions) -> Source:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and not find_table(work, source)):
        return describe(work, read_file(work, Path(source), options), Path(source).name, is_view=False)
    if options.model_fields_set:
        raise SqlmineError(f"The option {min(options.model_fields_set)} applies only to a file.")
    return open_source(work, source)
