"""The calls on a run of code tables. Their work is in modules that load Numba, and so are imported late."""

from typing import Any, ClassVar

import pyarrow as pa

from sqlmine.core.calls import PREDICTION_COLUMNS, call, writes
from sqlmine.core.options import REQUIRED, MineOptions, NewRowsOptions, RunOptions, option, same_as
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


class GroupOptions(NewRowsOptions):
    source: Any = option(None, "Other rows, compared as one more group. Else just the run's classes.")


class ChangeOptions(NewRowsOptions):
    order_by: str | None = option(None, "The column that orders the stream, such as a time. Else the id.")
    block_size: int | None = option(
        None, "The rows judged at a time. By default 200 or more.", ge=40, lt=2**31
    )
    min_difference: float = option(0.02, "The least share of extra bits that counts as a change.", ge=0)


class ImputeOptions(NewRowsOptions):
    save_as: str | None = option(None, "A table to make: the source with its gaps filled.", min_length=1)
    replace: bool = option(False, "Replace a table of the same name.")


class SynthesisOptions(RunOptions):
    positional: ClassVar[tuple[str, ...]] = ("run", "name")

    name: str = option(REQUIRED, "The name of the new table.", min_length=1)
    n_entities: int | None = option(None, "How many rows or baskets. Else as many as mined.", ge=1, lt=2**31)
    seed: int = same_as(MineOptions, "seed")
    replace: bool = same_as(ImputeOptions, "replace")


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


@call(**CLASS, other_class="VARCHAR", dissimilarity="DOUBLE", excess="DOUBLE")
def dissimilarity(work: Workspace, options: GroupOptions) -> pa.Table:
    """For a run of code tables: how far apart its classes are, or its rows and other ones."""
    from sqlmine.miners.code_table import comparing

    return comparing.distances(work, options)


@call(
    itemset="VARCHAR",
    scope="VARCHAR",
    **CLASS,
    usage="BIGINT",
    support="BIGINT",
    share="DOUBLE",
    saved_bits="DOUBLE",
)
def diffnorm(work: Workspace, options: GroupOptions) -> pa.Table:
    """For a run of code tables: which patterns its classes share, and which are one's own (DiffNorm)."""
    from sqlmine.miners.code_table import comparing

    return comparing.shared_patterns(work, options)


@call(
    step="BIGINT",
    entity="VARCHAR",
    starts_at="VARCHAR",
    difference="DOUBLE",
    z_score="DOUBLE",
    rising="VARCHAR",
    falling="VARCHAR",
)
def change_points(work: Workspace, options: ChangeOptions) -> pa.Table:
    """For a run of code tables: where a stream of rows starts to need another table (StreamKrimp)."""
    from sqlmine.miners.code_table import comparing

    return comparing.changes(work, options)


@call(entity="VARCHAR", attribute="VARCHAR", value="VARCHAR", item="VARCHAR", probability="DOUBLE")
def impute(work: Workspace, options: ImputeOptions) -> pa.Table:
    """For a run of code tables on a wide table: each missing value, as its row's shortest completion."""
    from sqlmine.miners.code_table import filling

    return filling.fill_gaps(work, options)


@writes
@call(name="VARCHAR", n_entities="BIGINT")
def synthesize(work: Workspace, options: SynthesisOptions) -> pa.Table:
    """Make a table of rows drawn from a run's code tables. They can give the mined rows away."""
    from sqlmine.miners.code_table import filling

    return filling.draw_rows(work, options)


CALLS = (
    cover_rows,
    row_bits,
    find_anomalies,
    unexpected_pairs,
    dissimilarity,
    diffnorm,
    change_points,
    impute,
    synthesize,
)
