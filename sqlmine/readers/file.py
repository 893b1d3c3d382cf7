"""A file to be read: its options, its text, and the error for what only an option can settle."""

import codecs
import glob
import gzip
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from sqlmine.core.options import Names, Options, option
from sqlmine.core.workspace import Workspace

Format = Literal["csv", "parquet", "json", "xlsx", "arff", "fimi"]
ColumnKind = Literal["numeric", "categorical", "date", "boolean"]

BYTES_PER_CHARACTER = 5  # The text, its copy for the parser, the cells and the table.


class FileOptions(Options):
    """How to read a file. Each is needed only where the file leaves it open."""

    format: Format | None = option(None, "The file's format. Its extension decides if absent.")
    delimiter: str | None = option(None, "The character between cells, or between a basket's items.")
    quote: Literal['"', "'", ""] = option('"', "The character round cells that hold a delimiter, or none.")
    decimal_mark: Literal[".", ","] | None = option(None, "Point or comma. The other groups thousands.")
    encoding: str = option("utf-8", "The encoding of the text, such as 'cp1252' or 'utf-16'.")
    header: bool | None = option(None, "Whether the first row names the columns.")
    skip: int | None = option(None, "The number of rows above the table.", ge=0)
    drop_rows: list[int] | None = option(None, "Rows to leave out, by number in the file; -1 is the last.")
    sheet: str | None = option(None, "The name of the workbook's sheet.", coerce_numbers_to_str=True)
    missing: Names | None = option(None, "What marks a missing value in any column. '?' if absent.")
    types: dict[str, ColumnKind] | None = option(None, "How to read columns, such as {zip: 'categorical'}.")
    date_format: Names | None = option(None, "How dates are written, such as '%d/%m/%Y'.", min_length=1)

    @field_validator("delimiter")
    @classmethod
    def check_delimiter(cls, given: str) -> str:
        delimiter = "\t" if given in (r"\t", "tab") else given
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in "\"'\r\n\0":
            raise ValueError("it must be one ASCII character, and no quote or line end")
        return delimiter

    @field_validator("encoding")
    @classmethod
    def check_encoding(cls, given: str) -> str:
        try:
            "".encode(given)
        except LookupError:
            raise ValueError("Python knows no such encoding") from None
        return codecs.lookup(given).name


class UnreadableError(Exception):
    """What is wrong or open in a file, and the setting of `load` that settles it, if one does."""

    def __init__(self, problem: str, setting: str | None = None) -> None:
        self.problem, self.setting = problem, setting


@dataclass(frozen=True)
class File:
    work: Workspace
    path: Path
    options: FileOptions

    @property
    def is_gzipped(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    @property
    def extension(self) -> str:
        return (self.path.with_suffix("") if self.is_gzipped else self.path).suffix.lower()

    @property
    def pattern(self) -> str:
        """The glob that matches this file alone, as DuckDB takes every path for one."""
        return glob.escape(str(self.path.absolute()))

    @property
    def missing(self) -> list[str]:
        return ["?"] if self.options.missing is None else self.options.missing

    def text(self) -> str:
        """The whole text, with every line end as \\n."""
        opener: Any = gzip.open if self.is_gzipped else open
        with opener(self.path, "rb") as stream:
            self.require_memory(stream.seek(0, os.SEEK_END))  # The size in gzip's trailer wraps at 4 GB.
        try:
            with opener(self.path, "rt", encoding=self.options.encoding) as stream:
                return str(stream.read()).removeprefix("\ufeff")
        except UnicodeError:
            raise UnreadableError(
                f"it is not {self.options.encoding.upper()} text",
                "encoding to the file's own, such as 'cp1252' or 'utf-16'",
            ) from None

    def require_memory(self, unpacked_size: int) -> None:
        self.work.require_memory(BYTES_PER_CHARACTER * unpacked_size, f"Convert {self.path.name} to Parquet")

    def try_out(self, stage: str, **values: Any) -> None:
        """Run a stage on a cursor of its own, where a failure does not end the caller's transaction."""
        with self.work.connection.cursor() as cursor:
            cursor.execute(self.work.text(stage, **values)).fetchall()

    def note(self, remark: str) -> None:
        """Tell the user of a decision. A run may have several files, so there the note names its own."""
        where = "" if self.work.run is None else f" ({self.path.name})"
        self.work.notes.append(f"{remark[0].upper()}{remark[1:]}{where}.")


def shown(text: str) -> str:
    """A value as messages quote it."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(things: list[Any]) -> str:
    more = f" and {len(things) - 5:,} more" if len(things) > 5 else ""
    return ", ".join(map(repr, things[:5])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
