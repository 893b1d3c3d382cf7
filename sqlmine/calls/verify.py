"""`verify`: a run checked against its source, in plain SQL and with none of the kernels."""

from collections.abc import Iterator

import pyarrow as pa

from sqlmine.core.calls import call
from sqlmine.core.entities import read_entities
from sqlmine.core.options import RunOptions
from sqlmine.core.runs import RunRecord, has_same_columns, is_unchanged, open_run
from sqlmine.core.sources import find_table
from sqlmine.core.statements import has_template
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

PREDICATES_AT_ONCE = 200
Check = tuple[str, bool | None, str | None]


@call(test="VARCHAR", passed="BOOLEAN", detail="VARCHAR")
def verify(work: Workspace, options: RunOptions) -> pa.Table:
    """Check a run against its source, and say whether the source has changed since."""
    tests, passed, details = zip(*checks(work, open_run(work, options.run)), strict=True)
    return pa.table({"test": tests, "passed": passed, "detail": details})


def checks(work: Workspace, run: RunRecord) -> Iterator[Check]:
    try:
        source = find_table(work, run.source)
    except SqlmineError as unreadable:
        yield "the source is unchanged", False, str(unreadable)
        return
    if source is None:
        yield "the source is unchanged", False, f"{run.source} does not exist any more."
        return
    needed = [name for name, *_ in work.fetch("core/used_columns", every_column=True)]
    if gone := [name for name in (run.id_column, *needed) if name and not source.find(name)]:
        yield "the source is unchanged", False, f"{run.source} has lost the column {gone[0]!r}."
        return
    if not has_same_columns(run, source.columns):
        yield "the source is unchanged", False, f"The columns of {run.source} have other names or types."
        return
    yield "the source is unchanged", *is_unchanged(work, run)
    work.options.update({name: run.parameters.get(name) for name in ("seed", "holdout", "holdout_by")})
    work.names["parameters"] = run.parameters
    read_entities(work, source, run.id_column, unique=False, skip_unnamed=True)
    [same_entities] = counted(work.fetch("across/verify_entities"))
    yield same_entities
    if same_entities[1]:  # Otherwise the bitmaps' positions mean other rows.
        yield from counted(work.fetch("across/verify_sizes"))
        yield from counted([("predicates select their bitmaps", wrong_predicates(work))])
        if has_template(f"{run.miner}/verify"):
            yield from counted(work.fetch(f"{run.miner}/verify"))


def wrong_predicates(work: Workspace) -> int:
    predicates = work.fetch("across/predicates")
    batches = (
        predicates[at : at + PREDICATES_AT_ONCE] for at in range(0, len(predicates), PREDICATES_AT_ONCE)
    )
    return sum(work.fetch("across/verify_predicates", predicates=batch)[0][0] for batch in batches)


def counted(failures: list[tuple[str, int]]) -> list[Check]:
    return [(test, not count, f"{count:,} differ." if count else None) for test, count in failures]
