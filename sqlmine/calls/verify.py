"""`verify`: a run checked against its source, in plain SQL and with none of the kernels."""

from collections.abc import Iterator

import pyarrow as pa

from sqlmine.core.calls import call
from sqlmine.core.entities import read_entities
from sqlmine.core.fingerprints import check_source
from sqlmine.core.options import RunOptions
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.workspace import Workspace

PREDICATES_AT_ONCE = 200
Check = tuple[str, bool | None, str | None]


@call(test="VARCHAR", passed="BOOLEAN", detail="VARCHAR")
def verify(work: Workspace, options: RunOptions) -> pa.Table:
    """Check a run against its source, and say whether the source has changed since."""
    tests, passed, details = zip(*checks(work, open_run(work, options.run)), strict=True)
    return pa.table({"test": tests, "passed": passed, "detail": details})


def checks(work: Workspace, run: RunRecord) -> Iterator[Check]:
    source, is_same, why_not = check_source(work, run)
    yield "the source is unchanged", is_same, why_not
    if source is None:
        return
    work.options.update({name: run.parameters.get(name) for name in ("seed", "holdout", "holdout_by")})
    work.names["parameters"] = run.parameters
    read_entities(work, source, run.id_column, unique=False, skip_unnamed=True)
    [same_entities] = counted(work.fetch("across/verify_entities"))
    yield same_entities
    if same_entities[1]:  # Otherwise the bitmaps' positions mean other rows.
        yield from counted(work.fetch("across/verify_sizes"))
        yield from counted([("predicates select their bitmaps", wrong_predicates(work))])
        yield from counted(work.fetch(f"{run.miner}/verify"))


def wrong_predicates(work: Workspace) -> int:
    predicates = work.fetch("across/predicates")
    batches = (
        predicates[at : at + PREDICATES_AT_ONCE] for at in range(0, len(predicates), PREDICATES_AT_ONCE)
    )
    return sum(work.fetch("across/verify_predicates", predicates=batch)[0][0] for batch in batches)


def counted(failures: list[tuple[str, int]]) -> list[Check]:
    return [(test, not count, f"{count:,} differ." if count else None) for test, count in failures]
