"""Large inputs, and a second thread. Each large run has a process of its own, for its peak memory."""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq

import sqlmine
from benchmarks._generated import INPUTS, load, wide
from benchmarks.harness import section, target, timed, with_peak_memory

TABULAR = ("redescriptions", "pattern_pairs", "code_table")
LONG_RUNS = {
    "redescriptions": ("redescriptions", 10_000, {}),
    "pattern pairs": ("pattern_pairs", 1_000_000, {}),
    "TriGen": ("triclusters", 200_000, {"algorithm": "trigen"}),
}


def mine_stored(file, miner, roles):
    """Seconds of one call on the table `data` of a database file, once the kernels are loaded."""
    with sqlmine.connect() as db:
        load(db, miner, 1000)()
    with sqlmine.connect(file) as db:
        return timed(lambda: getattr(db, f"mine_{miner}")("data", **roles).name, warm_up=False)[1]


def stored(folder, table):
    file = Path(folder) / f"rows{len(table)}.duckdb"
    with sqlmine.connect(file) as db:
        db.load("data", table)
    return file


@section
def targets(_data):
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = stored(folder, wide(100_000)), stored(folder, wide(1_000_000))
        for miner in TABULAR:
            seconds, memory = with_peak_memory(mine_stored, whole, miner, INPUTS[miner][1])
            yield target(f"mine_{miner}: 1M rows by 15 columns, s", seconds, at_most=60)
            yield target(f"mine_{miner}: the same, GB", memory, at_most=3)
            growth = seconds / mine_stored(tenth, miner, INPUTS[miner][1])
            yield target(f"mine_{miner}: the same, over its time on a tenth", growth, at_most=13)
    for name, (miner, rows, options) in LONG_RUNS.items():
        one, two = seconds_by_threads(miner, rows, options)
        yield target(f"{name}, {one:.0f} s on one thread: times as fast on two", one / two, at_least=1.6)


def seconds_by_threads(miner, rows, options):
    with sqlmine.connect() as db:
        load(db, miner, 1000)(**options)
        mine, seconds = load(db, miner, rows), []
        for threads in (1, 2):
            db.sql(f"SET threads = {threads}")
            seconds.append(timed(lambda: mine(**options), warm_up=False)[1])
    return seconds


def mine_parquet(file, parquet):
    with sqlmine.connect(file) as db:
        run = db.mine_redescriptions(parquet, **{**INPUTS["redescriptions"][1], "id": None})
        return run.seconds, dict(run.stages.select("stage, seconds").fetchall())["cells"]


@section
def parquet(_data):
    rows = 20_000_000
    with tempfile.TemporaryDirectory() as folder:
        path, piece = Path(folder) / "rows.parquet", wide(1_000_000).drop_columns("id")
        with pq.ParquetWriter(path, piece.schema) as writer:
            for _ in range(rows // len(piece)):
                writer.write_table(piece)
        (seconds, encoding), memory = with_peak_memory(mine_parquet, Path(folder) / "rows.duckdb", path)
    yield {
        "Rows": rows,
        "Encoded, GB": rows * 15 * 2 / 1e9,
        "Peak, GB": memory,
        "Encoding, s": encoding,
        "All, s": seconds,
    }
