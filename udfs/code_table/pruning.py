"""Accepting a candidate, and then dropping the patterns that it has made useless."""

from sqlmine.udfs.arrays import Stop
from sqlmine.udfs.code_table.database import Database
from sqlmine.udfs.code_table.model import Model, insert_slot, precedes, remove_slot
from sqlmine.udfs.code_table.records import Record
from sqlmine.udfs.code_table.trials import ROUNDING, commit, select_rows, trial_gain
from sqlmine.udfs.jit import lean, stopped


@lean
def accept(database: Database, model: Model, code: int, n_rows: int, patience: float, stop: Stop) -> None:
    """Add the candidate whose trial has just ended, and prune.

    With no `patience`, a pattern is reviewed whenever its usage falls; see `schedule_review`.
    """
    bits_before = model.totals.bits
    commit(model, code, True, n_rows)
    insert_slot(model, code)
    schedule_review(model.entries[code], bits_before - model.totals.bits, patience)
    doubt_losers(model)
    while model.totals.n_doubted:
        model.totals.n_doubted -= 1
        doubted = model.scratch.doubted[model.totals.n_doubted]
        if model.entries[doubted].usage == 0:
            remove_slot(model, doubted)
        elif not stopped(stop):
            review(database, model, doubted, patience)
    model.steps[code].patterns, model.steps[code].bits = model.totals.n_slots, model.totals.bits


@lean
def review(database: Database, model: Model, code: int, patience: float) -> None:
    """Remove a pattern unless that costs bits."""
    n_rows = select_rows(database, model, code, 0)
    gain = trial_gain(database, model, code, False, n_rows)
    if gain > -ROUNDING / 2:
        commit(model, code, False, n_rows)
        remove_slot(model, code)
        model.entries[code].change = 0
        doubt_losers(model)
    else:
        schedule_review(model.entries[code], -gain, patience)


@lean
def schedule_review(entry: Record, worth: float, patience: float) -> None:
    """Let a pattern that saves `worth` bits lose that share of the uses that it can spare, unreviewed."""
    spare = entry.usage * worth / (worth + entry.bits)
    entry.review_usage = entry.usage - int(patience * spare) if patience else 2**31 - 1


@lean
def is_loser(entry: Record) -> bool:
    return bool(entry.change < 0 and entry.length > 1 and entry.usage <= entry.review_usage)


@lean
def doubt_losers(model: Model) -> None:
    """Move the patterns whose usage the last commit lowered to the top of the stack, in cover order."""
    entries, stack, bottom = model.entries, model.scratch.doubted, 0
    for code in stack[: model.totals.n_doubted]:
        stack[bottom] = code
        bottom += not is_loser(entries[code])
    top = bottom
    for code in model.scratch.changed[: model.totals.n_changed]:
        if is_loser(entries[code]):
            place = top
            while place > bottom and precedes(entries, stack[place - 1], entries[code].priority, code):
                stack[place] = stack[place - 1]
                place -= 1
            stack[place] = code
            top += 1
    model.totals.n_doubted = top
