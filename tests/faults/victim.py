"""The process that the tests interrupt, kill, or leave short of disk. Its first argument names its part."""

import json
import logging
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module

import duckdb

import sqlmine
from sqlmine.core.interrupts import CANCELLERS, SEARCHES
from tests.cases import CASES, as_sql, mine
from tests.faults.slow import slow_call

WAYS = {
    "python": lambda db, miner, arguments: mine(db, miner, **arguments),
    "sql": lambda db, miner, arguments: db.sql(as_sql(miner, **arguments)),
    "connection": lambda db, miner, arguments: db.connection.execute(as_sql(miner, **arguments)).fetchall(),
}


def say(message):
    print(json.dumps(message), flush=True)


def say_when(is_time):
    """Say the CPU time, from another thread, once the search is well under way."""

    def watch():
        while not is_time():
            time.sleep(0.005)
        until = time.process_time() + 0.05
        while time.process_time() < until:
            time.sleep(0.005)
        say(time.process_time())

    threading.Thread(target=watch, daemon=True).start()


def is_searching():
    return SEARCHES and any(thread.name.startswith("sqlmine") for thread in threading.enumerate())


def be_interrupted():
    """For each line of a miner and a way to call it, search until Ctrl-C."""
    db, warm = sqlmine.connect(), set()
    for miner, way in map(str.split, sys.stdin):
        if miner not in warm:
            mine(db, miner, **CASES[miner](db))
            warm.add(miner)
        arguments = {**slow_call(db, miner), "run": f"{miner} {way}", "replace": True, "time_limit": 20}
        signal.signal(signal.SIGINT, signal.default_int_handler)  # As a notebook does before each cell.
        say_when(is_searching)
        WAYS[way](db, miner, arguments)
        run = db.run(arguments["run"])
        say({"cpu": time.process_time(), "status": run.status, "n_patterns": run.n_patterns})


def be_interrupted_compiling():
    from sqlmine.udfs.compiling import COMPILER

    db = sqlmine.connect()
    say_when(lambda: SEARCHES and COMPILER.is_busy)
    with suppress(KeyboardInterrupt):
        db.mine_blocks(**CASES["blocks"](db))
    say({"cpu": time.process_time(), "runs": len(db.runs())})


def be_interrupted_reading():
    """For each line with a way to call, mine a view that never ends."""
    db = sqlmine.connect()
    db.sql("CREATE VIEW endless AS SELECT sum(hash(range)) AS basket, 1 AS product FROM range(1e18::BIGINT)")
    import_module("sqlmine.udfs.factors.adapter")
    for way in map(str.strip, sys.stdin):
        say_when(lambda: len(CANCELLERS) > 1)
        try:
            WAYS[way](db, "factors", {"source": "endless", **CASES["factors"].options})
        except BaseException as raised:
            say({"runs": len(db.runs()), "cpu": time.process_time(), "raised": type(raised).__name__})


def replace_first(db):
    db.mine_factors(CASES["factors"].frame(3_000), **CASES["factors"].options, run="first", replace=True)


def wait_at(stage, path):
    """Replace the run `first`, and wait before a stage for what may come."""

    def pause(record):
        if record.args[0] == stage:
            say(stage)
            sys.stdin.readline()

    logging.getLogger("sqlmine").setLevel(logging.DEBUG)
    logging.getLogger("sqlmine").addFilter(pause)
    with sqlmine.connect(path) as db:
        try:
            replace_first(db)
            say("committed")
        except KeyboardInterrupt:
            say("interrupted")
        sys.stdin.readline()


def fill_the_disk(path):
    """No file may pass 20 kB, so the log of the next commit is cut short."""
    with sqlmine.connect(path) as db:
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
        try:
            replace_first(db)
        except (duckdb.Error, sqlmine.SqlmineError) as error:
            say(str(error))
        say(len(db.run("first").entities))
        sys.stdin.readline()


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
