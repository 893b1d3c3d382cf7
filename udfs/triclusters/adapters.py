"""The UDFs of the tricluster stages."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from sqlmine.udfs.arrays import Flags, Floats, Int32s, Int64s
from sqlmine.udfs.job import Job
from sqlmine.udfs.triclusters.boxes import Box
from sqlmine.udfs.triclusters.figures import figures, log10_tail, spread
from sqlmine.udfs.triclusters.fitting import expected, mean_along
from sqlmine.udfs.triclusters.search import Search, prepare
from sqlmine.udfs.triclusters.significance import log10_search_bounds
from sqlmine.udfs.triclusters.trigen import trigen
from sqlmine.udfs.triclusters.trimax import trimax
from sqlmine.udfs.udf import Tables, Udf, udf

ALGORITHMS = {"trimax": trimax, "trigen": trigen}
MEASURED = (
    "msr quality objective lift standard_lift dpc log10_p ssc outcome_log10_p pearson spearman match_limit"
)
BOXES = {"pattern": "INTEGER", "class_index": "INTEGER", **dict.fromkeys(MEASURED.split(), "DOUBLE")}
MEMBERS = {"pattern": "INTEGER", "axis": "INTEGER", "place": "INTEGER"}
PROFILES = {
    **dict.fromkeys(("pattern", "variable_place", "context_place"), "INTEGER"),
    **dict.fromkeys(("mean", "sd", "expected"), "DOUBLE"),
}


def searcher(tensor: Floats) -> Udf:
    """The search UDF. The tensor is streamed beforehand: as a list it would take far more room."""

    @udf(
        boxes={**BOXES, "coherence_log10_p": "DOUBLE"},
        sides=MEMBERS,
        profiles=PROFILES,
        totals={"metric": "VARCHAR", "value": "DOUBLE"},
    )
    def find_triclusters(job: Job, held_out: Flags, outcomes: Int32s) -> Tables:
        positions = np.flatnonzero(~held_out)
        mined = tensor[positions] if held_out.any() else tensor
        return find(job, job.run(prepare, mined, outcomes[positions], job.options), positions)

    return find_triclusters


def find(job: Job, search: Search, positions: Int64s) -> Tables:
    candidates, considered = ALGORITHMS[job.options["algorithm"]](job, search)
    boxes = [candidate.box for candidate in candidates]
    totals = {
        "delta": search.limits.delta,
        "threshold": search.threshold,
        "whole_msr": search.whole_msr,
        "candidates": float(considered),
    }
    return {
        "boxes": {
            **numbered(BOXES, (figures(search, candidate, considered) for candidate in candidates)),
            "coherence_log10_p": log10_search_bounds(search.data.values, boxes, search.generator(4)),
        },
        "sides": numbered(MEMBERS, (members(box, positions) for box in boxes)),
        "profiles": numbered(PROFILES, (profile(search, box) for box in boxes)),
        "totals": {"metric": list(totals), "value": list(totals.values())},
    }


@udf(holdout_tails={"pattern": "INTEGER", "log10_p": "DOUBLE"})
def holdout_tails(
    _job: Job, patterns: Int32s, total: Int64s, marked: Int64s, drawn: Int64s, hits: Int64s
) -> Tables:
    """The hypergeometric tail of each tricluster's held-out matches."""
    tails = [log10_tail(*counts) for counts in np.stack([total, marked, drawn, hits], 1).tolist()]
    return {"holdout_tails": {"pattern": patterns, "log10_p": np.array(tails)}}


def numbered(columns: Iterable[str], parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """One table from a row, or a block of rows, for each tricluster."""
    names = [name for name in columns if name != "pattern"]
    blocks = [
        np.broadcast_arrays(pattern, *(part[name] for name in names)) for pattern, part in enumerate(parts, 1)
    ]
    return {
        name: np.concatenate([block[column].ravel() for block in blocks] or [np.zeros(0)])
        for column, name in enumerate(["pattern", *names])
    }


def members(box: Box, positions: Int64s) -> dict[str, Any]:
    places = positions[box.observations], box.variables, box.contexts
    return {"axis": np.repeat(range(3), box.shape), "place": np.concatenate(places)}


def profile(search: Search, box: Box) -> dict[str, Any]:
    """In scaled units."""
    cells, centres = box.cells(search.data.values), search.centres[box.variables, np.newaxis]
    return {
        "variable_place": box.variables[:, np.newaxis],
        "context_place": box.contexts,
        "mean": mean_along(cells, 0) + centres,
        "sd": spread(cells, 0),
        "expected": expected(search.data.values, box) + centres,
    }
