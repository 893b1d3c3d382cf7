"""Files, read into scratch tables."""

from pathlib import Path

from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError


def looks_like_file(name: str) -> bool:
    return Path(name).suffix.lower() in (".csv", ".tsv", ".gz", ".parquet", ".dat")


def read_file(work: Workspace, path: Path) -> Sql:
    if not path.is_file():
        raise SqlmineError(f"There is no file {str(path)!r}.")
    kind = "fimi" if ".dat" in path.suffixes else "parquet" if path.suffix == ".parquet" else "csv"
    return work.stage(f"readers/{kind}", path=str(path))
