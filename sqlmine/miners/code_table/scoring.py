"""The stages of cover_rows, row_bits and predict."""

import numpy as np
import pyarrow as pa

from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, suggestion
from sqlmine.miners.code_table.stored import StoredRun, computing, open_stored, register
from sqlmine.miners.code_table.uses import ClassOptions, CoverOptions
from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.code_table.coding import bits_by_table, cover_by, leading, shares_of, shortest_tables
from sqlmine.udfs.lists import Lists

BYTES_PER_LENGTH = 40


def cover(work: Workspace, options: CoverOptions) -> pa.Table:
    run = open_stored(work, options.run)
    rows = run.read(options)
    if options.as_class is None:
        with computing(work) as job:
            tables = shortest_tables(job, run.coders(), rows)
    else:
        tables = np.full(rows.size, find_class(run, str(options.as_class)))
    covers = cover_by(run.coders(), rows, tables)
    run.name_words(covers)
    register(work, "covers", position=covers.words.owners(), word=covers.words.values)
    return work.arrow("cover_rows")


def lengths(work: Workspace, options: ClassOptions) -> pa.Table:
    run = open_stored(work, options.run)
    bits, shares = weigh_classes(run, run.read(options), options.prior)
    positions, tables = np.indices(bits.shape, np.int32).reshape(2, -1)
    register(work, "lengths", position=positions, table_index=tables, bits=bits.ravel(), share=shares.ravel())
    return work.arrow("row_bits")


def classify(work: Workspace, options: ClassOptions) -> pa.Table:
    run = open_stored(work, options.run)
    if run.record.parameters["target"] is None:
        raise SqlmineError(f"The run {options.run!r} has no classes to predict. Mine it with a target.")
    rows = run.read(options)
    _, shares = weigh_classes(run, rows, options.prior)
    covers = cover_by(run.coders(), rows, shares.argmax(axis=1))
    run.name_words(covers)
    chosen = {"table_index": shares.argmax(axis=1), "share": shares.max(axis=1)}
    register(work, "chosen", position=np.arange(rows.size), word=leading(covers.words, 1)[0], **chosen)
    return work.arrow("predict")


def weigh_classes(run: StoredRun, rows: Lists, prior: bool) -> tuple[Floats, Floats]:
    """[row, table] the bits, and the probabilities."""
    run.work.require_memory(BYTES_PER_LENGTH * rows.size * len(run.tables), "Take the rows a part at a time")
    with computing(run.work) as job:
        bits = bits_by_table(job, run.coders(), rows)
    return bits, shares_of(bits + run.class_bits() if prior else bits)


def find_class(run: StoredRun, name: str) -> int:
    names = [table.name for table in run.tables if table.name is not None]
    if name not in names:
        raise SqlmineError(f"The run {run.record.name!r} has no class {name!r}.{suggestion(name, names)}")
    return names.index(name)
