"""The UDFs of mine_segments."""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s, Int64s
from sqlmine.udfs.job import Job
from sqlmine.udfs.segments.costs import Series
from sqlmine.udfs.segments.events import event_series, list_groups
from sqlmine.udfs.segments.search import one_segment, search_exactly, search_greedily
from sqlmine.udfs.segments.values import in_units, value_series
from sqlmine.udfs.udf import Tables, udf

SEARCHES = {"exact": search_exactly, "greedy": search_greedily}
PIECES = {"pattern": "INTEGER", "first_step": "INTEGER", "last_step": "INTEGER", "bits": "DOUBLE"}
GROUPS = dict.fromkeys(["pattern", "event_group", "n_events", "lowest", "highest"], "INTEGER")
FIGURES = {"metric": "VARCHAR", "value": "DOUBLE"}


@udf(pieces=PIECES, groups=GROUPS, figures=FIGURES)
def segment_events(job: Job, steps: Int32s, at_steps: Int32s, codes: Int32s) -> Tables:
    series = event_series(int(steps[0]), at_steps, codes)
    cuts, tables = segment(job, series)
    segments, *columns = list_groups(series, cuts).T
    ranks = np.searchsorted(segments, segments, side="right") - np.arange(len(segments))
    return {**tables, "groups": dict(zip(GROUPS, [segments + 1, ranks, *columns], strict=True))}


@udf(pieces=PIECES, figures=FIGURES)
def segment_values(job: Job, steps: Int32s, at_steps: Int32s, values: Floats) -> Tables:
    units, resolution = in_units(values)
    return segment(job, value_series(int(steps[0]), at_steps, units), resolution=resolution)[1]


def segment(job: Job, series: Series, **figures: float) -> tuple[Int64s, Tables]:
    """The cuts, and the tables that both kinds of series have."""
    cuts, bits = SEARCHES[job.options["algorithm"]](job, series)
    figures["steps"] = float(series.steps)
    figures["total_bits"] = series.header_bits() + bits.sum()
    figures["standard_bits"] = series.header_bits() + one_segment(series).bits.sum()
    return cuts, {
        "pieces": dict(zip(PIECES, [np.arange(1, len(cuts)), cuts[:-1], cuts[1:] - 1, bits], strict=True)),
        "figures": {"metric": list(figures), "value": list(figures.values())},
    }
