"""The demo: four miners on the real data that ships with sqlmine."""

import shlex
import textwrap
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from sqlmine.core.statements import ROOT, render
from sqlmine.database import Database
from sqlmine.errors import SqlmineError

TABLES = ("tumours", "motions")
SHOWN = 3
WIDTH = 100


class Example(NamedTuple):
    run: str
    miner: str
    table: str
    question: str
    options: dict[str, Any]


VIEWS = {"mean": "mean *", "spread": "* error", "worst": "worst *"}
AXES = {axis: axis for axis in ("observation", "variable", "context", "value")}
EXAMPLES = (
    Example(
        "demo_views",
        "redescriptions",
        "tumours",
        "Which tumours can be described in three different ways?",
        {"id": "id", "views": VIEWS},
    ),
    Example(
        "demo_diagnosis",
        "pattern_pairs",
        "tumours",
        "Which rules tell malignant tumours from benign ones?",
        {"id": "id", "target": "diagnosis"},
    ),
    Example(
        "demo_motions",
        "triclusters",
        "motions",
        "Which smart-watch recordings move alike, on which sensors, and when?",
        {**AXES, "target": "outcome"},
    ),
    Example(
        "demo_summary",
        "code_table",
        "tumours",
        "Which combinations of values sum up the tumours best?",
        {
            "id": "id",
            "columns": ["mean radius", "mean texture", "mean concavity", "worst symmetry", "diagnosis"],
        },
    ),
)


def load_demo_tables(db: Database) -> None:
    """Store the tables `tumours` and `motions`, unless an earlier demo has."""
    for table in TABLES:
        path = ROOT / "data" / f"{table}.parquet"
        with db.workspace() as work:
            exists = work.fetch("core/table_exists", name=table)
            if exists and not work.fetch("demo/same_rows", table=table, path=str(path))[0][0]:
                raise SqlmineError(f"This file has a table {table!r} of its own. Run the demo in a new file.")
        if not exists:
            db.load(table, path)


def run_demo(db: Database, file: Path) -> None:
    """Mine and print. In a file that has the demo's runs already, they are shown as they are."""
    load_demo_tables(db)
    done = {name for name, *_ in db.runs().fetchall()}
    for example in EXAMPLES:
        if example.run not in done:
            getattr(db, f"mine_{example.miner}")(example.table, run=example.run, **example.options)
        show(db, example)
    if find_spec("plotly"):
        page = db.report(file.with_suffix(".html"), runs=[example.run for example in EXAMPLES])
        print(f"\nThe findings as charts: {page}")
    query = render("demo/next", run=EXAMPLES[1].run)
    print(f'\nTry this next:\n  sqlmine sql {shlex.quote(str(file))} "{query}"')


def show(db: Database, example: Example) -> None:
    run = db.run(example.run)
    print(f"\n{example.question}")
    print(f"mine_{example.miner}: {run.n_patterns} findings in the run {run.name!r}. The best:")
    for description in db.sql(render("demo/best", run=run.name, shown=SHOWN)).fetchall():
        print(
            textwrap.fill(description[0], WIDTH, initial_indent="  - ", subsequent_indent="    "), flush=True
        )
