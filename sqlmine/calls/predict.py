"""`predict`: one call, with the same columns, for every miner that can classify or match rows."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
from pydantic import create_model

from sqlmine.core.calls import PREDICTION_COLUMNS, call
from sqlmine.core.options import NewRowsOptions
from sqlmine.core.runs import open_run
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners import MINERS


def every_miners_options() -> type[NewRowsOptions]:
    declared = (miner.predict.options for miner in MINERS.values() if miner.predict)
    own: tuple[Any, ...] = tuple(
        dict.fromkeys(options for options in declared if options is not NewRowsOptions)
    )
    merged: type[NewRowsOptions] = create_model("PredictOptions", __base__=(*own, NewRowsOptions))
    return merged


@call(**PREDICTION_COLUMNS)
def predict(work: Workspace, options: NewRowsOptions) -> pa.Table:
    """Apply a run to rows: each entity's predicted class, how sure that is, and the finding behind it."""
    run = open_run(work, options.run)
    own = MINERS[run.miner].predict
    if own is None:
        raise SqlmineError(f"The run {run.name!r} comes from mine_{run.miner}, which does not predict.")
    given = {name: getattr(options, name) for name in options.model_fields_set}
    if foreign := sorted(given.keys() - own.options.model_fields.keys()):
        raise SqlmineError(f"The option {foreign[0]} does not apply to a run of mine_{run.miner}.")
    work.folder = own.folder
    return own.function(work, own.options.check(given))


predict = replace(predict, options=every_miners_options())
