"""Krimp (Vreeken, van Leeuwen and Siebes): try each frequent itemset once, and keep those that save bits."""

from sqlmine.udfs.arrays import Int64s, Stop
from sqlmine.udfs.code_table.candidates import stream_candidates
from sqlmine.udfs.code_table.database import Database
from sqlmine.udfs.code_table.model import Model, Settings, draft, has_room, with_more_room
from sqlmine.udfs.code_table.pruning import accept
from sqlmine.udfs.code_table.trials import ROUNDING, select_rows, trial_gain
from sqlmine.udfs.jit import kernel, stopped
from sqlmine.udfs.lists import Lists


def krimp(database: Database, model: Model, supports: Int64s, settings: Settings, stop: Stop) -> Model:
    for itemsets in stream_candidates(database, supports, settings, stop):
        tried = 0
        while tried < itemsets.size:
            if stop[0] or model.totals.n_slots >= settings.max_patterns:
                return model
            model = model if has_room(model) else with_more_room(model)
            tried = try_candidates(database, model, itemsets, tried, settings.max_patterns, stop)
    return model


@kernel
def try_candidates(
    database: Database, model: Model, itemsets: Lists, first: int, max_patterns: int, stop: Stop
) -> int:
    """Returns the first candidate not tried, as the model may be full or the search may have to stop."""
    for index in range(first, len(itemsets.starts) - 1):
        if stopped(stop) or not has_room(model) or model.totals.n_slots >= max_patterns:
            return index
        start, end = itemsets.starts[index], itemsets.starts[index + 1]
        for offset in range(end - start):
            model.pool[model.totals.pool_end + offset] = itemsets.values[start + offset]
        code = draft(model, end - start)
        n_rows = select_rows(database, model, code, 0)
        if n_rows and trial_gain(database, model, code, True, n_rows) > ROUNDING:
            accept(database, model, code, n_rows, 0.0, stop)
    return len(itemsets.starts) - 1
