"""Seeded Boolean matrices with known structure, for the benchmarks of blocks and factors."""

import numpy as np
import pyarrow as pa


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
