"""The UDFs of mine_segments."""

from collections.abc import Iterable

import numpy as np

from sqlmine.udfs.arrays import Floats, Int32s
from sqlmine.udfs.job import Job
from sqlmine.udfs.segments.costs import Series
from sqlmine.udfs.segments.events import event_series, list_groups
from sqlmine.udfs.segments.histogram import histogram_series
from sqlmine.udfs.segments.search import Segmentation, one_segment, search_exactly, search_greedily
from sqlmine.udfs.segments.values import in_units, normal_series
from sqlmine.udfs.udf import Tables, udf

SEARCHES = {"exact": search_exactly, "greedy": search_greedily}
NOISES = {"normal": normal_series, "histogram": histogram_series}
PIECES = {"pattern": "INTEGER", "first_step": "INTEGER", "last_step": "INTEGER", "bits": "DOUBLE"}
GROUPS = dict.fromkeys(["pattern", "event_group", "n_events", "lowest", "highest"], "INTEGER")
FIGURES = {"metric": "VARCHAR", "value": "DOUBLE"}


@udf(pieces=PIECES, groups=GROUPS, figures=FIGURES)
def segment_events(job: Job, steps: Int32s, at_steps: Int32s, codes: Int32s) -> Tables:
    series = event_series(int(steps[0]), at_steps, codes)
    found = SEARCHES[job.options["algorithm"]](job, series)
    segments, *columns = list_groups(series, found.cuts).T
    ranks = np.searchsorted(segments, segments, side="right") - np.arange(len(segments))
    groups = dict(zip(GROUPS, [segments + 1, ranks, *columns], strict=True))
    return {**common_tables(found, [series]), "groups": groups}


@udf(pieces=PIECES, figures=FIGURES, chosen={"noise": "VARCHAR"})
def segment_values(job: Job, steps: Int32s, at_steps: Int32s, values: Floats) -> Tables:
    units, resolution = in_units(values)
    noises = [noise for noise in NOISES if job.options["noise"] in (noise, None)]
    codings = {noise: NOISES[noise](int(steps[0]), at_steps, units) for noise in noises}
    found = {noise: SEARCHES[job.options["algorithm"]](job, series) for noise, series in codings.items()}
    best = min(noises, key=lambda noise: found[noise].total_bits)
    return {
        **common_tables(found[best], codings.values(), resolution=resolution),
        "chosen": {"noise": [best]},
    }


def common_tables(found: Segmentation, codings: Iterable[Series], **figures: float) -> Tables:
    cuts, bits, total_bits = found
    standard_bits = min(one_segment(series).total_bits for series in codings)
    figures.update(steps=float(cuts[-1]), total_bits=total_bits, standard_bits=standard_bits)
    return {
        "pieces": dict(zip(PIECES, [np.arange(1, len(cuts)), cuts[:-1], cuts[1:] - 1, bits], strict=True)),
        "figures": {"metric": list(figures), "value": list(figures.values())},
    }
