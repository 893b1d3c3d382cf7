"""JSON and JSON lines: one object a row."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from sqlmine.core.statements import Sql
from sqlmine.readers.column_types import typed_rows
from sqlmine.readers.file import File, UnreadableError, shown
from sqlmine.readers.grid import Grid
from sqlmine.readers.layout import distinct_names

NOT_SPACE = re.compile(r"\S")


class Float(str):
    """A JSON number with a fraction or an exponent, as it is written."""


def read_json(file: File) -> Sql:
    records = [flattened(record) for record in find_records(file, list(documents(file)))]
    fields = list(dict.fromkeys(field for record in records for field in record))
    if not fields:
        raise UnreadableError("it has no records")
    columns = [[record.get(field) for record in records] for field in fields]
    types = {f"c{at}": set(map(type, column)) for at, column in enumerate(columns)}
    lists = {key: column for key, column in zip(types, columns, strict=True) if list in types[key]}
    texts = ([None] * len(records) if f"c{at}" in lists else column for at, column in enumerate(columns))
    table = Grid.of_columns(range(1, len(records) + 1), texts).table
    names = distinct_names(file, dict(zip(types, map(".".join, fields), strict=True)))
    for key, column in lists.items():
        items = pa.array(map(as_items, column), pa.list_(pa.string()), size=len(column))
        table = table.set_column(table.column_names.index(key), key, items)
    return typed_rows(file, Grid(table), names, typed_numbers={key for key in types if Float in types[key]})


def documents(file: File) -> Iterator[Any]:
    """Each top-level value. Numbers stay text, to be typed with the rest of their column."""
    text, end, mark = file.text(), 0, file.options.decimal_mark or "."
    as_written: Any = Float if mark == "." else lambda number: Float(number.replace(".", mark))
    decoder = json.JSONDecoder(
        parse_float=as_written, parse_int=str, parse_constant=str, object_pairs_hook=as_object
    )
    while start := NOT_SPACE.search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as failure:
            raise UnreadableError(
                f"line {failure.lineno} is not JSON at {shown(text[failure.pos :].partition(chr(10))[0])} "
                f"({failure.msg})"
            ) from None
        yield document


def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and (lost := [key for key, value in pairs if value != found[key]]):
        raise UnreadableError(f"an object has the key {shown(lost[0])} twice, with different values")
    return found


def find_records(file: File, values: list[Any]) -> list[dict[str, Any]]:
    match values:
        case [list() as array]:
            values = array
        case [dict() as wrapper] if file.extension == ".json":
            values = unwrapped(file, wrapper)
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            raise UnreadableError(f"record {number} is not an object, with a key for each column")
    return values


def unwrapped(file: File, wrapper: dict[str, Any]) -> list[Any]:
    """The records in an object such as {"count": 2, "data": [{...}, {...}]}, or else the object as one."""
    arrays = [key for key, value in wrapper.items() if isinstance(value, list) and dict in map(type, value)]
    if len(arrays) == 1:
        file.note(f"read the records under {arrays[0]!r}")
        return list(wrapper[arrays[0]])
    has_matrix = any(isinstance(value, list) and list in map(type, value) for value in wrapper.values())
    if arrays or has_matrix or all(isinstance(value, list | dict) for value in wrapper.values()):
        raise UnreadableError(
            "it is one object of columns or tables; save it as an array with one object a row"
        )
    return [wrapper]


def flattened(record: dict[str, Any], path: tuple[str, ...] = ()) -> dict[tuple[str, ...], Any]:
    """Each value by the keys that lead to it. Joined, they might equal a key with a dot in it."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(flattened(value, (*path, key)))
        else:
            flat[*path, key] = json.dumps(value) if isinstance(value, bool) else value
    return flat


def as_items(value: Any) -> list[str | None] | None:
    if value is None:
        return None
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, str | None) else json.dumps(item, ensure_ascii=False) for item in items]
