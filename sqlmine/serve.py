"""Hosts a database over DuckDB's Quack protocol, and opens the stock DuckDB shell on it."""

import importlib.util
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from sqlmine.calls import SCHEMA
from sqlmine.core.interrupts import halt_searches
from sqlmine.core.workspace import Workspace
from sqlmine.database import Database
from sqlmine.errors import SqlmineError

LOOPBACK = "127.0.0.1"
WITHOUT_SHELL = "`sqlmine sql FILE` runs the same SQL without it."


@contextmanager
def serving(db: Database, port: int | None = None) -> Iterator[Path]:
    """Serve on loopback, and give the script that connects a shell. The token is only in that script."""
    work = Workspace(db.connection, "shell")
    for extension in ("httpfs", "quack"):
        load_extension(work, extension)
    work.names.update(address=f"quack:{LOOPBACK}:{port or free_port()}", token=secrets.token_hex(32))
    try:
        work.execute("serve")
    except duckdb.Error as failure:  # Its traceback would show the statement, and so the token.
        raise SqlmineError(f"The server did not start: {str(failure).splitlines()[0]}") from None
    try:
        with tempfile.TemporaryDirectory(prefix="sqlmine-") as folder:  # Only its owner can enter it.
            script = Path(folder) / "connect.sql"
            script.write_text(connection_script(work), encoding="utf-8")
            yield script
    finally:
        work.execute("stop")


def load_extension(work: Workspace, name: str) -> None:
    try:
        if work.fetch("extension", name=name) == [(True,)]:
            work.connection.install_extension(name)
        work.connection.load_extension(name)
    except duckdb.Error as failure:
        raise SqlmineError(f"DuckDB's {name} extension cannot be had here. {WITHOUT_SHELL}") from failure


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def connection_script(work: Workspace) -> str:
    tables = [("sqlmine", item.name) for item in SCHEMA.objects if item.kind == "TABLE"]
    tables += [("sqlmine_sources", name) for (name,) in work.fetch("core/stored_names")]
    startup_file = Path.home() / ".duckdbrc"  # The shell skips it when given a script.
    return work.text(
        "init",
        can_connect=not duckdb.__version__.startswith("1."),
        tables=tables,
        definitions=SCHEMA.definitions("shell/call", tables=False),
        startup_file=str(startup_file) if startup_file.is_file() else None,
    )


def find_shell() -> str:
    """The DuckDB shell of this DuckDB's series; the protocol differs between series."""
    package = importlib.util.find_spec("duckdb_cli")
    # The package's own launcher would end at Ctrl-C, so its program is run directly.
    folders = [*(package.submodule_search_locations or [] if package else []), os.environ.get("PATH", "")]
    series = "v" + duckdb.__version__.rpartition(".")[0] + "."
    for folder in folders:
        program = shutil.which("duckdb", path=folder)
        if program and series in subprocess.run([program, "-version"], capture_output=True, text=True).stdout:
            return program
    raise SqlmineError(
        f"This needs the DuckDB shell: pip install duckdb-cli=={duckdb.__version__}. {WITHOUT_SHELL}"
    )


def open_shell(db: Database, arguments: Sequence[str] = ()) -> int:
    """Run the shell until it ends, and return its exit code."""
    program = find_shell()
    with serving(db) as script:
        # Ctrl-C reaches both processes. It must end the search, and leave the server up.
        before = signal.signal(signal.SIGINT, lambda *_: halt_searches())
        try:
            return subprocess.run([program, "-init", str(script), *arguments]).returncode
        finally:
            signal.signal(signal.SIGINT, before)
