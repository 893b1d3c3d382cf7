"""Slim (Smets and Vreeken): grow the table by merging the two codes that promise to save most.

Counting all pairs is dear, so it is done only when the trials since the last count have cost more than
it did. In between, a merge counts afresh the pairs of the new pattern and of its two parts, and the other
estimates are corrected as they reach the head of the queue.
"""

from typing import NamedTuple

from sqlmine.udfs.arrays import Stop
from sqlmine.udfs.code_table.database import Database
from sqlmine.udfs.code_table.model import Model, Settings, draft, has_room, with_more_room
from sqlmine.udfs.code_table.pairs import Counter, estimate, new_counter, queue_all_pairs, requeue_partners
from sqlmine.udfs.code_table.pruning import accept
from sqlmine.udfs.code_table.queue import Pair, Queue, best_gain, new_queue, pop, push, reject
from sqlmine.udfs.code_table.trials import ROUNDING, select_rows, trial_gain
from sqlmine.udfs.jit import kernel, lean, stopped

TRIALS_PER_COUNT = 4  # The work spent on trials between two counts, in units of one count.
PATIENCE = 0.5  # See pruning.schedule_review.
# A merge can make other patterns useless, which no estimate sees. So a second pass leaves out this share of
# the union's cost in the table, and gives the rejected pairs another trial.
OPTIMISM = (0.0, 1.0)
# On wide rows nearly every pair looks promising to that pass, and few pay. So it gets this share of the
# first one's work, and a little more, which lets it finish on small data.
SECOND_SHARE, SPARE_WORK = 0.25, 100_000_000


class Limits(NamedTuple):
    patterns: int
    work: int


def slim(database: Database, model: Model, settings: Settings, noise: int, stop: Stop) -> Model:
    """With a `noise` other than 0 the queue's order is blurred, so that the search takes another path."""
    queue = new_queue(len(model.covers), noise, settings)
    limits = Limits(settings.max_patterns, 2**62)
    for optimism in OPTIMISM:
        queue.state.optimism, queue.rejected[:] = optimism, 0
        while not merge_pairs(database, model, queue, new_counter(model), limits, stop):
            model = with_more_room(model)
        limits = limits._replace(work=int((1 + SECOND_SHARE) * model.totals.work) + SPARE_WORK)
    return model


@kernel
def merge_pairs(
    database: Database, model: Model, queue: Queue, counter: Counter, limits: Limits, stop: Stop
) -> bool:
    """Returns whether the pass is over. If not, it needs more room."""
    totals, n_codes, recount_at = model.totals, 0, 0
    while totals.n_slots < limits.patterns and totals.work < limits.work and not stopped(stop):
        if not has_room(model):
            return False
        if totals.n_codes > n_codes and (totals.work >= recount_at or not queue.state.filled):
            n_codes, started = totals.n_codes, totals.work
            queue_all_pairs(database, model, queue, counter, stop)
            recount_at = totals.work + TRIALS_PER_COUNT * (totals.work - started)
        if not queue.state.filled:
            break
        pair = pop(queue)
        if is_still_best(model, queue, pair):
            try_pair(database, model, queue, counter, pair, stop)
    return True


@lean
def is_still_best(model: Model, queue: Queue, pair: Pair) -> bool:
    """If not, the pair goes back into the queue, unless it is hopeless or has been counted again."""
    left, right = model.entries[pair.left], model.entries[pair.right]
    shared = min(pair.shared, left.usage, right.usage)
    if shared == 0 or max(left.counted_at, right.counted_at) > pair.counted_at:
        return False
    corrected = Pair(pair.left, pair.right, shared, pair.counted_at)
    gain = estimate(model, queue, corrected)
    if 0.0 < gain < best_gain(queue):
        push(queue, corrected, gain)
        return False
    return gain > 0.0


@lean
def try_pair(
    database: Database, model: Model, queue: Queue, counter: Counter, pair: Pair, stop: Stop
) -> None:
    code = draft(model, write_union(model, pair))
    n_rows = select_rows(database, model, code, queue.state.min_support)
    if n_rows and trial_gain(database, model, code, True, n_rows) > ROUNDING:
        accept(database, model, code, n_rows, PATIENCE, stop)
        for member in (pair.left, pair.right, code):
            requeue_partners(database, model, queue, counter, member)
    else:
        reject(queue, pair)


@lean
def write_union(model: Model, pair: Pair) -> int:
    """Merge the items of two codes at the pool's end, and return their number. They share none."""
    pool, left, right = model.pool, model.entries[pair.left], model.entries[pair.right]
    from_left, left_end = left.start, left.start + left.length
    from_right, right_end = right.start, right.start + right.length
    for cell in range(model.totals.pool_end, model.totals.pool_end + left.length + right.length):
        if from_right == right_end or (from_left < left_end and pool[from_left] < pool[from_right]):
            pool[cell] = pool[from_left]
            from_left += 1
        else:
            pool[cell] = pool[from_right]
            from_right += 1
    return int(left.length + right.length)
