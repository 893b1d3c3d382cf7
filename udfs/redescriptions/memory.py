"""The store of redescriptions and its two limits: the work set, and the most that may be held."""

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Stop, Words
from sqlmine.udfs.bitmaps import overlap
from sqlmine.udfs.jit import kernel, stopped
from sqlmine.udfs.redescriptions.pool import Pool, acceptable, best_of_equals, joined
from sqlmine.udfs.redescriptions.selection import EQUAL_WEIGHTS, choose
from sqlmine.udfs.redescriptions.space import Space


def admitted(space: Space, store: Pool, newcomers: Pool, stop: Stop) -> Pool:
    """The paper's addDiscardOrReplace. Of those with the same views and support, the best stays.

    Those with more views get their places first, or a full store would turn every completion away.
    """
    pool = joined([store, newcomers.take(acceptable(space.limits, newcomers))])
    pool = pool.take(best_of_equals(pool, pool.has_view.astype(np.uint64)))
    pool = pool.take(np.argsort(-pool.has_view.sum(axis=1), stable=True))
    held = np.arange(min(pool.size, space.settings.max_stored))
    evict(pool.support, pool.jaccard, pool.has_view.sum(axis=1), held, stop)
    return pool.take(held)


@kernel
def evict(support: Words, jaccard: Floats, views: Int64s, held: Int64s, stop: Stop) -> None:
    """Let each redescription past those `held` replace a like one that is worse by more than they differ.

    It never replaces one with more views. With no such victim it is discarded.
    """
    for newcomer in range(len(held), len(jaccard)):
        if stopped(stop):
            return
        victim, margin = -1, 0.0
        for place in range(len(held)):
            lead = jaccard[newcomer] - jaccard[held[place]]
            if lead > margin and views[held[place]] <= views[newcomer]:
                lead -= 1 - overlap(support[newcomer], support[held[place]])
                if lead > margin:
                    victim, margin = place, lead
        if victim >= 0:
            held[victim] = newcomer


def normalised(space: Space, store: Pool) -> Pool:
    """The paper's normalizeMemory: drop incomplete redescriptions, fewest views first, then select."""
    settings = space.settings
    threshold = (settings.work_set_size + settings.max_stored) // 2
    for views in range(2, space.view_count):
        if store.size > (settings.work_set_size if views == 2 else threshold):
            store = store.take(store.has_view.sum(axis=1) > views)
    if store.size > threshold:
        store = store.take(choose(space, store, EQUAL_WEIGHTS, min(settings.max_patterns, threshold)))
    return store
