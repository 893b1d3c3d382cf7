"""Code tables against the authors' C++ (Slimmer, and Krimp with pruning): bits, speed and memory."""

from functools import cache

import sqlmine
from benchmarks.harness import section, target, timed, with_peak_memory

# The C++'s bits and CPU seconds, from its own release build on the benchmark machine.
SLIM = {
    "iris": (1_489, 0.005),
    "wine": (10_676, 0.021),
    "breast": (4_251, 0.007),
    "heart": (10_210, 0.02),
    "pima": (8_342, 0.012),
    "led7": (29_408, 0.049),
    "tictactoe": (22_296, 0.042),
    "ionosphere": (41_765, 0.563),
    "chess": (102_730, 0.441),
    "mushroom": (208_578, 1.29),
    "nursery": (251_466, 0.261),
    "chess_krvk": (623_099, 9.32),
    "adult": (813_778, 21.0),
    "pendigits": (451_292, 62.0),
}
KRIMP = {
    "iris": (1_475.0, 0.004),
    "wine": (10_918.5, 3.46),
    "breast": (4_613.5, 0.012),
    "heart": (11_843.1, 2.83),
    "pima": (9_143.2, 0.03),
    "led7": (30_625.1, 0.051),
    "tictactoe": (28_862.9, 0.532),
    "mushroom": (274_219.8, 3.31),
    "nursery": (258_897.5, 2.18),
    "chess_krvk": (667_629.8, 7.86),
}
PEER = {"slim": SLIM, "krimp": KRIMP}
UNFINISHED = ["letter", "bms_webview1", "connect4", "retail"]  # The C++ had not finished after 30 s or more.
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


def speedup(data, name, algorithm, least):
    _, seconds = PEER[algorithm][name]
    what = f"{algorithm.title()} on {name}: times faster than the C++"
    return target(what, seconds / mined(data, name, algorithm)["seconds"], at_least=least)


@section
def targets(data):
    toy = mined(data, "survey_toy")
    for metric, bits in (("standard_bits", 92.529), ("total_bits", 63.340)):
        yield target(
            f"The survey's toy data: {metric} away from {bits:.3f}", abs(toy[metric] - bits), at_most=0.0005
        )
    for name, least in SLIM_SPEEDUPS.items():
        yield speedup(data, name, "slim", least)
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
    for name, (_, seconds) in KRIMP.items():
        if seconds > SLOW_SECONDS:
            yield speedup(data, name, "krimp", KRIMP_SPEEDUP)


def mine_retail(data):
    return mined(data, "retail")


def comparison(data, name, algorithm):
    figures = mined(data, name, algorithm)
    bits, seconds = PEER[algorithm].get(name, (None, None))
    return {
        "Set": name,
        "Standard bits": figures["standard_bits"],
        "Bits": figures["total_bits"],
        "C++ bits": bits,
        "Patterns": figures["patterns"],
        "Seconds": figures["seconds"],
        "C++ seconds": seconds,
    }


@section
def slim(data):
    return (comparison(data, name, "slim") for name in (*SLIM, *UNFINISHED))


@section
def krimp(data):
    return (comparison(data, name, "krimp") for name in KRIMP)
