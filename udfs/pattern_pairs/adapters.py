"""The UDFs that the stages call."""

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s
from sqlmine.udfs.job import Job
from sqlmine.udfs.pattern_pairs.decision import LEVELS, MODES, decide
from sqlmine.udfs.pattern_pairs.distance import Ballot, Ranges, find_routes
from sqlmine.udfs.pattern_pairs.folds import Study, fit_and_calibrate
from sqlmine.udfs.pattern_pairs.literals import NO_CLASS
from sqlmine.udfs.pattern_pairs.model import Model, count_votes, firing
from sqlmine.udfs.pattern_pairs.settings import settings_of
from sqlmine.udfs.table import CONDITION_COLUMNS, Table
from sqlmine.udfs.udf import Tables, udf

ROWS_A_TASK = 32


@udf(
    found_pairs={
        "found": "INTEGER",
        "class_index": "INTEGER",
        "points": "BIGINT",
        "prime": "BLOB",
        "spanned": "BLOB",
    },
    found_literals={"found": "INTEGER", "is_main": "BOOLEAN", **CONDITION_COLUMNS},
    found_levels={
        "mode": "VARCHAR",
        "scale": "DOUBLE",
        "level": "INTEGER",
        "tested": "BIGINT",
        "correct": "BIGINT",
    },
    found_holdout={"correct": "BIGINT"},
)
def find_pairs(
    job: Job, positions: Int32s, classes: Int32s, class_weights: Floats, rises_with: Int32s
) -> Tables:
    labels = np.empty_like(classes)
    labels[positions] = classes
    model, calibrations = fit_and_calibrate(job, Study(labels, settings_of(job, class_weights, rises_with)))
    primes, spanned = firing(model, job.table.codes)
    pairs, literals = np.nonzero(model.spanned)
    return {
        "found_pairs": {
            "found": np.arange(len(primes)),
            "class_index": model.labels,
            "points": model.points,
            "prime": primes,
            "spanned": spanned,
        },
        "found_literals": {
            "found": pairs,
            "is_main": model.primes[pairs, literals],
            **{name: field[literals] for name, field in model.literals._asdict().items()},
        },
        "found_levels": {
            "mode": [mode for mode in MODES for _ in range(LEVELS)],
            "scale": np.repeat([calibration.scale for calibration in calibrations], LEVELS),
            "level": np.tile(np.arange(1, LEVELS + 1), len(MODES)),
            "tested": np.concatenate([calibration.rows for calibration in calibrations]),
            "correct": np.concatenate([calibration.correct for calibration in calibrations]),
        },
        "found_holdout": {"correct": [count_correct(model, job.table, labels, len(class_weights))]},
    }


def count_correct(model: Model, table: Table, labels: Int32s, n_classes: int) -> int:
    """The held-out rows to which the model gives their own class."""
    tested = table.held_out & (labels != NO_CLASS)
    winners = decide(count_votes(model, table.take(tested).codes, n_classes)).winners
    return int(np.count_nonzero(winners == labels[tested]))


@udf(routes={"row_index": "INTEGER", "class_index": "INTEGER", "proven": "BOOLEAN", "ranges": "INTEGER[]"})
def find_nearest(
    job: Job,
    row_ranges: Int32s,
    columns: Int32s,
    enterable: Flags,
    ordered: Flags,
    fails: Int32s,
    classes: Int32s,
    points: Int32s,
    wanted: Flags,
) -> Tables:
    """`row_ranges` is [row, column] and `fails` is [range, kind, pattern], flat. Patterns are by class."""
    ranges = Ranges(columns, enterable, ordered, fails.reshape(len(columns), 2, len(classes)))
    ballot = Ballot(np.searchsorted(classes, np.arange(len(wanted) + 1)), points, wanted)
    rows = row_ranges.astype(np.int64).reshape(-1, columns.max() + 1)
    tasks = np.split(rows, range(ROWS_A_TASK, len(rows), ROWS_A_TASK))
    found = (route for routes in job.map(find_routes, (ranges, ballot), tasks) for route in routes)
    routes = {row: route for row, route in enumerate(found) if route}
    return {
        "routes": {
            "row_index": list(routes),
            "class_index": [route.label for route in routes.values()],
            "proven": [route.proven for route in routes.values()],
            "ranges": [route.ranges.tolist() for route in routes.values()],
        }
    }
