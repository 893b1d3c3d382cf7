"""Run benchmarks, print their tables, and write them into docs/ on request."""

import argparse
import importlib
import pkgutil
import re
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.harness import SECTIONS, markdown, timed_once

FOLDER = Path(__file__).parent


def write(name, table):
    slot = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in (FOLDER.parent / "docs").rglob("*.md"):
        text = page.read_text(encoding="utf-8")
        if slot.search(text):
            page.write_text(slot.sub(lambda found: f"{found[1]}{table}{found[2]}", text), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder of data sets; docs/benchmarks.md gives its layout"
    )
    parser.add_argument("tables", nargs="*", default=["*"], help="names or globs, such as 'code_table.*'")
    parser.add_argument("--write", action="store_true", help="replace the tables in docs/")
    arguments = parser.parse_args()
    for module in pkgutil.iter_modules([str(FOLDER)]):
        if not module.name.startswith("_"):
            importlib.import_module(f"benchmarks.{module.name}")
    for name, function in SECTIONS.items():
        if any(fnmatch(name, pattern) for pattern in arguments.tables):
            table, seconds = timed_once(lambda: markdown(list(function(arguments.data))))  # noqa: B023
            print(f"{name} ({seconds:.0f} s)\n{table}", flush=True)
            if arguments.write:
                write(name, table)


if __name__ == "__main__":
    main()
