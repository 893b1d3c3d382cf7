"""Every feature through each interface, on generated inputs that nobody tuned on."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import sqlmine
from benchmarks._generated import INPUTS, load, wide
from benchmarks.harness import section, timed, with_peak_memory
from sqlmine.core.statements import identifier, literal

SMALL, LARGE = 2000, 20_000
TIME_LIMIT = 30
# Other algorithms, and the rows that they start from: the time of the paper's greedy ones is quadratic.
ALGORITHMS = {
    "pattern_pairs": [({"algorithm": name}, 200) for name in ("grown", "prime", "strong")],
    "code_table": [({"algorithm": "krimp", "candidates": "closed", "min_support": 0.05}, SMALL)],
    "triclusters": [({"algorithm": "trigen"}, SMALL)],
}


def statement(call, *arguments, **options):
    named = [f"{identifier(name)} := {literal(value)}" for name, value in options.items()]
    return f"CALL sqlmine.{call}({', '.join([*map(literal, arguments), *named])})"


def in_cli(file, query):
    command = [sys.executable, "-m", "sqlmine", "sql", str(file), query, "--csv"]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True), warm_up=False)[1]


def seconds_of(run):
    return run.seconds if run.status == "complete" else f"over {TIME_LIMIT}"


def growth_of(miner, options, rows):
    with sqlmine.connect() as db:
        mine = load(db, miner, rows)
        small = timed(lambda: mine(**options))[1]
        wider = seconds_of(load(db, miner, rows, wider=10)(**options, time_limit=TIME_LIMIT))
        large = load(db, miner, 10 * rows)(**options, time_limit=TIME_LIMIT)
        stage, seconds = large.stages.order("seconds DESC").select("stage, seconds").limit(1).fetchall()[0]
    return {
        "Rows": rows,
        "s": small,
        "10x rows, s": seconds_of(large),
        "10x columns, s": wider,
        "Longest stage at 10x rows": f"{stage}, {seconds / large.seconds:.0%}",
    }


@section
def growth(_data):
    for miner in INPUTS:
        for options, rows in [({}, SMALL), *ALGORITHMS.get(miner, [])]:
            figures, memory = with_peak_memory(growth_of, miner, options, rows)
            yield {
                "Miner": miner,
                "Algorithm": options.get("algorithm", "default"),
                **figures,
                "Peak, GB": memory,
            }


def three_ways(file, call, *arguments, **options):
    def in_python():
        result = getattr(db, call)(*arguments, **options)
        return result.to_arrow_table() if hasattr(type(result), "to_arrow_table") else result

    query = statement(call, *arguments, **options)
    with sqlmine.connect(file) as db:
        python, sql = timed(in_python)[1], timed(lambda: db.sql(query).to_arrow_table(), warm_up=False)[1]
    return {"Python": python, "SQL": sql, "CLI": in_cli(file, query)}


def as_query(file, query):
    with sqlmine.connect(file) as db:
        seconds = timed(lambda: db.sql(query).to_arrow_table())[1]
    return {"SQL": seconds, "CLI": in_cli(file, query)}


def estimators(rows):
    from sqlmine.sklearn import CodeTableClassifier, PatternPairClassifier

    frame = wide(rows).drop_columns("id").to_pandas()
    labels = frame.pop("class")
    for estimator in (PatternPairClassifier(), CodeTableClassifier()):
        name = type(estimator).__name__
        yield f"{name}.fit", timed(lambda: estimator.fit(frame, labels), rows == SMALL)[1]  # noqa: B023
        yield f"{name}.predict", timed(lambda: estimator.predict(frame))[1]  # noqa: B023
        yield f"{name}, pickled and back", timed(lambda: pickle.loads(pickle.dumps(estimator)))[1]  # noqa: B023


@section
def miners(_data):
    for miner, (_, roles) in INPUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "timed.duckdb"
            with sqlmine.connect(file) as db:
                load(db, miner, SMALL)
            yield {"Call": f"mine_{miner}", **three_ways(file, f"mine_{miner}", "data", **roles)}


def calls_on(rows, folder):
    file, csv = folder / "timed.duckdb", str(folder / "data.csv")
    with sqlmine.connect(file) as db:
        load(db, "pattern_pairs", rows)()
        db.mine_redescriptions("data", run="other", **INPUTS["redescriptions"][1])
        db.sql(f"COPY data TO {literal(csv)}")
    yield "load a CSV file", three_ways(file, "load", "loaded", csv, replace=True)
    yield "predict", three_ways(file, "predict", "timed")
    yield "verify", three_ways(file, "verify", "timed")
    yield "report", three_ways(file, "report", str(folder / "page.html"))
    yield "export to Parquet", three_ways(file, "export", str(folder / "out"), replace=True)
    yield "members of a finding", as_query(file, "FROM sqlmine.members WHERE run = 'timed' AND pattern = 1")
    yield "covering", as_query(file, "FROM sqlmine.covering(7)")
    yield "overlapping", as_query(file, "FROM sqlmine.overlapping('timed', 'other')")
    yield "contrast", as_query(file, "FROM sqlmine.contrast('timed', 1, 'data')")


@section
def calls(_data):
    for rows in (SMALL, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            for name, seconds in calls_on(rows, Path(folder)):
                yield {"Call": name, "Rows": rows, **seconds}


@section
def scikit_learn(_data):
    for (name, small), (_, large) in zip(estimators(SMALL), estimators(LARGE), strict=True):
        yield {"Step": name, f"{SMALL:,} rows, s": small, f"{LARGE:,} rows, s": large}
