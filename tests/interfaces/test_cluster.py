"""A real Dask cluster of worker processes on loopback."""

import os
import signal
import threading
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster

import sqlmine
from sqlmine.udfs.job import Job
from tests.cases import CASES, mine

FINDINGS = """SELECT pattern, part, bitmap::VARCHAR, description
    FROM sqlmine.supports JOIN sqlmine.patterns USING (run, pattern) ORDER BY ALL"""


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster, set_as_default=False) as opened:
        yield opened


def findings(miner, executor=None, size=120, **options):
    with sqlmine.connect(executor=executor) as db:
        mine(db, miner, **{**CASES[miner](db, size=size), **options})
        return db.sql(FINDINGS).fetchall()


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize(
    ("miner", "options"),
    [
        ("redescriptions", {"restarts": 2}),
        ("pattern_pairs", {}),
        ("triclusters", {}),
        ("triclusters", {"algorithm": "trigen"}),
        ("code_table", {}),
        ("blocks", {}),
        ("factors", {}),
        ("episodes", {}),
    ],
)
def test_results_equal_the_threaded_ones(client, miner, options):
    threaded, before = findings(miner, **options), tasks_run(client)
    assert findings(miner, client.scheduler.address, **options) == threaded != []
    assert tasks_run(client) > before


def test_a_worker_may_be_killed_mid_run(client):
    options = {"size": 3000, "restarts": 6, "max_patterns": 20}
    threaded, before = findings("redescriptions", **options), tasks_run(client)
    victim, killed = next(iter(client.run(os.getpid).values())), threading.Event()

    def kill_once_busy():
        deadline = time.monotonic() + 60
        while tasks_run(client) < before + 5 and time.monotonic() < deadline:
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        killed.set()

    threading.Thread(target=kill_once_busy, daemon=True).start()
    found = findings("redescriptions", client, **options)
    assert killed.is_set()
    assert found == threaded != []
    client.wait_for_workers(2, timeout=60)


def where_is(shared, _task, _stop):
    return os.getpid(), shared[0].ctypes.data


def wait_for_stop(_shared, _task, stop):
    deadline = time.monotonic() + 30
    while not stop[0] and time.monotonic() < deadline:
        time.sleep(0.01)
    return bool(stop[0])


def test_an_array_is_sent_once_and_workers_hear_the_signal_to_stop(client):
    started = time.monotonic()
    job, data = Job({"time_limit": None}, client=client), np.arange(100_000)
    places = [job.map(where_is, (data, round), range(6)) for round in range(2)]
    assert len({place for listed in places for place in listed}) <= 2
    job.options["time_limit"] = time.monotonic() - started + 1
    assert job.map(wait_for_stop, None, range(2)) == [True, True]
    assert job.status == "time_limit"
