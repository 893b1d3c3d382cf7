"""Carries out a call, whether it came from Python or from a SQL macro."""

import json
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock, current_thread, main_thread
from typing import Any
from weakref import WeakKeyDictionary

import duckdb
import pyarrow as pa

from sqlmine.calls import CALLS, SCHEMA
from sqlmine.core.calls import Call
from sqlmine.core.interrupts import cancelled_by, heed_interrupts
from sqlmine.core.schema import udf_name
from sqlmine.core.session import open_workspace
from sqlmine.core.statements import render
from sqlmine.core.workspace import create_function, rows_type, struct_type
from sqlmine.errors import SqlmineError
from sqlmine.udfs.arrow import as_one_list, conform


@dataclass(frozen=True)
class Host:
    """A way into a DuckDB instance for the macros' UDFs, which cannot use the connection that calls them."""

    instance: str
    cursor: duckdb.DuckDBPyConnection
    client: Any


def invoke(
    connection: duckdb.DuckDBPyConnection,
    call: Call,
    arguments: Mapping[str, Any],
    host: Host,
    unseen_tables: list[str] | None = None,
) -> pa.Table:
    """A call from SQL runs on another connection than its caller's, whose TEMP tables are `unseen_tables`."""
    options = call.options.check(arguments)
    with open_workspace(connection, call.folder, dict(options), host.client) as work:
        # Ctrl-C is meant for the main thread, whose call from SQL may be on any of DuckDB's.
        if unseen_tables is not None or current_thread() is main_thread():
            work.cleanup.enter_context(cancelled_by(work.cancel))
        SCHEMA.require(work, to_write=call.writes)
        work.names.update(instance=host.instance, unseen_tables=unseen_tables, schema=SCHEMA)
        return conform(call.function(work, options), call.columns)


HOSTS: WeakKeyDictionary[duckdb.DuckDBPyConnection, Host] = WeakKeyDictionary()
# An instance keeps a UDF after the connection that registered it has closed, and would call freed memory.
REGISTERED: list[Callable[..., Any]] = []
REGISTERING = Lock()


def host_calls(connection: duckdb.DuckDBPyConnection, client: Any) -> Host:
    """Make the stored macros work on this connection's instance, for as long as the connection is open."""
    cursor = connection.cursor()
    with REGISTERING:
        try:
            [(instance,)] = cursor.execute(render("core/instance")).fetchall()
        except duckdb.CatalogException:
            instance = register_udfs(cursor)
        HOSTS[connection] = Host(instance, cursor, client)
        return HOSTS[connection]


def register_udfs(cursor: duckdb.DuckDBPyConnection) -> str:
    instance = uuid.uuid4().hex
    REGISTERED.append(lambda: pa.array([instance]))
    create_function(cursor, "sqlmine_instance", REGISTERED[-1], [], "VARCHAR")
    create_function(cursor, "sqlmine_begin", begin, [], "BOOLEAN", folded=True)
    for call in CALLS.values():
        REGISTERED.append(answerer(instance, call))
        returns = struct_type({"failure": "VARCHAR", "result": rows_type(call.columns)})
        create_function(cursor, udf_name(call), REGISTERED[-1], [*["VARCHAR"] * 3, "VARCHAR[]"], returns)
    return instance


def begin() -> pa.Array:
    """The planner runs this on the caller's thread. The call may get another, which cannot handle signals."""
    heed_interrupts()
    return pa.array([True])


def answerer(instance: str, call: Call) -> Callable[..., pa.Array]:
    def answer(*columns: pa.Array) -> pa.Array:
        asked = zip(*(column.to_pylist() for column in columns), strict=True)
        return pa.concat_arrays([reply(instance, call, *question) for question in asked])

    return answer


def reply(
    instance: str, call: Call, database: str, schema: str, arguments: str, temp_tables: list[str] | None
) -> pa.Array:
    failure, result = None, pa.table({name: [] for name in call.columns})
    try:
        cursor, host = new_cursor(instance)
        with cursor:
            cursor.execute(render("core/use", database=database, schema=schema))
            result = invoke(cursor, call, json.loads(arguments), host, temp_tables or [])
    except (SqlmineError, duckdb.Error) as error:
        failure = str(error)
    except KeyboardInterrupt:
        failure = "The call was interrupted."
    rows = as_one_list(conform(result, call.columns))
    return pa.StructArray.from_arrays([pa.array([failure], pa.string()), rows], ["failure", "result"])


def new_cursor(instance: str) -> tuple[duckdb.DuckDBPyConnection, Host]:
    for host in reversed(list(HOSTS.values())):
        if host.instance == instance:
            with suppress(duckdb.ConnectionException):
                return host.cursor.cursor(), host
    raise SqlmineError("The connection that was given to sqlmine.connect is closed. Connect again.")
