"""Slim's candidates: pairs of codes that are used in the same rows, with the gain that they promise.

Co-usage is counted for one code at a time and never stored, so memory does not grow with the width squared.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int64s, Stop
from sqlmine.udfs.code_table.database import Database
from sqlmine.udfs.code_table.encoding import entry_bits, own_bits, shared_bits
from sqlmine.udfs.code_table.model import Model
from sqlmine.udfs.code_table.queue import Pair, Queue, blurred, push, was_rejected
from sqlmine.udfs.code_table.records import Indexes
from sqlmine.udfs.code_table.trials import select_rows
from sqlmine.udfs.jit import lean, stopped

DRIFT = 0.1  # A code's pairs are worth counting again once its usage has moved by this share.


class Counter(NamedTuple):
    shared: Int64s  # [code]
    partners: Int64s  # the codes with a count
    ends: Int64s  # [code] where its rows end in `users`
    users: Indexes


def new_counter(model: Model) -> Counter:
    shared, partners, ends = np.zeros((3, len(model.entries)), np.int64)
    return Counter(shared, partners, ends, np.empty_like(model.covers))


@lean
def estimate(model: Model, queue: Queue, pair: Pair) -> float:
    """The bits saved if the union took over the rows that use both, and nothing else changed."""
    totals, encoding = model.totals, model.encoding
    left, right = model.entries[pair.left], model.entries[pair.right]
    union_bits = entry_bits(encoding, left.length + right.length, left.spelling_bits + right.spelling_bits)
    saved = totals.shared_bits - own_bits(encoding, (1.0 - queue.state.optimism) * union_bits, pair.shared)
    singletons, patterns = totals.singletons, totals.patterns + 1
    for part in (left, right):
        saved += own_bits(encoding, part.bits, part.usage) - own_bits(
            encoding, part.bits, part.usage - pair.shared
        )
        if part.usage == pair.shared:
            singletons -= part.length == 1
            patterns -= part.length > 1
    return blurred(
        queue, pair, saved - shared_bits(encoding, totals.uses - pair.shared, singletons, patterns)
    )


@lean
def queue_all_pairs(database: Database, model: Model, queue: Queue, counter: Counter, stop: Stop) -> None:
    queue.state.filled = start = 0
    list_users(database, model, counter)
    for code in range(model.totals.n_codes):
        if counter.ends[code] > start and not stopped(stop):
            users = counter.users[start : counter.ends[code]]
            queue_pairs(model, queue, counter, code, count_partners(database, model, counter, users, code))
        start = counter.ends[code]


@lean
def requeue_partners(database: Database, model: Model, queue: Queue, counter: Counter, code: int) -> None:
    """Count one code's pairs again, if its usage has moved."""
    entry = model.entries[code]
    if entry.usage and abs(entry.usage - entry.counted_usage) > DRIFT * entry.counted_usage:
        model.totals.trials += 1
        n_users = (
            select_rows(database, model, code, 0)
            if entry.length > 1
            else select_item_users(database, model, code)
        )
        users = model.scratch.rows[:n_users]
        queue_pairs(model, queue, counter, code, count_partners(database, model, counter, users, -1))


@lean
def select_item_users(database: Database, model: Model, item: int) -> int:
    n_users, start, end = 0, database.holders.starts[item], database.holders.starts[item + 1]
    for row in database.holders.values[start:end]:
        cell = model.cover_ends[row] - 1
        while cell > database.rows.starts[row] and item != model.covers[cell] < model.encoding.n_items:
            cell -= 1
        model.scratch.rows[n_users] = row
        n_users += model.covers[cell] == item
    model.totals.work += 4 * (end - start)
    return n_users


@lean
def list_users(database: Database, model: Model, counter: Counter) -> None:
    """Sort the rows by the codes that they use."""
    ends, total = counter.ends, 0
    for code in range(model.totals.n_codes):
        ends[code] = 0
    for row in range(len(model.cover_ends)):
        for cell in range(database.rows.starts[row], model.cover_ends[row]):
            ends[model.covers[cell]] += 1
    for code in range(model.totals.n_codes):
        ends[code], total = total, total + ends[code]
    for row in range(len(model.cover_ends)):
        for cell in range(database.rows.starts[row], model.cover_ends[row]):
            counter.users[ends[model.covers[cell]]] = row
            ends[model.covers[cell]] += 1


@lean
def count_partners(database: Database, model: Model, counter: Counter, rows: Indexes, until: int) -> int:
    """Count the codes of the rows, each up to the code `until`. Returns how many different ones there are."""
    n_partners = n_read = 0
    for row in rows:
        weight = database.weights[row]
        for cell in range(database.rows.starts[row], model.cover_ends[row]):
            partner = model.covers[cell]
            if partner == until:
                break
            counter.partners[n_partners] = partner
            n_partners += counter.shared[partner] == 0
            counter.shared[partner] += weight
            n_read += 1
    model.totals.work += 8 * len(rows) + 2 * n_read + 24 * n_partners
    return n_partners


@lean
def queue_pairs(model: Model, queue: Queue, counter: Counter, code: int, n_partners: int) -> None:
    """Queue the promising pairs of a code with the partners just counted, and clear the counts."""
    entry = model.entries[code]
    entry.counted_at, entry.counted_usage = model.totals.trials, entry.usage
    for partner in counter.partners[:n_partners]:
        pair = Pair(code, partner, counter.shared[partner], entry.counted_at)
        counter.shared[partner] = 0
        other = model.entries[partner]
        # Most pairs of wide data meet once, which can pay only if that ends the use of one of them.
        may_pay = pair.shared > 1 or min(entry.usage, other.usage) == 1
        if may_pay and partner != code and entry.length + other.length <= queue.state.max_length:
            gain = estimate(model, queue, pair)
            if gain > 0.0 and not was_rejected(queue, pair):
                push(queue, pair, gain)
