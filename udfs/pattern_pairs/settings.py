"""The options of one fit, as the search sees them."""

from typing import NamedTuple

from sqlmine.udfs.arrays import Floats, Int32s
from sqlmine.udfs.job import Job

UNLIMITED = 2**31


class Settings(NamedTuple):
    algorithm: str
    votes: str
    fuzziness: float
    max_cuts: int
    support_set: bool
    max_patterns: int
    max_conditions: int
    base_rows: int
    cover_depth: int
    max_clarifying: int
    seed: int
    class_weights: Floats  # [class]
    rises_with: Int32s  # [column]: the class that higher values favour, or NO_CLASS


def settings_of(job: Job, class_weights: Floats, rises_with: Int32s) -> Settings:
    limits = {name: UNLIMITED for name in ("max_conditions", "max_clarifying") if job.options[name] is None}
    return job.settings(Settings, class_weights=class_weights, rises_with=rises_with, **limits)
