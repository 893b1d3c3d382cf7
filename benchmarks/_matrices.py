"""Seeded Boolean matrices with known structure, for the benchmarks of blocks and factors."""

import numpy as np
import pyarrow as pa

import sqlmine
from benchmarks.harness import target, with_peak_memory


def as_baskets(matrix):
    """One row an entity, with a list of its items. Unlike pairs, this keeps the entities that have none."""
    offsets = np.append(0, np.cumsum(matrix.sum(axis=1)))
    items = pa.LargeListArray.from_arrays(offsets, matrix.nonzero()[1].astype(np.int32))
    return pa.table({"id": np.arange(len(matrix)), "item": items})


def planted_blocks(seed, n_rows, n_items, groups, inside, outside):
    """Equal diagonal blocks, shuffled: the matrix, and the groups of its rows and of its items."""
    random = np.random.default_rng(seed)
    row_groups, item_groups = (random.permutation(count) % groups for count in (n_rows, n_items))
    draws = random.random((n_rows, n_items), np.float32)
    matrix = np.where(row_groups[:, None] == item_groups, draws < inside, draws < outside)
    return matrix, row_groups, item_groups


def planted_graph(seed, nodes, groups, inside, outside):
    """Equal communities in a directed graph without loops: the matrix, and the group of each node."""
    random = np.random.default_rng(seed)
    labels = random.permutation(nodes) % groups
    matrix = random.random((nodes, nodes)) < np.where(labels[:, None] == labels, inside, outside)
    np.fill_diagonal(matrix, False)
    return matrix, labels


def planted_factors(seed, n_rows, n_items, rank, share, added, removed):
    """Factors that each hold a share of the rows and items: the noisy matrix, and the clean one."""
    random = np.random.default_rng(seed)
    rows, items = random.random((n_rows, rank)) < share, random.random((rank, n_items)) < share
    clean = rows.astype(np.float32) @ items.astype(np.float32) > 0
    draws = random.random(clean.shape, np.float32)
    return np.where(clean, draws >= removed, draws < added), clean


def mine_long_table(miner, n_rows):
    """The seconds that a miner takes on 15 columns of 6 values each, which follow 8 hidden classes."""
    random = np.random.default_rng(0)
    typical = random.integers(6, size=(8, 15), dtype=np.int32)[random.integers(8, size=n_rows)]
    values = np.where(random.random(typical.shape) < 0.7, typical, random.integers(6, size=typical.shape))
    items = pa.FixedSizeListArray.from_arrays((values + 6 * np.arange(15)).astype(np.int32).ravel(), 15)
    with sqlmine.connect() as db:
        db.load("long", pa.table({"id": np.arange(n_rows), "item": items.cast(pa.list_(pa.int32()))}))
        mine = getattr(db, f"mine_{miner}")
        mine(db.sql("FROM long LIMIT 1000"), id="id")
        return mine("long", id="id").seconds


def scale_targets(miner):
    seconds, gigabytes = with_peak_memory(mine_long_table, miner, 1_000_000)
    tenth = mine_long_table(miner, 100_000)
    yield target("1 million rows of 15 items, seconds", seconds, at_most=60)
    yield target("The same, peak GB", gigabytes, at_most=3)
    yield target("The same, times as long as a tenth of the rows", seconds / tenth, at_most=13)
