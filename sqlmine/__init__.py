"""Explainable pattern mining inside DuckDB."""

from pathlib import Path

# A wheel holds udfs/, sql/ and data/ inside this package. In a checkout they lie beside it.
if not (Path(__file__).parent / "udfs").is_dir():
    __path__.append(str(Path(__file__).parent.parent))

from sqlmine.database import Database, connect
from sqlmine.errors import SqlmineError
from sqlmine.run import Run
from sqlmine.version import __version__

__all__ = ["Database", "Run", "SqlmineError", "__version__", "connect"]
