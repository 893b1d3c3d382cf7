"""Code tables against the authors' C++ (Slimmer, and Krimp with pruning): bits, speed and memory."""

from functools import cache

import sqlmine
from benchmarks.harness import section, target, timed, with_peak_memory

# The C++'s bits, then its CPU seconds: quoted from a run on another machine (two-core AMD EPYC, AVX2), and
# measured on the machine of the published tables (two-core AMD EPYC, AVX-512). None where it was not run.
SLIM = {
    "iris": (1_489, 0.0, None),
    "wine": (10_676, 0.01, None),
    "breast": (4_251, 0.0, None),
    "heart": (10_210, 0.01, None),
    "pima": (8_342, 0.0, None),
    "led7": (29_408, 0.05, None),
    "tictactoe": (22_296, 0.04, None),
    "ionosphere": (41_765, 0.67, None),
    "chess": (102_730, 0.49, None),
    "mushroom": (208_578, 1.85, 0.85),
    "nursery": (251_466, 0.29, None),
    "chess_krvk": (623_099, 22.1, 8.3),
    "adult": (813_778, 50.6, 12.5),
    "pendigits": (451_292, 138.0, 32.8),
}
KRIMP = {
    "iris": (1_475.0, 0.0, None),
    "wine": (10_918.5, 5.0, 5.0),
    "breast": (4_613.5, 0.01, None),
    "heart": (11_843.1, 3.8, 3.4),
    "pima": (9_143.2, 0.03, None),
    "led7": (30_625.1, 0.05, None),
    "tictactoe": (28_862.9, 0.6, 0.62),
    "mushroom": (274_219.8, 3.6, 2.15),
    "nursery": (258_897.5, 2.3, 1.48),
    "chess_krvk": (667_629.8, 8.8, 4.6),
}
PEER = {"slim": SLIM, "krimp": KRIMP}
UNFINISHED = ["letter", "bms_webview1", "connect4", "retail"]  # The C++ was stopped after 32 to 99 s.
SLIM_SPEEDUPS = {"adult": 100, "pendigits": 100, "chess_krvk": 50, "mushroom": 4}
KRIMP_SPEEDUP, SLOW_SECONDS = 4, 2


def load_baskets(db, data, name):
    """The set as a long table, `baskets`."""
    [path] = (data / "transactions").glob(f"{name}.dat*")
    db.load("lists", path)
    item_type = "VARCHAR" if name == "survey_toy" else "INTEGER"
    db.sql(f"CREATE TABLE baskets AS SELECT id, unnest(items)::{item_type} AS item FROM lists")


@cache
def mined(data, name, algorithm="slim"):
    """The metrics of a warm call, with its patterns and seconds."""
    krimp = {"candidates": "closed" if name == "mushroom" else "all"} if algorithm == "krimp" else {}
    with sqlmine.connect() as db:
        load_baskets(db, data, name)
        options = {"id": "id", "item": "item", "algorithm": algorithm, **krimp}
        is_long = name in ("connect4", "retail")
        if is_long:
            db.mine_code_table("baskets", max_patterns=1, **options)
        run, seconds = timed(lambda: db.mine_code_table("baskets", **options), warm_up=not is_long)
        return {**run.metrics, "patterns": run.n_patterns, "seconds": seconds}


def excess(data, name, algorithm):
    """Percent more bits than the C++."""
    return 100 * (mined(data, name, algorithm)["total_bits"] / PEER[algorithm][name][0] - 1)


def speedups(data, name, algorithm, least):
    _, quoted, measured = PEER[algorithm][name]
    for origin, seconds in (("on this machine", measured), ("quoted from another machine", quoted)):
        if algorithm == "slim" or seconds > SLOW_SECONDS:
            what = f"{algorithm.title()} on {name}: times faster than the C++ ({seconds:g} s, {origin})"
            yield target(what, seconds / mined(data, name, algorithm)["seconds"], at_least=least)


@section
def targets(data):
    toy = mined(data, "survey_toy")
    for metric, bits in (("standard_bits", 92.529), ("total_bits", 63.340)):
        yield target(
            f"The survey's toy data: {metric} away from {bits:.3f}", abs(toy[metric] - bits), at_most=0.0005
        )
    for name, least in SLIM_SPEEDUPS.items():
        yield from speedups(data, name, "slim", least)
    excesses = [excess(data, name, "slim") for name in SLIM]
    yield target("Slim: percent more bits than the C++, at worst", max(excesses), at_most=0.5)
    lower = sum(percent < 0 for percent in excesses)
    yield target(
        f"Slim: sets of {len(SLIM)} with fewer bits than the C++", lower, at_least=len(SLIM) // 2 + 1
    )
    yield target("Slim on connect4: seconds", mined(data, "connect4")["seconds"], at_most=5)
    retail, gigabytes = with_peak_memory(mine_retail, data)
    yield target("Slim on retail: seconds", retail["seconds"], at_most=30)
    yield target("Slim on retail: GB, whole process", gigabytes, at_most=1.5)
    worst = max(abs(excess(data, name, "krimp")) for name in KRIMP)
    yield target("Krimp: percent away from the C++'s bits, at worst", worst, at_most=0.5)
    for name, (_, quoted, _) in KRIMP.items():
        if quoted > SLOW_SECONDS:
            yield from speedups(data, name, "krimp", KRIMP_SPEEDUP)


def mine_retail(data):
    return mined(data, "retail")


def comparison(data, name, algorithm):
    figures = mined(data, name, algorithm)
    bits, quoted, measured = PEER[algorithm].get(name, (None, None, None))
    return {
        "Set": name,
        "Standard bits": figures["standard_bits"],
        "Bits": figures["total_bits"],
        "C++ bits": bits,
        "Patterns": figures["patterns"],
        "Seconds": figures["seconds"],
        "C++ seconds, same machine": measured,
        "C++ seconds, another machine": quoted,
    }


@section
def slim(data):
    return (comparison(data, name, "slim") for name in (*SLIM, *UNFINISHED))


@section
def krimp(data):
    return (comparison(data, name, "krimp") for name in KRIMP)
