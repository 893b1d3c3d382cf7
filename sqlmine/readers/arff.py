"""Weka's ARFF, dense or sparse."""

import re
from typing import NamedTuple

from sqlmine.core.statements import Sql
from sqlmine.readers.column import Declared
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
# Java's SimpleDateFormat. A run of letters that is not listed means the same as one letter.
DATE_PART = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
DATE_PARTS = {
    **{"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"},
    **{"E": "%a", "EEEE": "%A", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S", "S": "%g"},
    **{"Z": "%z", "X": "%z", "z": "%Z", "%": "%%", "''": "'"},
}


class Attribute(NamedTuple):
    name: str
    declared: Declared
    zero: str  # What a sparse row leaves unsaid.


def read_arff(file: File) -> Sql:
    lines = ((number, line.strip()) for number, line in enumerate(file.text().split("\n"), 1))
    attributes = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            attributes.append(read_attribute(file, number, line))
    else:
        raise UnreadableError("it has no @data line")
    if not attributes:
        raise UnreadableError("it has no @attribute line")
    rows = {number: read_row(number, line, attributes) for number, line in lines if line[:1] not in "%"}
    columns = zip(*rows.values(), strict=True) if rows else [()] * len(attributes)
    grid = Grid.of_columns(list(rows), columns)
    names = distinct_names(file, dict(zip(grid.keys, (each.name for each in attributes), strict=True)))
    declared = dict(zip(names, (each.declared for each in attributes), strict=True))
    return typed_rows(file, grid, names, declared=declared, typed_numbers=names)


def read_attribute(file: File, number: int, line: str) -> Attribute:
    match tokens(line):
        case [_, name, first, *_] if re.search(r"\{.*\}\s*(%.*)?$", line):
            return Attribute(name, Declared("categorical"), first)
        case [_, name, kind, *pattern] if kind.lower() == "date" and not file.options.date_format:
            return Attribute(name, Declared("date", strptime_format(" ".join(pattern))), "0")
        case [_, name, kind, *_] if kind.lower() in KINDS:
            return Attribute(name, Declared(KINDS[kind.lower()]), "0")
    raise UnreadableError(f"line {number} ({shown(line)}) is no numeric, nominal, string or date attribute")


def strptime_format(pattern: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if known := DATE_PARTS.get(part[0]) or DATE_PARTS.get(part[1]):
            return known
        if part[1]:
            raise UnreadableError(
                f"the date format {shown(pattern)} has {part[0]!r}, which sqlmine does not read",
                "date_format, such as '%d/%m/%Y'",
            )
        return part[0][1:-1].replace("%", "%%")

    return DATE_PART.sub(translated, pattern)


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
