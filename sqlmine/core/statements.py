"""The files of sql/, rendered. Whatever a template prints becomes a SQL literal, unless it is `Sql`."""

import re
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import numpy as np

from sqlmine import udfs

ROOT = Path(udfs.__file__).parent.parent


class Sql(str):
    """Text that is SQL already: a quoted name, a subquery or a predicate."""


def identifier(name: str) -> Sql:
    return Sql('"' + name.replace('"', '""') + '"')


def plain_identifier(name: str) -> Sql:
    """A name for people to read, quoted only if it has to be."""
    is_word = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name)
    return Sql(name) if is_word and duckdb.tokenize(name)[0][1].name == "identifier" else identifier(name)


def literal(value: Any) -> Sql:
    match value:
        case Sql():
            return value
        case None:
            return Sql("NULL")
        case str():
            text = "'" + value.replace("'", "''") + "'"
            return Sql("(" + text.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else text)
        case bool() | np.bool_():
            return Sql(str(value).lower())
        case Integral():
            return Sql(value if int(value) >= 0 else f"({value})")
        case Real():
            # Written bare, the digits would be a DECIMAL, which does not always give the same double.
            return Sql(f"'{float(value)!r}'::DOUBLE")
        case Mapping():
            return Sql(
                "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
            )
        case list() | tuple():
            return Sql("[" + ", ".join(map(literal, value)) + "]")
        case jinja2.Undefined():
            return Sql(value)  # Raises, and names the variable.
    raise TypeError(f"{type(value).__name__} has no SQL literal")


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ROOT / "sql"),
    finalize=literal,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    cache_size=-1,
)
TEMPLATES.filters.update(name=identifier, sql=Sql)


def render(template: str, /, **values: Any) -> Sql:
    """The text of sql/`template`.sql. Its filter `name` quotes an identifier, and `sql` trusts text."""
    return Sql(TEMPLATES.get_template(f"{template}.sql").render(values))
