"""The paper's framework: two-view mining (Algorithm 1), completion (2 and 3) and the naive join (4)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop, Words
from sqlmine.udfs.job import Job
from sqlmine.udfs.redescriptions.measures import fingerprints
from sqlmine.udfs.redescriptions.memory import admitted, normalised
from sqlmine.udfs.redescriptions.pool import Pool, acceptable, empty_pool, joined, pool_of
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
    restarts = [Restart(number, []) for number in range(space.settings.restarts)]
    tasks = [PairTask(number, pair) for number, _ in restarts for pair in view_pairs(space, number)]
    for task, found in zip(tasks, job.map(mine_pair, space, tasks), strict=True):
        if len(found):
            restarts[task.restart].pairs.append((task.views, found))
    finish = join_naively if space.settings.algorithm == "naive" else complete_pairs
    fruitful = [restart for restart in restarts if restart.pairs]
    return np.concatenate([space.blank(0), *job.map(finish, space, fruitful)])


def view_pairs(space: Space, restart: int) -> list[tuple[int, int]]:
    """All pairs of views, or a random subset of them (section VII-G)."""
    pairs = list(combinations(range(space.view_count), 2))
    drawn = space.random("views", restart).permutation(len(pairs))[: space.settings.view_pairs]
    return [pairs[number] for number in sorted(drawn)]


class Side:
    """One view of a pair, with the rules grown on it so far."""

    def __init__(self, grower: Grower, view: int) -> None:
        self.grower, self.view = grower, view
        self.newest = self.marked = self.offered = grower.initial_rules(view)
        self.seen = fingerprints(self.newest.rows)

    def learn(self, targets: Words) -> None:
        """Grow rules, and mark those of the last two rounds. A forest's are offered once, then forgotten."""
        grown = self.grower.main_rules(self.view, targets)
        fresh = grown.take(~np.isin(fingerprints(grown.rows), self.seen))
        self.newest, self.marked = fresh, self.newest.plus(fresh)
        self.seen = np.append(self.seen, fingerprints(fresh.rows))
        supplemented = self.marked.plus(self.grower.supplementing_rules(self.view, targets))
        self.offered = with_negations(self.grower.space, supplemented)


def mine_pair(space: Space, task: PairTask, stop: Stop) -> Int64s:
    """GCLUS-RM: the newest rules of each view are the targets of the next trees on the other."""
    if stop[0]:
        return space.blank(0)
    grower = Grower(space, space.random("pair", task.restart, *task.views), stop)
    left, right = (Side(grower, view) for view in task.views)
    store = empty_pool(space)
    for _ in range(space.settings.iterations):
        if stop[0] or not (len(left.newest.rows) or len(right.newest.rows)):
            break
        for_left, for_right = some_targets(grower, right.newest.rows), some_targets(grower, left.newest.rows)
        left.learn(for_left)
        right.learn(for_right)
        pairs = [
            paired(space, left.marked, right.offered, stop),
            paired(space, right.marked, left.offered, stop),
        ]
        store = refined_into(space, store, joined(pairs), [left.offered, right.offered], stop)
    return store.queries


def some_targets(grower: Grower, rows: Words) -> Words:
    """At most `max_targets`, or the number of trees would multiply at every iteration."""
    return rows[np.sort(grower.random.permutation(len(rows))[: grower.space.settings.max_targets])]


def paired(space: Space, rules: Rules, partners: Rules, stop: Stop) -> Pool:
    """Each rule with its best partners. Only those are negated, as two negations mirror a plain pair."""
    alone = space.blank(len(rules.queries))
    alone[:, rules.view] = rules.queries
    return completed(
        space, pool_of(space, alone), partners, space.settings.refinement_jaccard, PARTNERS, stop
    )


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
    store = empty_pool(space)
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
    wanted = space.settings.max_patterns
    sets = joined([pool.take(choose(space, pool, EQUAL_WEIGHTS, wanted)) for pool in pools])
    store = sets
    for view in range(space.view_count):
        rules, has_view = usable_rules(space, view, sets.queries[:, view]), store.has_view[:, view]
        added = completed(space, store.take(~has_view), rules, space.limits.min_jaccard, PARTNERS, stop)
        store = admitted(space, store.take(has_view), added, stop)
    return store.queries
