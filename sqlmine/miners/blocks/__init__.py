"""Blocks: groups of entities and of items, or of a graph's nodes, that cut the data into even blocks."""

from typing import Literal, Self

from pydantic import model_validator

from sqlmine.core.baskets import find_item_column, is_list
from sqlmine.core.calls import Miner
from sqlmine.core.entities import limit_bitmaps, read_entities
from sqlmine.core.matrices import Matrix, MatrixOptions, read_matrix
from sqlmine.core.options import option
from sqlmine.core.sources import Source, open_source, quoted, store
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

BYTES_PER_CELL = 70
BYTES_PER_NODE = 200
BYTES_PER_PAIR = 100  # Of groups, which a split doubles.


class BlockOptions(MatrixOptions):
    graph: Literal["directed", "undirected"] | None = option(
        None, "Read each row as an edge from id to item, and find one grouping of the nodes."
    )
    encoding: Literal["partition", "survey"] = option(
        "partition", "The survey's code does not charge for who is in which group, so it also cuts up noise."
    )
    max_groups: int = option(100, "The most groups of entities, and the most of items.", ge=1, le=2_000)
    max_outliers: int = option(
        100, "How many of the ones that cost most to keep as outliers.", ge=0, lt=2**31
    )
    patience: int = option(3, "Stop after this many rounds in a row without progress.", ge=1, le=1_000)

    @model_validator(mode="after")
    def check_graph(self) -> Self:
        if self.graph and not (self.id and self.item):
            raise ValueError("graph needs the two ends of an edge, as in id := 'sender', item := 'receiver'.")
        return self


def mine(work: Workspace, options: BlockOptions) -> None:
    """Group the entities and the items, or a graph's nodes, so that the blocks between groups are even."""
    from sqlmine.udfs.blocks.search import find_blocks

    source = open_source(work, options.source)
    matrix = read_graph(work, source, options) if options.graph else read_matrix(work, source)
    work.require_memory(needed_bytes(matrix, options), "Mine a sample of the rows or lower max_groups")
    work.search("core/matrix_search", find_blocks, matrix=matrix)
    work.stage("members")
    work.stage("ranked")
    [(n_dense,)] = work.fetch("dense_count")
    limit_bitmaps(work, work.names["population"], n_dense)
    record_figures(work, options)


def read_graph(work: Workspace, source: Source, options: BlockOptions) -> Matrix:
    """Every node is an entity and an item. The run's source is a view in which each node occurs as an id."""
    item = str(find_item_column(work, source))
    ends = {"id": quoted(source, options.id, "id"), "item": quoted(source, item, "item")}
    edges = work.text("edges", table=source.name, is_list=is_list(source, item), **ends)
    nodes = read_entities(work, store(work, edges, source.label, as_view=True), options.id, unique=False)
    work.define("core/basket_cells", item=ends["item"], is_list=False)
    work.define("node_items", into="items")
    [(n_edges,)] = work.fetch("edge_count")
    if not n_edges:
        raise SqlmineError(f"{source.label} has no row with both ends of an edge.")
    return Matrix(nodes.count, 0, n_edges)


def needed_bytes(matrix: Matrix, options: BlockOptions) -> float:
    row_groups, item_groups = (
        min(2 * options.max_groups, count) for count in (matrix.n_rows, matrix.n_items)
    )
    nodes, pairs = matrix.n_rows + matrix.n_items, (row_groups + item_groups) ** 2
    return BYTES_PER_CELL * matrix.n_cells + BYTES_PER_NODE * nodes + BYTES_PER_PAIR * pairs


def record_figures(work: Workspace, options: BlockOptions) -> None:
    [figures] = work.arrow("core/all_rows", table=work.names["figures"]).to_pylist()
    work.metrics.update(figures)
    most_groups = max(figures["row_groups"], figures["item_groups"])
    if most_groups >= options.max_groups:
        work.notes.append(f"The search reached max_groups, {options.max_groups:,}; more may save more bits.")
    elif most_groups == 1 and work.job.status == "complete":
        work.notes.append("No grouping shortens the description, so the data is one block.")


MINER = Miner(mine, main="blocks")
