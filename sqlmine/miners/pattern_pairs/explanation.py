"""The paper's four questions: why this class, how sure, by which columns, and how far from another."""

import pyarrow as pa

from sqlmine.core.calls import call
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.pattern_pairs.options import DistanceOptions, ExplainOptions
from sqlmine.miners.pattern_pairs.prediction import open_rows, prediction_select
from sqlmine.miners.pattern_pairs.setup import class_index

EXPLAINED = {"entity": "VARCHAR", "prediction": "VARCHAR"}


def predict_chosen_rows(work: Workspace, options: ExplainOptions) -> None:
    """Later stages can read `rows`, and `predicted`: position, entity and the columns of `predict`."""
    open_rows(work, options)
    if options.entities is not None:
        if unknown := work.fetch("unknown_entities"):
            raise SqlmineError(f"The source has no row with the id {unknown[0][0]!r}.")
        work.stage("chosen_rows", into="rows")
    select = prediction_select(work, work.names["rows"], ["sqlmine_position"], options.mode)
    work.stage("predict", into="predicted", prediction=select)


@call(
    **EXPLAINED,
    pattern="INTEGER",
    **{"class": "VARCHAR"},
    fires="VARCHAR",
    weight="DOUBLE",
    description="VARCHAR",
)
def explain_pairs(work: Workspace, options: ExplainOptions) -> pa.Table:
    """Why this class? The pairs that fire on each row, those for its predicted class first."""
    predict_chosen_rows(work, options)
    work.define("firing")
    return work.arrow("explain_pairs")


@call(
    **EXPLAINED,
    probability="DOUBLE",
    level="INTEGER",
    meaning="VARCHAR",
    level_accuracy="DOUBLE",
    level_tested="BIGINT",
)
def explain_confidence(work: Workspace, options: ExplainOptions) -> pa.Table:
    """How sure? Each row's level, and how often that level was right in the run's cross-validation."""
    predict_chosen_rows(work, options)
    return work.arrow("explain_confidence")


@call(**EXPLAINED, attribute="VARCHAR", votes_for="DOUBLE", votes_against="DOUBLE", influence="DOUBLE")
def explain_columns(work: Workspace, options: ExplainOptions) -> pa.Table:
    """Which columns matter? Each firing pair's weight, shared among the columns of its main conditions."""
    predict_chosen_rows(work, options)
    work.define("firing")
    return work.arrow("explain_columns")


@call(
    **EXPLAINED,
    becomes="VARCHAR",
    distance="INTEGER",
    proven="BOOLEAN",
    attribute="VARCHAR",
    value="VARCHAR",
    change="VARCHAR",
    predicate="VARCHAR",
)
def explain_distance(work: Workspace, options: DistanceOptions) -> pa.Table:
    """How far from another class? The fewest changes that turn each row's decision, one a result row."""
    from sqlmine.udfs.pattern_pairs.adapters import find_nearest

    predict_chosen_rows(work, options)
    if options.towards is not None:
        class_index(options.towards, [voters.name for voters in work.names["voters"]], "towards")
    columns = work.fetch("ranges_by_column")
    if not columns:
        raise SqlmineError(f"The run {options.run!r} has no pairs, so no change can turn a decision.")
    work.stage("row_ranges", columns=columns)
    work.define("range_failures")
    work.search("search_nearest", find_nearest)
    return work.arrow("explain_distance")
