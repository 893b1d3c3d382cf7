"""How miners and calls declare themselves. Each becomes a method in Python and a macro in SQL."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_type_hints

import pyarrow as pa

from sqlmine.core.options import Options
from sqlmine.core.runs import RunRecord
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace

PREDICTION_COLUMNS = {
    "entity": "VARCHAR",
    "prediction": "VARCHAR",
    "probability": "DOUBLE",
    "level": "INTEGER",
    "pattern": "INTEGER",
}


def options_of(function: Callable[..., Any]) -> type[Options]:
    declared: type[Options] = get_type_hints(function)["options"]
    return declared


@dataclass(frozen=True)
class Call:
    """A function `(work, options) -> Arrow table`. Its docstring is its help."""

    name: str
    help: str
    options: type[Options]
    columns: Mapping[str, str]
    function: Callable[[Workspace, Any], pa.Table]
    folder: str  # Of sql/, for stages named without one.
    writes: bool = False
    gives: Literal["rows", "run", "value"] = "rows"  # In Python: a relation, a Run, or the first cell.


def folder_of(function: Callable[..., Any]) -> str:
    match function.__module__.split("."):
        case ["sqlmine", "miners", miner, *_]:
            return miner
    return "core"


def call(**columns: str) -> Callable[[Callable[[Workspace, Any], pa.Table]], Call]:
    """Declare a call, with the SQL type of each column of its result."""

    def declare(function: Callable[[Workspace, Any], pa.Table]) -> Call:
        help_text = inspect.getdoc(function) or ""
        return Call(
            function.__name__, help_text, options_of(function), columns, function, folder_of(function)
        )

    return declare


def writes(declared: Call) -> Call:
    """Mark a call that changes the database, so that a read-only one refuses it at once."""
    return replace(declared, writes=True)


def gives_value(declared: Call) -> Call:
    """Mark a call whose result is one cell, which is all that Python gets."""
    return replace(declared, gives="value")


@dataclass(frozen=True)
class Miner:
    """`mine` fills scratch tables; then sql/<name>/publish.sql moves them into the result tables."""

    mine: Callable[[Workspace, Any], None]
    main: str  # The table or view with one row a finding.
    predict: Call | None = None
    calls: tuple[Call, ...] = ()
    # The SELECT that classifies a table by a run's model, with no Python.
    standalone: Callable[[Workspace, RunRecord, Sql], Sql] | None = None

    @property
    def name(self) -> str:
        return folder_of(self.mine)
