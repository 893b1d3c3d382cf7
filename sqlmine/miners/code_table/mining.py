"""The stages of mine_code_table."""

import pyarrow as pa

from sqlmine.core.baskets import find_item_column, read_baskets
from sqlmine.core.entities import BITMAP_BYTES, Entities, read_classes, read_entities
from sqlmine.core.sources import Source, open_source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.code_table.options import CodeTableOptions

FEWEST_PATTERNS = 100
MOST_CLASSES = 1_000
FINE_BINS = 100  # Of equal frequency. A histogram's cuts are among theirs.
MOST_CATEGORIES = 2_000
BYTES_PER_CELL = 60
BITMAP_COPIES = 5  # On their way from the kernel through Arrow and scratch tables to the result.


def mine(work: Workspace, options: CodeTableOptions) -> None:
    """Find the itemsets that together describe baskets, or the rows of a wide table, in the fewest bits."""
    source = open_source(work, options.source)
    item = find_item_column(work, source, options.target)
    entities = read_entities(work, source, options.id, unique=item is None)
    limit_patterns(work, entities, count_tables(work, source, options.target))
    work.define("class_list")
    if item is None:
        mine_wide_table(work, entities, options)
    else:
        mine_baskets(work, source, item)
    work.stage("members")
    record_figures(work, options)


def count_tables(work: Workspace, source: Source, target: str | None) -> int:
    n_tables = 1 if target is None else len(read_classes(work, source, target))
    if n_tables > MOST_CLASSES:
        raise SqlmineError(f"{target!r} has {n_tables:,} classes, over {MOST_CLASSES:,}. Group its values.")
    return n_tables


def limit_patterns(work: Workspace, entities: Entities, n_tables: int) -> None:
    """Each pattern has two bitmaps of all entities, and on long tables these outweigh all else."""
    pattern_bytes = 2 * entities.bits // 8
    if work.options["max_patterns"] is None:
        work.options["max_patterns"] = max(FEWEST_PATTERNS, BITMAP_BYTES // pattern_bytes // n_tables)
    most = min(work.options["max_patterns"] * n_tables, entities.count)
    work.require_memory(BITMAP_COPIES * most * pattern_bytes, "Lower max_patterns")


def mine_baskets(work: Workspace, source: Source, item: str) -> None:
    from sqlmine.udfs.code_table.search import search_baskets

    _, n_cells = read_baskets(work, source, item)
    work.require_memory(BYTES_PER_CELL * n_cells, "Mine a sample of the baskets")
    work.search("search_baskets", search_baskets)


def mine_wide_table(work: Workspace, entities: Entities, options: CodeTableOptions) -> None:
    from sqlmine.core.columns import choose_columns
    from sqlmine.core.encoding import describe_conditions, encode_table
    from sqlmine.udfs.code_table.items import extents_of
    from sqlmine.udfs.code_table.search import search_table

    if options.binning is None:  # A histogram's widest bin is where most rows are, and so hides the classes.
        work.options["binning"] = "equal_frequency" if options.target else "mdl"
    names = choose_columns(work, entities.source, [options.target])
    columns = encode_table(work, entities, names, FINE_BINS, MOST_CATEGORIES)
    booleans = [index for index, column in enumerate(columns) if column.read_as == "boolean"]
    if options.false_items is None:
        work.options["false_items"] = len(booleans) < len(columns)
    only_true = [] if work.options["false_items"] else booleans
    n_cells = entities.count * (len(columns) - len(only_true))
    work.require_memory(BYTES_PER_CELL * n_cells, "Mine fewer columns or a sample of the rows")
    extents = extents_of(work.job.table, [column.sample for column in columns])
    work.register("extents", pa.table({"extents": [extents.ravel()]}))
    work.search("search_table", search_table, only_true=only_true)
    describe_conditions(work, work.names["ranges"], into="described")
    work.define("table_items", into="items")


def record_figures(work: Workspace, options: CodeTableOptions) -> None:
    [figures] = work.arrow("figures").to_pylist()
    most_patterns, most_candidates = figures.pop("most_patterns"), figures.pop("most_candidates")
    work.metrics.update(figures)
    if most_patterns >= work.options["max_patterns"]:
        work.notes.append(f"The search stopped at max_patterns, {most_patterns:,}; more may save more bits.")
    if options.algorithm == "krimp" and most_candidates >= options.max_candidates:
        work.notes.append(
            f"Krimp stopped at max_candidates, {most_candidates:,}; rarer itemsets were not tried."
        )
    if not most_patterns and work.job.status == "complete":
        work.notes.append("No itemset shortens the description, so the code table holds single items only.")
