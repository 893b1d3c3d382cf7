"""The calls on a run of code tables. Their work is in modules that load Numba, and so are imported late."""

import pyarrow as pa

from sqlmine.core.calls import PREDICTION_COLUMNS, call
from sqlmine.core.options import NewRowsOptions, option
from sqlmine.core.workspace import Workspace

CLASS = {"class": "VARCHAR"}
VERDICT = {"threshold": "DOUBLE", "is_anomaly": "BOOLEAN", "p_value": "DOUBLE"}


class CoverOptions(NewRowsOptions):
    as_class: str | int | None = option(None, "The class whose table covers. Else each row's shortest.")


class ClassOptions(NewRowsOptions):
    prior: bool = option(True, "For code tables: add the bits that name the class, so rare ones need more.")


class AnomalyOptions(NewRowsOptions):
    false_alarms: float = option(0.1, "At most this share of normal rows is over the threshold.", gt=0, lt=1)
    threshold: float | None = option(None, "The score above which a row is an anomaly, if you set your own.")


@call(entity="VARCHAR", **CLASS, pattern="INTEGER", itemset="VARCHAR", bits="DOUBLE", is_unseen="BOOLEAN")
def cover_rows(work: Workspace, options: CoverOptions) -> pa.Table:
    """For a run of code tables: the entries that cover each row, in cover order, with their bits."""
    from sqlmine.miners.code_table import scoring

    return scoring.cover(work, options)


@call(entity="VARCHAR", **CLASS, bits="DOUBLE", probability="DOUBLE")
def row_bits(work: Workspace, options: ClassOptions) -> pa.Table:
    """For a run of code tables: each row's length under every class's table, and that class's probability."""
    from sqlmine.miners.code_table import scoring

    return scoring.lengths(work, options)


@call(**PREDICTION_COLUMNS)
def predict(work: Workspace, options: ClassOptions) -> pa.Table:
    """The class whose table codes each row in the fewest bits, with the first pattern of that cover."""
    from sqlmine.miners.code_table import scoring

    return scoring.classify(work, options)


@call(entity="VARCHAR", **CLASS, bits="DOUBLE", **VERDICT, explanation="VARCHAR")
def find_anomalies(work: Workspace, options: AnomalyOptions) -> pa.Table:
    """For a run of code tables: each row's bits, whether they are too many, and what costs most (OC3)."""
    from sqlmine.miners.code_table import oddities

    return oddities.long_rows(work, options)


@call(
    entity="VARCHAR",
    score="DOUBLE",
    **VERDICT,
    itemset="VARCHAR",
    other_itemset="VARCHAR",
    expected="DOUBLE",
    observed="BIGINT",
)
def unexpected_pairs(work: Workspace, options: AnomalyOptions) -> pa.Table:
    """For a run of code tables: the two parts of each row that go together least, against chance (UpC)."""
    from sqlmine.miners.code_table import oddities

    return oddities.odd_pairs(work, options)


CALLS = (cover_rows, row_bits, find_anomalies, unexpected_pairs)
