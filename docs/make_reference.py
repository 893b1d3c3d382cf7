"""Writes reference.md and schema.md from the declarations: `python -m docs.make_reference`."""

from itertools import groupby
from pathlib import Path

import sqlmine
from sqlmine.calls import CALLS, SCHEMA

GENERATED = "<!-- Written by `python -m docs.make_reference`. -->"


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(
        "| " + " | ".join((cell or "").replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def reference():
    parts = [
        "# Calls and options",
        GENERATED,
        "Each call is `db.NAME(...)` in Python and `sqlmine.NAME(...)` in SQL, with the same options. The "
        "arguments in a heading come first and in order; the others go by name. `None` or `NULL` asks for "
        "the default. `FROM sqlmine.help` has the same list.",
    ]
    for name, rows in groupby(SCHEMA.help_rows(), key=lambda row: row[0]):
        if name in CALLS:
            call, (heading, *options) = CALLS[name], rows
            first = [option for option, field in call.options.ordered_fields().items() if field.is_required()]
            listed = [
                (f"`{option}`", default, allowed, text) for _, option, default, allowed, text in options
            ]
            parts += [
                f"## {name}({', '.join(option for option in first if option in call.options.positional)})",
                heading[-1],
                table(["Option", "Default", "Allowed", "Meaning"], listed),
                "Result columns: " + ", ".join(f"`{column}`" for column in call.columns) + ".",
            ]
    return "\n\n".join(parts) + "\n"


def schema():
    with sqlmine.connect() as db:
        query = (
            "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE schema_name = 'sqlmine'"
        )
        types = {(name, column): kind for name, column, kind in db.sql(query).fetchall()}
    parts = [
        "# Result schema",
        GENERATED,
        "The schema `sqlmine` uses built-in SQL only, so any DuckDB client can read it.",
    ]
    for miner, objects in groupby(SCHEMA.objects, key=lambda item: item.miner):
        parts.append(f"## mine_{miner}" if miner else "## All miners")
        for item in objects:
            parts += [f"### {item.name}{item.signature if item.kind == 'MACRO' else ''}", item.comment]
            if item.columns:
                rows = [(f"`{name}`", types[item.name, name], text) for name, text in item.columns.items()]
                parts.append(table(["Column", "Type", "Meaning"], rows))
    return "\n\n".join(parts) + "\n"


PAGES = {"reference.md": reference, "schema.md": schema}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (Path(__file__).parent / page).write_text(write(), encoding="utf-8")
