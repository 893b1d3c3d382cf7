"""`export`: runs as flat files, so that a BI tool never holds the lock that mining needs."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Literal

import pyarrow as pa

from sqlmine.core.calls import call
from sqlmine.core.files import draft_folder, open_file
from sqlmine.core.options import REQUIRED, Names, Options, option
from sqlmine.core.runs import open_run, run_names
from sqlmine.core.schema import Stored
from sqlmine.core.sources import describe
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, import_extra, suggestion

SHEET_ROWS = 1_048_575
CELL_LETTERS = 32_767
OTHER_FILES = (".db", ".ddb", ".sqlite", ".xls", ".ods", ".json", ".tsv")  # Nobody means these as a folder.


class ExportOptions(Options):
    positional: ClassVar[tuple[str, ...]] = ("output",)

    output: Path = option(REQUIRED, "A .duckdb or .xlsx file, or else a folder, which gets a file a table.")
    runs: Names | None = option(None, "The runs to export. All if absent.", min_length=1)
    tables: Names | None = option(
        None, "The result tables to export. All that these runs fill, if absent.", min_length=1
    )
    format: Literal["parquet", "csv"] = option("parquet", "The kind of the files in a folder.")
    replace: bool = option(False, "Replace what is there. Each file changes in one step.")


@call(name="VARCHAR", n_rows="BIGINT", file="VARCHAR")
def export(work: Workspace, options: ExportOptions) -> pa.Table:
    """Write runs as flat tables without bitmaps: to Parquet, CSV, a spreadsheet or a fresh DuckDB file."""
    output = options.output.expanduser()
    work.names["runs"] = [open_run(work, name).name for name in options.runs or ()] or run_names(work)
    writer = {".duckdb": write_database, ".xlsx": write_workbook}.get(output.suffix.lower())
    tables = choose_tables(work, options, None if writer else output)
    files = [output if writer else output / f"{table.name}.{options.format}" for table in tables]
    check_targets(work, output, files, options.replace)
    with draft_folder(output) as drafts:
        if writer:
            counts = writer(work, tables, drafts / output.name)
        else:
            counts = [
                write_file(work, table, drafts / file.name) for table, file in zip(tables, files, strict=True)
            ]
            output.mkdir(exist_ok=True)
        for file in dict.fromkeys(files):
            (drafts / file.name).replace(file)
    return pa.table(
        {"name": [table.name for table in tables], "n_rows": counts, "file": list(map(str, files))}
    )


def choose_tables(work: Workspace, options: ExportOptions, folder: Path | None) -> list[Stored]:
    known = {item.name: item for item in work.names["schema"].objects if "run" in item.columns}
    del known["stored_sources"]
    for name in options.tables or ():
        if name not in known:
            raise SqlmineError(f"There is no result table {name!r}.{suggestion(name, known)}")
    owners = {None, *(miner for (miner,) in work.fetch("export/miners"))}
    # A file of an earlier export is written again, or it would show runs that this one does not have.
    earlier = {file.stem for file in folder.glob(f"*.{options.format}")} if folder else set()
    filled = [name for name, item in known.items() if item.miner in owners or name in earlier]
    return [known[name] for name in dict.fromkeys(options.tables or filled)]


def check_targets(work: Workspace, output: Path, files: list[Path], may_replace: bool) -> None:
    if output.suffix.lower() in (".csv", ".parquet"):
        raise SqlmineError(
            f"An export has a file a table: name a folder, and set format := '{output.suffix[1:]}'."
        )
    if output.suffix.lower() in OTHER_FILES and not output.is_dir():
        raise SqlmineError(
            f"An export is a .duckdb file, an .xlsx file or a folder, not a {output.suffix} file."
        )
    for file in filter(Path.exists, files):
        if any(Path(path).exists() and file.samefile(path) for (path,) in work.fetch("export/open_files")):
            raise SqlmineError(f"{file} is the database that is open. Export to another file.")
        if not may_replace:
            raise SqlmineError(f"{file} exists already. Choose another name, or set replace := true.")
        if Path(f"{file}.wal").exists():
            raise SqlmineError(f"Another program is writing to {file}. Have it open the file read-only.")


def flat_rows(work: Workspace, table: Stored, guard_formulas: bool = False) -> Sql:
    columns = describe(work, Sql(f"sqlmine.{table.name}"), table.name, is_view=False).columns
    return work.define("export/table", table=table.name, columns=columns, guard_formulas=guard_formulas)


def write_file(work: Workspace, table: Stored, path: Path) -> int:
    select = flat_rows(work, table, guard_formulas=path.suffix == ".csv")
    return int(work.fetch("export/copy", select=select, path=str(path), format=path.suffix[1:])[0][0])


def write_database(work: Workspace, tables: list[Stored], path: Path) -> list[int]:
    counts = []
    with open_file(str(path)) as connection:
        target = Workspace(connection)
        for table in tables:
            rows = work.arrow("core/all_rows", table=flat_rows(work, table))
            comments = {name: text for name, text in table.columns.items() if name in rows.column_names}
            target.register("exported", rows)
            target.execute(
                "export/store", table=table.name, objects=[replace(table, kind="TABLE", columns=comments)]
            )
            target.close()
            counts.append(len(rows))
    return counts


def write_workbook(work: Workspace, tables: list[Stored], path: Path) -> list[int]:
    contents = {table.name: work.arrow("core/all_rows", table=flat_rows(work, table)) for table in tables}
    for name, rows in contents.items():
        if len(rows) > SHEET_ROWS:
            raise SqlmineError(f"{name} has {len(rows):,} rows, more than a sheet holds. Choose `tables`.")
    workbook = import_extra("openpyxl", "xlsx").Workbook(write_only=True)
    for name, rows in contents.items():
        sheet = workbook.create_sheet(name[:31])
        sheet.freeze_panes = "A2"
        sheet.append(rows.column_names)
        for row in zip(*rows.to_pydict().values(), strict=True):
            sheet.append([as_cell(sheet, value) for value in row])
    workbook.save(path)
    return [len(rows) for rows in contents.values()]


def as_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if isinstance(value, float) and not math.isfinite(value):
        value = str(value)
    if not isinstance(value, str):
        return value
    if len(value) > CELL_LETTERS:
        raise SqlmineError(f"A text in {sheet.title} is longer than a cell holds. Export to Parquet or CSV.")
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
    cell.data_type = "s"  # Else text that starts with = would be a formula.
    return cell
