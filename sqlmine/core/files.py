"""Database files and output files: opened with clear errors, and replaced whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

import duckdb

from sqlmine.errors import SqlmineError

# BI drivers lag behind DuckDB, and cannot open the files that its newest release makes by default.
OLDEST_READER = "v1.0.0"
OPENING = RLock()  # Two threads must not both set up one new database.


def open_file(name: str, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    is_new = not name.startswith(":memory:") and not Path(name).expanduser().exists()
    if is_new and read_only:
        raise SqlmineError(f"There is no database file {name!r}.")
    try:
        if is_new:  # Opened twice, as other connections in this process must not differ in their settings.
            duckdb.connect(name, config={"storage_compatibility_version": OLDEST_READER}).close()
        return duckdb.connect(name, read_only=read_only)
    except duckdb.IOException as failure:
        if "lock" not in str(failure).lower() and "another process" not in str(failure):
            raise SqlmineError(str(failure)) from None
        raise SqlmineError(
            f"{name} is locked by another program, such as a DuckDB shell or a BI tool. Close it there. "
            "To mine while a BI tool reads, give the tool a copy from `sqlmine export`."
        ) from failure


@contextmanager
def draft_folder(target: Path) -> Iterator[Path]:
    """A temporary folder beside `target`. A file moved from there appears whole, in one step."""
    if not target.parent.is_dir():
        raise SqlmineError(f"There is no folder {str(target.parent)!r} to write {target.name!r} in.")
    try:
        with tempfile.TemporaryDirectory(prefix=".sqlmine-", dir=target.parent) as folder:
            yield Path(folder)
    except OSError as failure:
        raise SqlmineError(f"{target} cannot be written: {failure.strerror}.") from failure
