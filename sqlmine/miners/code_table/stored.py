"""What every use of a run starts from: its stored tables, and rows read as its items."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.core.baskets import find_item_column, is_list
from sqlmine.core.entities import read_entities
from sqlmine.core.fingerprints import require_mined_rows
from sqlmine.core.interrupts import searching
from sqlmine.core.new_rows import open_new_source, read_new_rows, spell_numbers
from sqlmine.core.numbers import is_number
from sqlmine.core.options import NewRowsOptions
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.statements import Sql, identifier
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s
from sqlmine.udfs.code_table.coding import Coder, Covers, escaping_coders
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.search import settings_of
from sqlmine.udfs.job import Job
from sqlmine.udfs.lists import Lists, rows_from_cells

BYTES_PER_CELL = 40


class StoredTable(NamedTuple):
    """Item i has the code i, and pattern j the code n_known + j."""

    name: str | None  # its class
    n_entities: int
    patterns: Lists
    usages: Int64s  # [code]
    supports: Int64s  # [code]


class OwnRows(NamedTuple):
    """The rows of the run's source. One that was added after the run is neither mined nor held out."""

    rows: Lists
    mined: Flags
    held_out: Flags


@dataclass
class StoredRun:
    """Later stages can read `tables`, `alphabet` and, for a wide table, `attributes`."""

    work: Workspace
    record: RunRecord
    tables: list[StoredTable]
    n_known: int  # The items of the run's alphabet,
    n_items: int  # and with them those that were first seen in the rows read since.

    @property
    def is_wide(self) -> bool:
        return self.record.parameters["item"] is None

    @property
    def settings(self) -> Settings:
        return settings_of(self.record.parameters)

    def coders(self) -> list[Coder]:
        """For the rows read so far."""
        tables = [(table.patterns, table.usages) for table in self.tables]
        return escaping_coders(tables, self.n_items - self.n_known)

    def class_bits(self) -> Floats:
        """[table] the bits that name its class."""
        sizes = np.array([table.n_entities for table in self.tables])
        return np.asarray(np.log2(sizes.sum() / sizes))

    def read(self, options: NewRowsOptions) -> Lists:
        """A source's rows, by position. Later stages can read its `entities` and `rows`."""
        self.open(options)
        return self.read_cells("cells", self.n_items)

    def read_cells(self, stage: str, n_values: int) -> Lists:
        """By position, the values that a stage lists as (position, value)."""
        cells = self.work.arrow(stage)
        self.work.require_memory(BYTES_PER_CELL * len(cells), "Take the rows a part at a time")
        positions, values = (np.require(column.to_numpy(), np.int32, "W") for column in cells.columns)
        return rows_from_cells(positions, values, self.work.names["population"].count, n_values)

    def open(self, options: NewRowsOptions) -> None:
        if self.is_wide:
            read_new_rows(self.work, self.record, options, self.work.define("categories"))
        else:
            self.open_baskets(options)

    def open_baskets(self, options: NewRowsOptions) -> None:
        work, source = self.work, open_new_source(self.work, self.record, options)
        item = source.column(self.record.parameters["item"], f"the run {self.record.name!r} needs it")
        work.options.update(item=item, id=options.id or source.find(self.record.id_column))
        find_item_column(work, source)
        read_entities(work, source, work.options["id"], unique=False)
        cells = work.define("core/basket_cells", item=identifier(item), is_list=is_list(source, item))
        given, spellings = source.columns[item], None
        mined = dict(work.fetch("core/roles")).get(self.record.parameters["item"])
        if given != mined and is_number(given.partition("[")[0]):
            spellings = spell_numbers(work, cells, "value", work.define("item_names"), named=item)
        work.stage("basket_values", spellings=spellings)
        work.stage("grown_alphabet", into="alphabet")
        [(self.n_items, _)] = work.fetch("alphabet_sizes")

    def open_own(self) -> None:
        require_mined_rows(self.work, self.record)
        self.open(NewRowsOptions(run=self.record.name))

    def read_own(self) -> OwnRows:
        self.open_own()
        rows = self.read_cells("cells", self.n_items)
        return OwnRows(rows, *(column.to_numpy() for column in self.work.arrow("own_entities").columns))

    def name_itemsets(self, itemsets: Lists, **columns: Any) -> Sql:
        """Later stages can read `words`: word (from 0), itemset (as text), items, and the given columns."""
        items = pa.LargeListArray.from_arrays(itemsets.starts, itemsets.values)
        register(self.work, "itemsets", word=np.arange(itemsets.size), items=items, **columns)
        return self.work.stage("words")

    def name_words(self, covers: Covers) -> None:
        self.name_itemsets(covers.itemsets, bits=covers.bits, table_index=covers.tables)


def open_stored(work: Workspace, name: str) -> StoredRun:
    record = open_run(work, name, "code_table")
    work.folder = "code_table/uses"
    work.names.update(parameters=record.parameters, attributes=None)
    if record.parameters["item"] is None:
        work.names["attributes"] = work.arrow("attributes").to_pylist()
    work.stage("tables")
    work.define("alphabet")
    [(n_items, n_known)] = work.fetch("alphabet_sizes")
    if not n_known:
        raise SqlmineError(f"The run {name!r} has no items, so it cannot code rows.")
    work.define("entries")
    entries = work.arrow("entries")
    indices = entries["table_index"].to_numpy()
    tables = [
        stored_table(its_class, n_entities, entries.filter(indices == index), n_known)
        for index, its_class, n_entities in work.fetch("table_list")
    ]
    return StoredRun(work, record, tables, n_known, n_items)


def stored_table(name: str | None, n_entities: int, entries: pa.Table, n_known: int) -> StoredTable:
    items = entries["items"].combine_chunks()
    itemsets = Lists(np.array(items.offsets, np.int64), np.array(items.values, np.int32))
    is_pattern = itemsets.lengths() > 1
    codes: Int32s = np.where(
        is_pattern, n_known + np.arange(itemsets.size), itemsets.values[itemsets.starts[:-1]]
    )
    usages, supports = np.zeros((2, n_known + np.count_nonzero(is_pattern)), np.int64)
    usages[codes], supports[codes] = entries["usage"], entries["support"]
    return StoredTable(name, n_entities, itemsets.take(is_pattern), usages, supports)


def register(work: Workspace, name: str, /, **columns: Any) -> None:
    work.register(name, pa.table(columns))


@contextmanager
def computing(work: Workspace) -> Iterator[Job]:
    """The call's job, open to an interrupt. Only a run can say that it is partial, so this raises."""
    with searching(work.job):
        yield work.job
    if work.job.status == "interrupted":
        raise KeyboardInterrupt
