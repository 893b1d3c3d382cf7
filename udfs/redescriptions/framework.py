"""The paper's framework: two-view mining (Algorithm 1), completion (2 and 3) and the naive join (4)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop, Words
from sqlmine.udfs.job import Job
from sqlmine.udfs.redescriptions.measures import fingerprints
from sqlmine.udfs.redescriptions.memory import admitted, normalised
from sqlmine.udfs.redescriptions.pool import Pool, acceptable, joined, pool_of
from sqlmine.udfs.redescriptions.refinement import completed, replaced, tightened, widened
from sqlmine.udfs.redescriptions.rules import Grower, Rules, usable_rules, with_negations
from sqlmine.udfs.redescriptions.selection import EQUAL_WEIGHTS, choose
from sqlmine.udfs.redescriptions.space import Space

PARTNERS = 2  # The rules kept for each rule or incomplete redescription, of all those tried.


class PairTask(NamedTuple):
    restart: int
    views: tuple[int, int]


class Restart(NamedTuple):
    number: int
    pairs: list[tuple[tuple[int, int], Int64s]]  # Two views, and the redescriptions found on them.


def run_framework(job: Job, space: Space) -> Int64s:
    """The redescriptions in memory at the end of each restart, complete or not."""
    restarts = range(space.settings.restarts)
    tasks = [PairTask(n, pair) for n in restarts for pair in view_pairs(space, n, job.options["view_pairs"])]
    found = list(zip(tasks, job.map(mine_pair, space, tasks), strict=True))
    grouped = [
        Restart(n, [(task.views, pairs) for task, pairs in found if task.restart == n]) for n in restarts
    ]
    finish = join_naively if space.settings.algorithm == "naive" else complete_pairs
    return np.concatenate(job.map(finish, space, grouped))


def view_pairs(space: Space, restart: int, wanted: int | None) -> list[tuple[int, int]]:
    """All pairs of views, or a random subset of them (section VII-G)."""
    pairs = list(combinations(range(space.view_count), 2))
    return [
        pairs[number] for number in sorted(space.random("views", restart).permutation(len(pairs))[:wanted])
    ]


def mine_pair(space: Space, task: PairTask, stop: Stop) -> Int64s:
    """GCLUS-RM: the newest rules of each view are the targets of the next trees on the other."""
    if stop[0]:
        return space.blank(0)
    grower, store = (
        Grower(space, space.random("pair", task.restart, *task.views), stop),
        pool_of(space, space.blank(0)),
    )
    newest = [grower.initial_rules(view) for view in task.views]
    seen = [fingerprints(rules.rows) for rules in newest]
    for _ in range(space.settings.iterations):
        if stop[0]:
            break
        targets = [some_targets(grower, rules.rows) for rules in reversed(newest)]
        marked, offered = [], []
        for side, view in enumerate(task.views):
            grown = grower.main_rules(view, targets[side])
            fresh = grown.take(~np.isin(fingerprints(grown.rows), seen[side]))
            marked.append(newest[side].plus(fresh))
            supplemented = marked[side].plus(grower.supplementing_rules(view, targets[side]))
            offered.append(with_negations(space, supplemented))
            newest[side], seen[side] = fresh, np.append(seen[side], fingerprints(fresh.rows))
        store = pair_rules(space, store, marked, offered, stop)
    return store.queries


def some_targets(grower: Grower, rows: Words) -> Words:
    """At most `max_targets`, or the number of trees would multiply at every iteration."""
    return rows[np.sort(grower.random.permutation(len(rows))[: grower.space.settings.max_targets])]


def pair_rules(space: Space, store: Pool, marked: list[Rules], offered: list[Rules], stop: Stop) -> Pool:
    """The paper's createRedescriptions: each marked rule takes partners from those offered on the other side.

    Only partners are negated, as two negations would mirror a plain pair.
    """
    found = []
    for rules, partners in zip(marked, reversed(offered), strict=True):
        alone = space.blank(len(rules.queries))
        alone[:, rules.view] = rules.queries
        floor = space.settings.refinement_jaccard
        found.append(completed(space, pool_of(space, alone), partners, floor, PARTNERS, stop))
    return refined_into(space, store, joined(found), offered, stop)


def refined_into(space: Space, store: Pool, newcomers: Pool, offered: list[Rules], stop: Stop) -> Pool:
    """Refine newcomers by the store and by the rules, and the store by them. Admit those good enough."""
    newcomers = tightened(space, newcomers, store, stop)
    for rules in offered if space.limits.use_or else ():
        newcomers = joined([newcomers, widened(space, newcomers, rules, stop)])
    newcomers = newcomers.take(acceptable(space.limits, newcomers))
    return admitted(space, tightened(space, store, newcomers, stop), newcomers, stop)


def complete_pairs(space: Space, restart: Restart, stop: Stop) -> Int64s:
    """MW-RM: take in each pair's redescriptions, and complete them on the remaining views."""
    grower = Grower(space, space.random("completion", restart.number), stop)
    store = pool_of(space, space.blank(0))
    for pair, found in restart.pairs:
        store = admitted(space, normalised(space, store), pool_of(space, found), stop)
        for view in range(space.view_count):
            if view not in pair and not stop[0]:
                store = complete_view(grower, store, view)
    return store.queries


def complete_view(grower: Grower, store: Pool, view: int) -> Pool:
    """The paper's completeRedescriptions, with rules grown on the supports that lack the view."""
    space, _, stop = grower
    partial, holders = store.take(~store.has_view[:, view]), store.take(store.has_view[:, view])
    targets = some_targets(grower, partial.support)
    rules = grower.main_rules(view, targets).plus(grower.supplementing_rules(view, targets))
    rules = with_negations(space, rules)
    newcomers = completed(space, partial, rules, space.settings.refinement_jaccard, PARTNERS, stop)
    if store.size >= space.settings.work_set_size:
        newcomers = joined([newcomers, replaced(space, holders, rules, stop)])
    if space.limits.use_or:
        newcomers = joined([newcomers, widened(space, holders, rules, stop)])
    return refined_into(space, store, newcomers, [rules], stop)


def join_naively(space: Space, restart: Restart, stop: Stop) -> Int64s:
    """Complete each pair's chosen set with the queries of the other sets; no rule is grown for them."""
    pools = [pool_of(space, found) for _, found in restart.pairs]
    sets = joined(
        [pool.take(choose(space, pool, EQUAL_WEIGHTS, space.settings.max_patterns)) for pool in pools]
    )
    store = sets
    for view in range(space.view_count):
        rules, has_view = usable_rules(space, view, sets.queries[:, view]), store.has_view[:, view]
        added = completed(space, store.take(~has_view), rules, space.limits.min_jaccard, PARTNERS, stop)
        store = admitted(space, store.take(has_view), added, stop)
    return store.queries
