"""What every task of a search shares: the rows, the views and the settings."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Int32s, Int64s
from sqlmine.udfs.redescriptions.queries import Index


class Limits(NamedTuple):
    """The paper's constraints C and operators Op. Supports count the rows that are searched."""

    rows: int
    min_support: int
    max_support: int
    min_jaccard: float
    max_p_value: float
    max_conditions: int
    use_and: bool
    use_or: bool
    use_not: bool
    pessimistic: bool
    min_gain: float

    @property
    def term_room(self) -> int:
        """How many conditions a conjunction may have."""
        return self.max_conditions if self.use_and else 1


class Settings(NamedTuple):
    """The paper's settings S, named as the options are."""

    seed: int
    algorithm: str
    iterations: int
    restarts: int
    depth: int
    generator: str
    trees: int
    forest: str
    forest_trees: int
    max_targets: int
    refinement_jaccard: float
    work_set_size: int
    max_stored: int
    missing: str
    max_patterns: int
    max_overlap: float
    selection: str
    view_pairs: int


class Views(NamedTuple):
    """The columns of each view, with those that must take part in front."""

    columns: Int32s  # [view, number], padded
    sizes: Int64s  # [view]
    required: Int64s  # [view]: how many of its columns must take part
    family: Int32s  # [column]: near copies of one another share a number

    def members(self, view: int) -> Int32s:
        return self.columns[view, : self.sizes[view]]


class Space(NamedTuple):
    codes: Codes  # [column, row]
    bitmaps: Index
    views: Views
    limits: Limits
    settings: Settings

    @property
    def view_count(self) -> int:
        return len(self.views.sizes)

    def blank(self, count: int) -> Int64s:
        """Redescriptions without any query."""
        return np.zeros((count, self.view_count, self.limits.max_conditions), np.int64)

    def random(self, *task: int | str) -> np.random.Generator:
        """A generator of the task's own, so that it does not matter who runs the task, or when."""
        return np.random.default_rng([self.settings.seed, *repr(task).encode()])
