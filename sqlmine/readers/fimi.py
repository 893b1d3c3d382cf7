"""FIMI: one transaction a line, with white space between its items."""

import re

import numpy as np
import pyarrow as pa

from sqlmine.core.statements import Sql
from sqlmine.readers.file import File, UnreadableError, counted, shown

COMMENT = re.compile(r"[#%@]")
NOT_AN_ITEM = re.compile(r"[,;|]|::|\d\.\d|(?<!\S)-\d")  # Tables and sequences are called .dat too.
HEAD_LINES = 100


def read_fimi(file: File) -> Sql:
    lines = [line.strip() for line in file.text().rstrip().split("\n")[file.options.skip or 0 :]]
    baskets = [line for line in lines if line and not COMMENT.match(line)]
    if not baskets:
        raise UnreadableError("it has no transactions")
    if len(baskets) < len(lines):
        file.note(f"left out {counted(len(lines) - len(baskets), 'line')} with a comment or no items")
    if not file.options.delimiter:
        check_items(baskets[:HEAD_LINES])
    table = pa.table({"id": np.arange(1, len(baskets) + 1), "line": baskets})
    return file.work.define(
        "readers/fimi",
        into="file_rows",
        lines=file.work.register("file_lines", table),
        delimiter=file.options.delimiter,
    )


def check_items(lines: list[str]) -> None:
    if odd := next(filter(NOT_AN_ITEM.search, lines), None):
        raise UnreadableError(
            f"the line {shown(odd)} does not look like items with spaces between them",
            "format := 'csv' for a table, or delimiter to what parts the items, such as ',' or ' '",
        )
