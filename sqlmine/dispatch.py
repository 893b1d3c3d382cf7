"""Carries out a call, whether it came from Python or from a SQL macro."""

import json
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import duckdb
import pyarrow as pa

from sqlmine.calls import CALLS, SCHEMA
from sqlmine.core.calls import Call
from sqlmine.core.schema import udf_name
from sqlmine.core.session import open_workspace
from sqlmine.core.statements import render
from sqlmine.core.workspace import create_function, rows_type, struct_type
from sqlmine.errors import SqlmineError
from sqlmine.udfs.arrow import as_one_list, conform


def invoke(
    connection: duckdb.DuckDBPyConnection,
    call: Call,
    arguments: Mapping[str, Any],
    client: Any = None,
    from_sql: bool = False,
) -> pa.Table:
    options = call.options.check(arguments)
    with open_workspace(connection, call.folder, dict(options), client) as work:
        SCHEMA.require(work, to_write=call.writes)
        work.names.update(from_sql=from_sql, schema=SCHEMA)
        return conform(call.function(work, options), call.columns)


@dataclass(frozen=True)
class Host:
    """A way into a DuckDB instance for the macros' UDFs, which cannot use the connection that calls them."""

    instance: str
    cursor: duckdb.DuckDBPyConnection
    client: Any


HOSTS: WeakKeyDictionary[duckdb.DuckDBPyConnection, Host] = WeakKeyDictionary()
# An instance keeps a UDF after the connection that registered it has closed, and would call freed memory.
REGISTERED: list[Callable[..., Any]] = []
REGISTERING = Lock()


def host_calls(connection: duckdb.DuckDBPyConnection, client: Any) -> None:
    """Make the stored macros work on this connection's instance, for as long as the connection is open."""
    cursor = connection.cursor()
    with REGISTERING:
        try:
            [(instance,)] = cursor.execute(render("core/instance")).fetchall()
        except duckdb.CatalogException:
            instance = register_udfs(cursor)
        HOSTS[connection] = Host(instance, cursor, client)


def register_udfs(cursor: duckdb.DuckDBPyConnection) -> str:
    instance = uuid.uuid4().hex
    REGISTERED.append(lambda: pa.array([instance]))
    create_function(cursor, "sqlmine_instance", REGISTERED[-1], [], "VARCHAR")
    for call in CALLS.values():
        REGISTERED.append(answerer(instance, call))
        returns = struct_type({"failure": "VARCHAR", "result": rows_type(call.columns)})
        create_function(cursor, udf_name(call), REGISTERED[-1], ["VARCHAR"] * 3, returns)
    return instance


def answerer(instance: str, call: Call) -> Callable[..., pa.Array]:
    def answer(databases: pa.Array, schemas: pa.Array, arguments: pa.Array) -> pa.Array:
        asked = zip(databases.to_pylist(), schemas.to_pylist(), arguments.to_pylist(), strict=True)
        return pa.concat_arrays([reply(instance, call, *question) for question in asked])

    return answer


def reply(instance: str, call: Call, database: str, schema: str, arguments: str) -> pa.Array:
    failure, result = None, pa.table({name: [] for name in call.columns})
    try:
        cursor, client = new_cursor(instance)
        with cursor:
            cursor.execute(render("core/use", database=database, schema=schema))
            result = invoke(cursor, call, json.loads(arguments), client, from_sql=True)
    except (SqlmineError, duckdb.Error) as error:
        failure = str(error)
    rows = as_one_list(conform(result, call.columns))
    return pa.StructArray.from_arrays([pa.array([failure], pa.string()), rows], ["failure", "result"])


def new_cursor(instance: str) -> tuple[duckdb.DuckDBPyConnection, Any]:
    for host in reversed(list(HOSTS.values())):
        if host.instance == instance:
            with suppress(duckdb.ConnectionException):
                return host.cursor.cursor(), host.client
    raise SqlmineError("The connection that was given to sqlmine.connect is closed. Connect again.")
