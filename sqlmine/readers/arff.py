"""Weka's ARFF, dense or sparse."""

import re
from typing import NamedTuple

from sqlmine.core.statements import Sql
from sqlmine.readers.column_types import typed_rows
from sqlmine.readers.file import ColumnKind, File, UnreadableError, counted, shown
from sqlmine.readers.grid import Grid
from sqlmine.readers.layout import distinct_names

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
TOKEN = re.compile(rf"{QUOTED}|%.*|[^\s,{{}}%]+")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS: dict[str, ColumnKind] = {
    **dict.fromkeys(("numeric", "real", "integer"), "numeric"),
    "string": "categorical",
    "date": "date",
}


class Attribute(NamedTuple):
    name: str
    kind: ColumnKind
    zero: str  # What a sparse row leaves unsaid.


def read_arff(file: File) -> Sql:
    lines = ((number, line.strip()) for number, line in enumerate(file.text().split("\n"), 1))
    attributes = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            attributes.append(read_attribute(number, line))
    else:
        raise UnreadableError("it has no @data line")
    if not attributes:
        raise UnreadableError("it has no @attribute line")
    rows = {number: read_row(number, line, attributes) for number, line in lines if line[:1] not in "%"}
    columns = zip(*rows.values(), strict=True) if rows else [()] * len(attributes)
    grid = Grid.of_columns(list(rows), columns)
    names = distinct_names(file, dict(zip(grid.keys, (each.name for each in attributes), strict=True)))
    kinds = dict(zip(names, (each.kind for each in attributes), strict=True))
    return typed_rows(file, grid, names, declared=kinds, typed_numbers=names)


def read_attribute(number: int, line: str) -> Attribute:
    match tokens(line):
        case [_, name, first, *_] if re.search(r"\{.*\}\s*(%.*)?$", line):
            return Attribute(name, "categorical", first)
        case [_, name, kind, *_] if kind.lower() in KINDS:
            return Attribute(name, KINDS[kind.lower()], "0")
    raise UnreadableError(f"line {number} ({shown(line)}) is no numeric, nominal, string or date attribute")


def read_row(number: int, line: str, attributes: list[Attribute]) -> list[str]:
    values = tokens(line)
    if line.startswith("{"):
        given = dict(zip(values[::2], values[1::2], strict=False))
        row = [given.pop(str(index), attribute.zero) for index, attribute in enumerate(attributes)]
        if given or len(values) % 2:
            raise UnreadableError(f"line {number} is not pairs of an attribute's number and a value")
        return row
    if len(values) != len(attributes):
        raise UnreadableError(
            f"line {number} has {counted(len(values), 'value')} for {counted(len(attributes), 'attribute')}"
        )
    return values


def tokens(line: str) -> list[str]:
    return ["" if token == "?" else unquoted(token) for token in TOKEN.findall(line) if token[0] != "%"]


def unquoted(token: str) -> str:
    if token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])
