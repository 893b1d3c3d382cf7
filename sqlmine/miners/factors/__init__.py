"""Factors: overlapping sets of entities by items, whose union is the data but for a list of corrections."""

from typing import Literal

from sqlmine.core.calls import Miner
from sqlmine.core.matrices import Matrix, MatrixOptions, read_matrix
from sqlmine.core.options import option
from sqlmine.core.sources import open_source
from sqlmine.core.workspace import Workspace

BYTES_PER_CELL = 50
BITMAP_COPIES = 4  # In the kernel, in Arrow, in a scratch table and in the result.
MANY_ROWS = 20_000


class FactorOptions(MatrixOptions):
    encoding: Literal["per_item", "pooled"] = option(
        "per_item",
        "How missed ones are coded. Pooled also makes factors of items that are merely frequent.",
    )
    max_patterns: int = option(200, "The highest rank.", ge=1, le=100_000)
    starts: int | None = option(
        None, "Searches, of which the best is kept. By default 4, and 2 on over 20,000 entities.", ge=1, le=6
    )


def mine(work: Workspace, options: FactorOptions) -> None:
    """Factorise a Boolean matrix, at the rank that describes it in the fewest bits."""
    from sqlmine.udfs.factors.adapter import find_factors

    matrix = read_matrix(work, open_source(work, options.source))
    work.options["starts"] = options.starts or (2 if matrix.n_rows > MANY_ROWS else 4)
    work.require_memory(needed_bytes(matrix, options), "Filter out rare items or mine a sample of the rows")
    work.search("core/matrix_search", find_factors, matrix=matrix)
    work.define("ranked")
    [figures] = work.arrow("core/all_rows", table=work.names["figures"]).to_pylist()
    work.metrics.update(figures)
    if figures["rank"] >= options.max_patterns:
        work.notes.append(
            f"The search reached max_patterns, {options.max_patterns:,}; more may save more bits."
        )
    elif not figures["rank"] and work.job.status == "complete":
        work.notes.append("No factor shortens the description, so every one is a correction.")


def needed_bytes(matrix: Matrix, options: FactorOptions) -> float:
    """Each item has a bitmap of its ones, and one of its cover."""
    bitmaps = 2 * matrix.n_items + BITMAP_COPIES * min(options.max_patterns, matrix.n_cells)
    return BYTES_PER_CELL * matrix.n_cells + bitmaps * matrix.n_rows / 8


MINER = Miner(mine, main="factors")
