"""Random starts for polishing: a query on one or two columns of one view, of any size allowed."""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.redescriptions.literals import literal_for
from sqlmine.udfs.redescriptions.measures import sizes
from sqlmine.udfs.redescriptions.space import Space

MIDDLE_CHANCE = 0.2  # That a range lies anywhere, and not at one end of its column.


def random_starts(space: Space, count: int, random: np.random.Generator) -> Int64s:
    """Start i has a query on the view before view i, which polishing so reaches last."""
    limits, numbers = space.limits, np.arange(count)
    views = (numbers - 1) % space.view_count
    shares = (
        np.exp(random.uniform(np.log(limits.min_support), np.log(limits.max_support), count)) / limits.rows
    )
    paired = (random.random(count) < 0.5) & (limits.term_room > 1)
    first, second = (random_columns(space, views, random, required) for required in (True, False))
    paired &= first != second
    shares = np.where(paired, np.sqrt(shares), shares)
    starts = space.blank(count)
    starts[numbers, views, 0] = random_literals(space, first, shares, random)
    if paired.any():
        starts[numbers, views, 1] = np.where(paired, random_literals(space, second, shares, random), 0)
    return starts


def random_columns(space: Space, views: Int64s, random: np.random.Generator, required: bool) -> Int64s:
    """A column of each view; if asked, one that must take part, where the view has any."""
    choices = space.views.sizes[views]
    if required:
        choices = np.where(space.views.required[views] > 0, space.views.required[views], choices)
    return space.views.columns[views, random.integers(choices)].astype(np.int64)


def random_literals(space: Space, columns: Int64s, shares: Floats, random: np.random.Generator) -> Int64s:
    """For each column a range with about that share of the rows, or any one category."""
    index, count = space.bitmaps, len(columns)
    last, ordered = index.last_code[columns].astype(np.int64), index.ordered[columns]
    place = np.where(
        random.random(count) < MIDDLE_CHANCE, random.random(count), random.integers(2, size=count)
    )
    low = code_at(space, columns, place * (1 - shares))
    high = code_at(space, columns, place * (1 - shares) + shares)
    # A range over every code would say nothing, so it gives up its inner end.
    whole = (low == 1) & (high == last)
    low, high = low + (whole & (place >= 0.5)), high - (whole & (place < 0.5))
    category = random.integers(1, np.maximum(last, 2))
    return literal_for(columns, np.where(ordered, low, category), np.where(ordered, high, category))


def code_at(space: Space, columns: Int64s, quantiles: Floats) -> Int64s:
    """The code at a quantile of each column's values."""
    index = space.bitmaps
    first, last = index.first[columns], index.last_code[columns]
    # Lifting each column's running counts above those of the one before lets one search serve them all.
    lifts = np.repeat(np.arange(len(index.first)), index.last_code + 1) * (space.limits.rows + 1)
    running = np.append(-1, sizes(index.at_most[1:]) + lifts)
    ranks = running[first] + quantiles * (running[first + last] - running[first])
    return np.asarray(np.clip(np.searchsorted(running, ranks, side="right") - first, 1, last))
