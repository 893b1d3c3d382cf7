"""Repeated splits and cross-validation, in the layout of the paper's Table 6."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from sqlmine.core.calls import call
from sqlmine.core.columns import choose_columns
from sqlmine.core.entities import read_entities
from sqlmine.core.sources import Source, open_source
from sqlmine.core.workspace import Workspace
from sqlmine.miners.pattern_pairs.options import EvaluationOptions
from sqlmine.miners.pattern_pairs.setup import monotone_classes, read_target, require_search_memory
from sqlmine.udfs.arrays import Floats

if TYPE_CHECKING:
    from sqlmine.udfs.pattern_pairs.folds import Split

SPLITS_AT_ONCE = 4  # Each holds its own encoding of the table.


@call(
    mode="VARCHAR",
    **{"class": "VARCHAR"},
    tested="BIGINT",
    true_percent="DOUBLE",
    false_percent="DOUBLE",
    unrecognised_percent="DOUBLE",
    true_sd="DOUBLE",
)
def evaluate_pattern_pairs(work: Workspace, options: EvaluationOptions) -> pa.Table:
    """Test pattern pairs on splits or folds: percent true, false and unrecognised, by mode and class."""
    from sqlmine.udfs.pattern_pairs.decision import MODES
    from sqlmine.udfs.pattern_pairs.folds import count_outcomes

    source = open_source(work, options.source)
    work.options["holdout"] = 0.0
    read_entities(work, source, options.id)
    classes = read_target(work, source, options)
    labels, weights = (np.array(lists[0].values) for lists in work.arrow("labels_and_weights").columns)
    splits, counts = encoded_splits(work, source, classes, weights, options), []
    while batch := list(islice(splits, SPLITS_AT_ONCE)):
        counts += work.job.map(count_outcomes, labels, batch)
    indices = dict(zip(("split", "mode", "class_index"), np.indices(np.shape(counts)[:3]), strict=True))
    outcomes = dict(
        zip(("correct", "wrong", "unrecognised"), np.moveaxis(np.array(counts), 3, 0), strict=True)
    )
    work.register("outcomes", pa.table({name: grid.ravel() for name, grid in (indices | outcomes).items()}))
    return work.arrow("evaluation", modes=MODES)


def encoded_splits(
    work: Workspace, source: Source, classes: list[str], weights: Floats, options: EvaluationOptions
) -> Iterator["Split"]:
    """The table is encoded anew for each split, so that tested rows shape neither bins nor categories."""
    from sqlmine.core.encoding import encode_table
    from sqlmine.udfs.pattern_pairs.folds import Split
    from sqlmine.udfs.pattern_pairs.settings import settings_of

    names = choose_columns(work, source, [options.target])
    work.options["holdout"] = 1 / options.folds if options.folds else options.holdout or 0.5
    for repeat in range(options.splits or (1 if options.folds else 20)):
        work.options["seed"] = options.seed + repeat
        for fold in range(options.folds or 1):
            columns = encode_table(work, read_entities(work, source, options.id, fold=fold), names)
            require_search_memory(work, len(classes))
            rises_with = np.array(monotone_classes(source, columns, classes, options), np.int32)
            yield Split(work.job.table, settings_of(work.job, weights, rises_with))
