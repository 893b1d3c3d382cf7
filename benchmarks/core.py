"""Start-up and first compile, each in a fresh process."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import pyarrow.parquet as pq

from benchmarks._generated import INPUTS
from benchmarks.harness import section, target, timed

SMALL_ROWS = 500


def fresh_process(miner, file, cache):
    code = f"import sqlmine; sqlmine.connect().mine_{miner}({str(file)!r}, **{INPUTS[miner][1]!r})"
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", code]
    return timed(lambda: subprocess.run(command, env=environment, check=True, capture_output=True), False)[1]


@section
def targets(_data):
    for miner, (make, _) in INPUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "small.parquet"
            pq.write_table(make(SMALL_ROWS, 1), file)
            first, *later = (fresh_process(miner, file, Path(folder) / "cache") for _ in range(4))
        yield target(f"mine_{miner}: first process, with the compile, s", first, at_most=30)
        yield target(f"mine_{miner}: later process (import, connect, small run), s", median(later), at_most=2)
