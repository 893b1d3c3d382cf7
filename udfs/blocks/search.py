"""The search: split every group, let the nodes move, merge what does not pay, and keep what is shorter."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int32s, Int64s, Stop
from sqlmine.udfs.bitmaps import pack
from sqlmine.udfs.blocks.encoding import bits_by_block, total_bits
from sqlmine.udfs.blocks.graph import Graph, Grouping, Shape, build_graph, cells_of, group_nodes, single_block
from sqlmine.udfs.blocks.merging import merge_groups
from sqlmine.udfs.blocks.moving import settle
from sqlmine.udfs.blocks.splitting import split_groups
from sqlmine.udfs.job import Job
from sqlmine.udfs.udf import Tables, udf

ATTEMPTS = 2  # A round. They run in parallel.
MOST_SPLITS = 3
MANY_ONES = 500_000
FEW_GROUPS = 32  # Up to here a failed round is followed by deeper splits, which cost little.


class Effort(NamedTuple):
    power_steps: int
    sweeps: int
    progress: float  # A round that adds less than this share to the bits saved has failed.


THOROUGH, BRISK = Effort(8, 8, 0.002), Effort(3, 3, 0.015)


class Attempt(NamedTuple):
    labels: Int64s
    splits: int
    effort: Effort
    max_groups: int
    seed: int
    number: int


class Model(NamedTuple):
    bits: float
    grouping: Grouping


@udf(
    nodes={"node": "INTEGER", "is_item": "BOOLEAN", "group_number": "INTEGER"},
    row_groups={"row_group": "INTEGER", "bitmap": "BLOB"},
    found_blocks={
        **dict.fromkeys(["row_group", "item_group"], "INTEGER"),
        **dict.fromkeys(["n_rows", "n_items", "cells", "ones"], "BIGINT"),
        "bits": "DOUBLE",
    },
    figures=dict.fromkeys(["total_bits", "standard_bits", "row_groups", "item_groups"], "DOUBLE"),
)
def find_blocks(job: Job, counts: Int64s, rows: Int32s, items: Int32s) -> Tables:
    """`counts` are the numbers of rows and of items. A graph has no items: its `items` are rows too."""
    kind = job.options["graph"]
    shape = Shape(kind is None, kind != "undirected", False, job.options["encoding"] == "survey")
    graph = job.run(build_graph, rows, items, int(counts[0]), int(counts[1]), shape)
    standard = single_block(graph)
    grouping = largest_first(graph, search(job, graph, Model(total_bits(standard), standard)))
    first_item = grouping.row_groups if shape.is_matrix else 0
    is_item = np.arange(len(graph.loops)) >= graph.n_rows
    row_groups = range(grouping.row_groups)
    return {
        "nodes": {
            "node": np.arange(len(is_item)) - is_item * graph.n_rows,
            "is_item": is_item,
            "group_number": 1 + grouping.group_of - is_item * first_item,
        },
        "row_groups": {
            "row_group": 1 + np.array(row_groups),
            "bitmap": np.array([pack(grouping.group_of[: graph.n_rows] == group) for group in row_groups]),
        },
        "found_blocks": list_blocks(grouping, first_item),
        "figures": {
            "total_bits": [total_bits(grouping)],
            "standard_bits": [total_bits(standard)],
            "row_groups": [grouping.row_groups],
            "item_groups": [len(grouping.sizes) - first_item],
        },
    }


def search(job: Job, graph: Graph, standard: Model) -> Grouping:
    effort = BRISK if standard.grouping.ones.sum() > MANY_ONES else THOROUGH
    best, failures, started = standard, 0, 0
    while failures < job.options["patience"] and not job.should_stop():
        splits = 1 + (failures % MOST_SPLITS if len(best.grouping.sizes) <= FEW_GROUPS else 0)
        plan = (best.grouping.group_of, splits, effort, job.options["max_groups"], job.options["seed"])
        attempts = [Attempt(*plan, started + number) for number in range(ATTEMPTS)]
        started += ATTEMPTS
        shortest = min([best, *job.map(regroup, graph, attempts)], key=lambda model: model.bits)
        failures = (
            0
            if best.bits - shortest.bits > effort.progress * (standard.bits - shortest.bits)
            else failures + 1
        )
        best = shortest
    return best.grouping


def regroup(graph: Graph, attempt: Attempt, stop: Stop) -> Model:
    grouping = group_nodes(graph, attempt.labels)
    for split in range(attempt.splits):
        seed = (attempt.seed, MOST_SPLITS * attempt.number + split)
        grouping = split_groups(graph, grouping, attempt.effort.power_steps, seed, stop)
        settle(graph, grouping, attempt.effort.sweeps, stop)
    grouping = merge_groups(graph, grouping, attempt.max_groups, stop)
    settle(graph, grouping, attempt.effort.sweeps, stop)
    most_groups = max(grouping.row_groups, len(grouping.sizes) - grouping.row_groups)
    return Model(total_bits(grouping) if most_groups <= attempt.max_groups else np.inf, grouping)


def largest_first(graph: Graph, grouping: Grouping) -> Grouping:
    """Number each side's groups by falling size."""
    groups = np.arange(len(grouping.sizes))
    order = np.lexsort((-grouping.sizes, groups >= grouping.row_groups))
    return group_nodes(graph, np.argsort(order)[grouping.group_of])


def list_blocks(grouping: Grouping, first_item: int) -> dict[str, object]:
    down, across = np.indices(grouping.ones.shape)
    exists = (down < grouping.row_groups) & (across >= (first_item if grouping.shape.is_directed else down))
    rows, items = np.nonzero(exists)
    return {
        "row_group": 1 + rows,
        "item_group": 1 + items - first_item,
        "n_rows": grouping.sizes[rows],
        "n_items": grouping.sizes[items],
        "cells": [cells_of(grouping, (row, item)) for row, item in np.argwhere(exists).tolist()],
        "ones": grouping.ones[exists],
        "bits": bits_by_block(grouping)[exists],
    }
