"""Siren's CSV, in which a row and a column of switches say what is to be mined."""

import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.readers.file import File, counted, listed
from sqlmine.readers.grid import Grid

COLUMN_SWITCHES = "enabled_col"
ROW_SWITCHES = "enabled_row"
OFF = ["f", "false", "0", "n", "no"]


def apply_switches(file: File, grid: Grid, names: dict[str, str]) -> tuple[Grid, dict[str, str]]:
    """Leave out the switches, and what they turn off. A grid without any stays as it is."""
    for row in (*grid.rows(0, 1), *grid.rows(max(1, len(grid) - 1))):
        if COLUMN_SWITCHES in row.cells:
            cells = dict(zip(grid.keys, row.cells, strict=True))
            off = [key for key in names if cells[key].lower() in OFF and names[key] != ROW_SWITCHES]
            if off:
                file.note(
                    f"left out {listed([names[key] for key in off])}, which {COLUMN_SWITCHES} turns off"
                )
            grid, names = grid.without([row.number]), {key: names[key] for key in names if key not in off}
    for key in [key for key in names if names[key] == ROW_SWITCHES]:
        enabled = grid.where(pc.invert(pc.is_in(pc.utf8_lower(grid.table[key]), pa.array(OFF))))
        if len(enabled) < len(grid):
            file.note(f"left out {counted(len(grid) - len(enabled), 'row')}, which {ROW_SWITCHES} turns off")
        grid, names = enabled, {other: name for other, name in names.items() if other != key}
    return grid, names
