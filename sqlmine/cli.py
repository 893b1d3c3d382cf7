"""The command line."""

import argparse
import csv
import gc
import io
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.calls import CALLS
from sqlmine.core.options import allowed
from sqlmine.database import Database, connect
from sqlmine.demo import run_demo
from sqlmine.errors import SqlmineError
from sqlmine.serve import open_shell, serving
from sqlmine.version import __version__

SHOWN_ROWS = 40
WIDE = 100_000
OBJECTS_PER_COLLECTION = 100_000  # Loading Numba makes many objects that all stay.
Command = Callable[[argparse.Namespace], int | None]


def main(arguments: Sequence[str] | None = None) -> int:
    given = parser().parse_args(arguments)
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):  # The locale's encoding may lack the letters of a result.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return given.command(given) or 0
    except (SqlmineError, duckdb.Error) as failure:
        print(f"sqlmine: {str(failure).removeprefix('Invalid Input Error: ')}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="sqlmine", description="Explainable pattern mining inside DuckDB.")
    top.add_argument("--version", action="version", version=f"sqlmine {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def add(command: Command, help_text: str | None = None, **file: Any) -> argparse.ArgumentParser:
        help_text = help_text or command.__doc__
        sub = commands.add_parser(command.__name__, help=help_text, description=help_text)
        sub.add_argument("file", metavar="FILE", help="the DuckDB file", **file)
        sub.set_defaults(command=command, dask=None)
        return sub

    add(demo, nargs="?", default="demo.duckdb")
    add_options(add(load, CALLS["load"].help), "load", in_order=("name", "source"))
    mining = {command: add(command) for command in (sql, shell, serve)}
    for sub in mining.values():
        sub.add_argument("--dask", metavar="ADDRESS", help="a Dask scheduler, to share out the searches")
    mining[sql].add_argument("query", metavar="QUERY", nargs="?", help="statements; else standard input")
    mining[sql].add_argument("--csv", action="store_true", help="print every row, as CSV")
    mining[sql].add_argument("--read-only", action="store_true", help="share the file with other readers")
    mining[shell].add_argument(
        "-c", dest="statements", metavar="SQL", help="run this in the shell, and leave"
    )
    mining[serve].add_argument("--port", type=int, help="a free one if absent")
    add_options(add(report, CALLS["report"].help), "report", in_order=("runs",))
    add_options(add(export, CALLS["export"].help), "export", in_order=("runs",))
    return top


def add_options(sub: argparse.ArgumentParser, call: str, in_order: Sequence[str]) -> None:
    """The options of a call as arguments. They stay text: the call converts and checks them."""
    for name, field in CALLS[call].options.ordered_fields().items():
        declared, choices = str(field.annotation), allowed(field)
        how: dict[str, Any] = {"help": f"{field.description} {choices and f'({choices})'}".replace("%", "%%")}
        if "dict[" in declared:
            how.update(action=Pairs, metavar="NAME=VALUE", nargs="+")
        elif "list[" in declared:
            how.update(nargs="*")
        elif "bool" in declared:
            how.update(action=argparse.BooleanOptionalAction)
        if name in in_order:
            sub.add_argument(name, metavar=name.upper(), **how)
        else:
            short = ["-o"] if name == "output" else []
            sub.add_argument(f"--{name.replace('_', '-')}", *short, required=field.is_required(), **how)


class Pairs(argparse.Action):
    def __call__(self, _parser: Any, given: argparse.Namespace, values: Any, _flag: Any = None) -> None:
        pairs = dict(value.rpartition("=")[::2] for value in values)
        setattr(given, self.dest, {**(getattr(given, self.dest) or {}), **pairs})


def open_database(given: argparse.Namespace, read_only: bool = False) -> Database:
    return connect(given.file, read_only=read_only, executor=given.dask)


def run_call(given: argparse.Namespace, call: str, read_only: bool) -> None:
    options = {name: getattr(given, name) for name in CALLS[call].options.model_fields}
    if options.get("runs") == []:  # As argparse reports that none was named.
        del options["runs"]
    with open_database(given, read_only) as db:
        result = getattr(db, call)(**options)
        show(result) if isinstance(result, duckdb.DuckDBPyRelation) else print(result)


def show(rows: duckdb.DuckDBPyRelation) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDE
    rows.show(max_width=width, max_rows=SHOWN_ROWS if sys.stdout.isatty() else WIDE, max_col_width=width)


def demo(given: argparse.Namespace) -> None:
    """Mine the real data that comes with sqlmine, and write a report."""
    with open_database(given) as db:
        run_demo(db, Path(given.file))


def load(given: argparse.Namespace) -> None:
    run_call(given, "load", read_only=False)


def report(given: argparse.Namespace) -> None:
    run_call(given, "report", read_only=True)


def export(given: argparse.Namespace) -> None:
    run_call(given, "export", read_only=True)


def sql(given: argparse.Namespace) -> None:
    """Run SQL, with sqlmine's calls, and print the results."""
    with open_database(given, given.read_only) as db:
        for statement in db.connection.extract_statements(given.query or sys.stdin.read()):
            rows = db.sql(statement.query)
            if rows is not None and given.csv:
                csv.writer(sys.stdout, lineterminator="\n").writerows([rows.columns, *rows.fetchall()])
            elif rows is not None:
                show(rows)


def shell(given: argparse.Namespace) -> int:
    """Open the stock DuckDB shell on the file, with sqlmine's calls."""
    with open_database(given) as db:
        return open_shell(db, ["-c", given.statements] if given.statements else [])


def serve(given: argparse.Namespace) -> None:
    """Host the file on this machine, for DuckDB shells to connect to."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_database(given) as db, serving(db, given.port) as script, suppress(KeyboardInterrupt):
        print(f"Serving {given.file} until Ctrl-C. Connect with:\n  duckdb -init {script}", flush=True)
        while True:
            threading.Event().wait(1)  # Windows does not break off an endless wait.
