"""Files as tables.

Parquet is typed already, and FIMI has only lists. Every other format is parsed into a grid of text, in
which `layout` finds the table and `column_types` reads the values.
"""

import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import duckdb

from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.readers.arff import read_arff
from sqlmine.readers.delimited import read_csv
from sqlmine.readers.file import File, FileOptions, Format, UnreadableError
from sqlmine.readers.fimi import read_fimi
from sqlmine.readers.records import read_json
from sqlmine.readers.workbook import read_xlsx


class Reader(NamedTuple):
    read: Callable[[File], Sql]
    extensions: tuple[str, ...]
    options: tuple[str, ...]


def read_parquet(file: File) -> Sql:
    rows = file.work.define("readers/parquet", into="file_rows", path=file.pattern)
    try:
        file.try_out("readers/every_value", table=rows)
    except (duckdb.InterruptException, duckdb.OutOfMemoryException):
        raise
    except duckdb.Error as failure:
        raise UnreadableError(f"it is not a whole Parquet file ({str(failure).splitlines()[0]})") from None
    return rows


VALUES = ("decimal_mark", "missing", "types", "date_format")
LAYOUT = ("header", "skip", "drop_rows")
READERS: dict[Format, Reader] = {
    "csv": Reader(
        read_csv,
        (".csv", ".tsv", ".tab", ".txt", ".data"),
        ("encoding", "delimiter", "quote", *LAYOUT, *VALUES),
    ),
    "parquet": Reader(read_parquet, (".parquet", ".pq"), ()),
    "json": Reader(read_json, (".json", ".jsonl", ".ndjson"), ("encoding", *VALUES)),
    "xlsx": Reader(read_xlsx, (".xlsx", ".xlsm"), ("sheet", *LAYOUT, *VALUES)),
    "arff": Reader(read_arff, (".arff",), ("encoding", "missing", "types", "date_format")),
    "fimi": Reader(read_fimi, (".dat", ".fimi"), ("encoding", "delimiter", "skip")),
}
FORMATS = {extension: name for name, reader in READERS.items() for extension in reader.extensions}


def looks_like_file(name: str) -> bool:
    return Path(name).suffix.lower() in (*FORMATS, ".gz") or os.path.isfile(name)  # noqa: PTH113


def read_file(work: Workspace, path: Path, options: FileOptions | None = None) -> Sql:
    """A subquery of the file's rows. Only `load` gives options, so without them a message points to it."""
    file = File(work, Path(os.path.expanduser(path)), options or FileOptions())  # noqa: PTH111
    try:
        check_access(file)
        return choose_reader(file).read(file)
    except UnreadableError as failure:
        lead = "Set" if options else "Read it with load first, and set"
        advice = f" {lead} {failure.setting}." if failure.setting else ""
        stop = "" if failure.problem.endswith((".", "?")) else "."
        raise SqlmineError(f"Cannot read {path.name}: {failure.problem}{stop}{advice}") from None
    except (OSError, EOFError, UnicodeError, zlib.error) as failure:
        raise SqlmineError(f"Cannot read {path.name}: {failure}.") from None


def check_access(file: File) -> None:
    """Python opens most formats, and must not open what DuckDB's own settings forbid."""
    if not file.path.is_file():
        local = " Only local files are read." if file.path.parts and ":" in file.path.parts[0][2:] else ""
        raise SqlmineError(f"There is no file {str(file.path)!r}.{local}")
    if not file.path.stat().st_size:
        raise UnreadableError("it is empty")
    try:
        file.try_out("readers/access", path=file.pattern)
    except duckdb.PermissionException:
        raise UnreadableError("this connection's enable_external_access setting forbids it") from None


def choose_reader(file: File) -> Reader:
    name = file.options.format or FORMATS.get(file.extension)
    if name is None:
        raise UnreadableError(
            "its extension names no format that sqlmine reads",
            f"format to one of {', '.join(map(repr, READERS))}, or save it as one",
        )
    if foreign := sorted(file.options.model_fields_set - {"format", *READERS[name].options}):
        raise UnreadableError(f"the option {foreign[0]} does not apply to the format {name!r}")
    return READERS[name]
