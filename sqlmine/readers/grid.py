"""Cells of text, in rows that keep their numbers in the file."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, zip_longest
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Grid:
    """`table` has the rows' numbers in `number`, and then trimmed text in `c0`, `c1` and so on."""

    table: pa.Table

    @classmethod
    def of_columns(cls, numbers: Iterable[int], columns: Iterable[Sequence[str | None]]) -> Self:
        texts = (column if isinstance(column, pa.ChunkedArray) else as_text(column) for column in columns)
        cells = {f"c{index}": pc.utf8_trim_whitespace(text) for index, text in enumerate(texts)}
        return cls(pa.table({"number": np.asarray(numbers, np.int64), **cells}))

    @classmethod
    def of_rows(cls, rows: Sequence[Row]) -> Self:
        columns = zip_longest(*(row.cells for row in rows), fillvalue="")
        return cls.of_columns([row.number for row in rows], columns)

    @property
    def keys(self) -> list[str]:
        return list(self.table.column_names[1:])

    @property
    def columns(self) -> list[pa.ChunkedArray]:
        return list(self.table.columns[1:])

    def __len__(self) -> int:
        return len(self.table)

    def rows(self, start: int, stop: int | None = None) -> list[Row]:
        part = self.table[start:stop].to_pydict().values()
        return [Row(number, cells) for number, *cells in zip(*part, strict=True)]

    def where(self, keep: pa.ChunkedArray) -> Self:
        return self if pc.all(keep).as_py() else replace(self, table=self.table.filter(keep))

    def below(self, number: int) -> Self:
        return replace(self, table=self.table[int(np.searchsorted(self.table["number"], number, "right")) :])

    def without(self, numbers: list[int]) -> Self:
        return self.where(pc.invert(pc.is_in(self.table["number"], pa.array(numbers, pa.int64()))))

    def without_empty_rows(self) -> Self:
        filled = (pc.not_equal(column, "") for column in self.columns)
        return self.where(reduce(pc.or_, filled, pa.repeat(False, len(self))))


def as_text(values: Sequence[str | None]) -> pa.Array:
    return pa.array(values, pa.string()).fill_null("")


def column_names(header: Iterable[str]) -> list[str]:
    """Names that are filled, on one line, and different in more than letter case, as SQL needs them."""
    tidy = [" ".join(unicodedata.normalize("NFC", name).replace("\0", "").split()) for name in header]
    written = {name.lower() for name in tidy}
    names: dict[str, str] = {}
    for position, name in enumerate(tidy, 1):
        if not name or name.lower() in names:
            stem = name or f"column{position}"
            candidates = (stem if copy == 1 else f"{stem}_{copy}" for copy in count(1))
            name = next(new for new in candidates if new.lower() not in names and new.lower() not in written)
        names[name.lower()] = name
    return list(names.values())
