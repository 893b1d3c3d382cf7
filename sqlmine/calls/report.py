"""`report`: runs as one self-contained page."""

from pathlib import Path
from typing import ClassVar

import pyarrow as pa

from sqlmine.core.calls import call, gives_value
from sqlmine.core.files import draft_folder
from sqlmine.core.options import REQUIRED, Names, Options, option
from sqlmine.core.runs import run_names
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

SIGNATURE = b'<meta name="generator" content="sqlmine report">'


class ReportOptions(Options):
    positional: ClassVar[tuple[str, ...]] = ("output",)

    output: Path = option(REQUIRED, "The HTML file to write.")
    runs: Names | None = option(None, "The runs to show. All if absent, the newest first.", min_length=1)
    replace: bool = option(False, "Replace the file even if it is not an earlier report.")


@gives_value
@call(file="VARCHAR")
def report(work: Workspace, options: ReportOptions) -> pa.Table:
    """Write one page that works offline, with each run's findings and charts."""
    from sqlmine.report.page import page

    output = options.output.expanduser()
    runs = list(dict.fromkeys(options.runs or run_names(work)))
    if not runs:
        raise SqlmineError("This database has no runs to report.")
    with draft_folder(output) as drafts:
        check_target(output, options.replace)
        draft = drafts / output.name
        draft.write_text(page(work, runs), encoding="utf-8")
        draft.replace(output)
    return pa.table({"file": [str(output)]})


def check_target(output: Path, replace: bool) -> None:
    if not output.exists():
        return
    if not output.is_file():
        raise SqlmineError(f"{output} is not a file. Name the HTML file to write.")
    with output.open("rb") as file:
        start = file.read(256)
    if start[8:12] == b"DUCK":
        raise SqlmineError(f"{output} is a DuckDB database. Name the HTML file to write.")
    if SIGNATURE not in start and not replace:
        raise SqlmineError(
            f"{output} exists and is not a report. Choose another name, or set replace := true."
        )
