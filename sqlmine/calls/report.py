"""`report`: runs as one self-contained page."""

from pathlib import Path
from typing import ClassVar

import pyarrow as pa

from sqlmine.core.calls import call, gives_value
from sqlmine.core.options import REQUIRED, Names, Options, option
from sqlmine.core.workspace import Workspace


class ReportOptions(Options):
    positional: ClassVar[tuple[str, ...]] = ("output",)

    output: Path = option(REQUIRED, "The HTML file to write.")
    runs: Names | None = option(None, "The runs to show. All if absent.")


@gives_value
@call(file="VARCHAR")
def report(work: Workspace, options: ReportOptions) -> pa.Table:
    """Write one page that works offline, with each run's findings and charts."""
    raise NotImplementedError
