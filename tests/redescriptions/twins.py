"""Seeded tables of codes, and slow, obvious twins of what the kernels compute on them."""

import numpy as np

from sqlmine.udfs.bitmaps import unpack
from sqlmine.udfs.redescriptions.literals import (
    NEGATED,
    column_of,
    high_of,
    in_term,
    literal_for,
    low_of,
    term_of,
)
from sqlmine.udfs.redescriptions.queries import index_of
from sqlmine.udfs.redescriptions.search import views_of
from sqlmine.udfs.redescriptions.space import Limits, Settings, Space
from sqlmine.udfs.table import Table

GO_ON = np.zeros(1, np.uint8)
FALSE, UNKNOWN, TRUE = 0, 1, 2  # In this order AND is min, OR is max and NOT is 2 - x.
SETTINGS = Settings(
    0, "polished", 2, 1, 4, "trees", 1, "none", 5, 200, 0.2, 100, 400, "where", 20, 1.0, "score", 6
)


def space_of(codes, ordered, view_of, settings=SETTINGS, **limits):
    codes, ordered = np.array(codes, np.uint16), np.array(ordered)
    last_code = (codes.max(axis=1) + ~ordered).astype(np.int32)
    rows = codes.shape[1]
    table = Table(codes, last_code, ordered, np.zeros((len(codes), 1)), np.zeros(rows, bool))
    views = views_of(table, np.array(view_of, np.int32), np.zeros(len(codes), bool), 1.0)
    defaults = Limits(rows, 3, rows, 0.2, 1.0, 4, True, True, True, False, 0.0)
    return Space(codes, index_of(table), views, defaults._replace(**limits), settings)


def random_space(seed, rows=150, settings=SETTINGS, **limits):
    """Three related views, each with two ordered columns, a categorical and a Boolean; 5% are missing."""
    random = np.random.default_rng(seed)
    values = (random.random(rows) + 0.4 * random.random((12, rows))) / 1.4
    codes = 1 + (values * np.tile([12, 7, 4, 2], 3)[:, None]).astype(int)
    codes[random.random(codes.shape) < 0.05] = 0
    return space_of(codes, [True, True, False, False] * 3, np.repeat(range(3), 4), settings, **limits)


def random_queries(space, seed, count, view, conditions=2, terms=1):
    random, index = np.random.default_rng(seed), space.bitmaps
    queries = space.blank(count)[:, view].copy()
    for query in queries:
        for place, column in enumerate(random.permutation(space.views.members(view))[:conditions].tolist()):
            last = int(index.last_code[column])
            if index.ordered[column]:
                low = int(random.integers(1, last))
                literal = literal_for(column, low, int(random.integers(low, last + (low > 1))))
            else:
                code = int(random.integers(1, last))
                literal = literal_for(column, code, code)
            query[place] = in_term(literal + int(random.random() < 0.3), int(random.integers(terms)))
    return queries


def random_redescriptions(space, seed, count, **form):
    return np.stack([random_queries(space, seed + view, count, view, **form) for view in range(3)], axis=1)


def truth(space, query):
    """FALSE, UNKNOWN or TRUE for each row."""
    terms = {}
    for literal in query[query != 0].tolist():
        codes = space.codes[column_of(literal)]
        holds = ((low_of(literal) <= codes) & (codes <= high_of(literal))) != bool(literal & NEGATED)
        terms.setdefault(term_of(literal), []).append(np.where(codes == 0, UNKNOWN, holds * TRUE))
    return np.max(
        [np.zeros(space.limits.rows, int), *(np.min(term, axis=0) for term in terms.values())], axis=0
    )


def selected(space, query):
    return truth(space, query) == TRUE


def jaccard(masks):
    return np.all(masks, axis=0).sum() / max(1, np.any(masks, axis=0).sum())


def masks_of(space, queries):
    return [selected(space, query) for query in queries if query.any()]


def as_masks(space, bitmaps):
    return unpack(bitmaps, space.limits.rows)
