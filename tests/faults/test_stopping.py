"""Time limits, Ctrl-C, kill -9 and a full disk, the last three on real processes.

Delays are measured in CPU time, which a busy machine does not stretch.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import pytest

import sqlmine
from tests.cases import CASES, mine
from tests.faults.results import catalogue, every_miner, failed_checks, rows_of, runs_with_rows
from tests.faults.slow import slow_call

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@contextmanager
def victim(*arguments, **environment):
    with subprocess.Popen(
        [sys.executable, "-m", "tests.faults.victim", *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env={**os.environ, **environment},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        watchdog = Timer(300, process.kill)  # A process that hangs must fail its test, not stall it.
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def hear(process):
    return json.loads(process.stdout.readline())


def interrupt(process):
    """Press Ctrl-C when the process is ready. Gives its answer, and the CPU seconds until then."""
    started = hear(process)
    process.send_signal(signal.SIGINT)
    answer = hear(process)
    return answer, answer["cpu"] - started


@pytest.fixture(scope="module")
def searcher():
    with victim("be_interrupted") as process:
        yield process


@pytest.fixture
def study(tmp_path, plain_run):
    """A file with two runs, and a function that tells all that it holds."""
    path = tmp_path / "study.duckdb"
    with sqlmine.connect(path) as db:
        for name in ("first", "second"):
            db.mine_factors(CASES["factors"].frame(), **CASES["factors"].options, run=name)

    def contents():
        with sqlmine.connect(path) as db:
            assert failed_checks(db.run("first")) == {}
            return {name: rows_of(db.run(name)) for name in runs_with_rows(db)}, catalogue(db)

    return path, contents


@every_miner
def test_a_limit_that_is_past_before_the_search_still_gives_a_sound_run(shared_db, miner):
    run = mine(shared_db, miner, **CASES[miner](shared_db), time_limit=1e-6)
    assert (run.status, failed_checks(run)) == ("time_limit", {})
    assert run.n_patterns or any("stopped" in note for note in run.notes)


@every_miner
def test_a_time_limit_keeps_the_best_so_far(shared_db, plain_run, miner):
    plain_run(miner)
    arguments, started = slow_call(shared_db, miner), time.process_time()
    run = mine(shared_db, miner, **arguments, time_limit=0.15)
    assert time.process_time() - started < 2
    assert run.status == "time_limit"


@posix_only
@pytest.mark.parametrize("way", ["python", "sql", "connection"])
@every_miner
def test_ctrl_c_publishes_within_a_second(searcher, miner, way):
    print(miner, way, file=searcher.stdin, flush=True)
    answer, seconds = interrupt(searcher)
    assert answer["status"] == "interrupted"
    assert seconds < 1


@posix_only
def test_ctrl_c_ends_compiling(tmp_path):
    with victim("be_interrupted_compiling", NUMBA_CACHE_DIR=str(tmp_path)) as process:
        answer, seconds = interrupt(process)
    assert (answer["runs"], seconds < 1) == (0, True)


@posix_only
def test_ctrl_c_ends_a_long_statement():
    with victim("be_interrupted_reading") as process:
        for way in ["python", "sql", "connection"] * 3:  # DuckDB picks the thread by chance.
            print(way, file=process.stdin, flush=True)
            answer, seconds = interrupt(process)
            assert (answer["runs"], seconds < 1) == (0, True)
            assert answer["raised"] == "KeyboardInterrupt" or way == "connection"


@posix_only
def test_ctrl_c_before_the_search_leaves_nothing(study):
    path, contents = study
    before = contents()
    with victim("wait_at", "core/basket_items", path) as process:
        hear(process)
        process.send_signal(signal.SIGINT)
        assert hear(process) == "interrupted"
    assert contents() == before


@posix_only
@pytest.mark.parametrize("stage", ["core/entities", "core/matrix_search", "factors/publish", "core/publish"])
def test_a_kill_leaves_the_earlier_runs_and_no_other(study, stage):
    path, contents = study
    before = contents()
    with victim("wait_at", stage, path) as process:
        assert hear(process) == stage
    assert process.returncode == -signal.SIGKILL
    assert contents() == before


@posix_only
def test_a_kill_after_the_commit_leaves_the_new_run(study):
    path, contents = study
    before, _ = contents()
    with victim("wait_at", "no stage", path) as process:
        assert hear(process) == "committed"
    after, _ = contents()
    assert (len(after["first"]["entities"]), after["second"]) == (3_000, before["second"])


@posix_only
def test_a_full_disk_leaves_the_earlier_runs_and_no_other(study):
    path, contents = study
    before = contents()
    with victim("fill_the_disk", path) as process:
        assert "File too large" in hear(process)
        assert hear(process) == 120
    assert contents() == before
