"""The stages of impute and synthesize, which both turn items back into values."""

import numpy as np
import pyarrow as pa

from sqlmine.core.sources import check_writable_table
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.code_table.stored import StoredRun, computing, open_stored, register
from sqlmine.miners.code_table.uses import ImputeOptions, SynthesisOptions
from sqlmine.udfs.arrays import Int32s
from sqlmine.udfs.code_table.coding import concatenate
from sqlmine.udfs.code_table.completion import NO_ITEM, Problem, complete
from sqlmine.udfs.code_table.synthesis import Recipe, generate
from sqlmine.udfs.lists import Lists, group

QUANTILES = 63  # Of each range of numbers. The middle one is its median.
BYTES_PER_CELL = 100


def fill_gaps(work: Workspace, options: ImputeOptions) -> pa.Table:
    run = open_stored(work, options.run)
    if not run.is_wide:
        raise SqlmineError(f"The run {options.run!r} was mined from baskets, which have no missing values.")
    work.names["schema"].require(work, to_write=options.save_as is not None)
    table = options.save_as and check_writable_table(work, options.save_as, options.replace)
    read_values(run)
    rows = run.read(options)
    gaps = run.read_cells("gaps", len(work.names["attributes"]))
    with computing(work) as job:
        items, shares = complete(job, Problem(rows, gaps, choices_of(run), run.coders(), run.class_bits()))
    register(
        work, "completions", position=gaps.owners(), column_index=gaps.values, item_index=items, share=shares
    )
    work.stage("imputed")
    if table:
        work.execute("core/load", table=table, rows=completed_rows(work), replace=options.replace)
    return work.arrow("impute")


def completed_rows(work: Workspace) -> Sql:
    """The source with its gaps filled. A column keeps its type, unless that cannot hold what is filled in."""
    source, casts = work.names["population"].source, work.names["casts"]
    columns = [source.find(attribute["name"]) for attribute in work.names["attributes"]]
    widened = {}
    for index, column in enumerate(columns):
        if column in casts and casts[column].given != casts[column].wanted:
            [(misfit, would_round)] = work.fetch("misfits", index=index, column=column, cast=casts[column])
            if misfit is not None and would_round:
                raise SqlmineError(
                    f"The column {column!r} cannot hold {misfit}, and as DOUBLE its values would be rounded. "
                    "Cast it to a type that holds both."
                )
            if misfit is not None:
                widened[column] = casts[column]
    return work.define("completed", columns=columns, rows=work.define("core/aligned_rows", casts=widened))


def draw_rows(work: Workspace, options: SynthesisOptions) -> pa.Table:
    run = open_stored(work, options.run)
    table = check_writable_table(work, options.name, options.replace)
    read_values(run)
    n_mined = sum(own.n_entities for own in run.tables)
    n_rows, random = options.n_entities or n_mined, np.random.default_rng(options.seed)
    n_cells = sum(own.supports[: run.n_known].sum() for own in run.tables) * n_rows / n_mined
    work.require_memory(BYTES_PER_CELL * (n_cells + n_rows), "Ask for fewer entities")
    sizes = random.multinomial(n_rows, np.exp2(-run.class_bits()))
    with computing(work) as job:
        recipes = (Recipe(own.patterns, own.usages, own.supports, own.n_entities) for own in run.tables)
        parts = [
            job.run(generate, recipe, slots_of(run), size, random, job.stop)
            for recipe, size in zip(recipes, sizes, strict=True)
        ]
    order = random.permutation(n_rows)
    rows, tables = concatenate(parts).take(order), np.repeat(np.arange(len(sizes)), sizes)[order]
    register(work, "drawn", position=np.arange(n_rows), table_index=tables)
    draws = random.integers(QUANTILES, size=len(rows.values), dtype=np.int8)
    register(work, "drawn_cells", position=rows.owners(), item_index=rows.values, draw=draws)
    select = work.define(
        "synthetic_rows" if run.is_wide else "synthetic_baskets", id_column=run.record.id_column
    )
    work.execute("core/load", table=table, rows=select, replace=options.replace)
    return pa.table({"name": [options.name], "n_entities": [n_rows]})


def read_values(run: StoredRun) -> None:
    """Later stages can read `item_values`: the mined values that each item stands for, as text."""
    run.open_own()
    if run.is_wide:
        run.work.stage("item_values", levels=[(index + 0.5) / QUANTILES for index in range(QUANTILES)])


def slots_of(run: StoredRun) -> Int32s:
    """[item] its column in a wide table, or else itself."""
    slots = np.arange(run.n_known, dtype=np.int32)
    for column, attribute in enumerate(run.work.names["attributes"] or ()):
        slots[[condition["index"] for condition in attribute["conditions"]]] = column
    return slots


def choices_of(run: StoredRun) -> Lists:
    attributes = run.work.names["attributes"]
    flags = np.flatnonzero([attribute["is_flag"] for attribute in attributes]).astype(np.int32)
    items = np.append(np.full_like(flags, NO_ITEM), np.arange(run.n_known, dtype=np.int32))
    return group(np.append(flags, slots_of(run)), items, len(attributes))
