"""What every benchmark shares: the clock, peak memory, and rows that set a figure beside its target."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

import psutil

SECTIONS = {}
MOST_REPEATS, ENOUGH_SECONDS = 5, 1.5


def section(function):
    """Register a function that takes the data folder and yields the rows (dicts) of one table.

    The table's name is `module.function`. It is written into the page of docs/ that holds the lines
    `<!-- module.function -->` and `<!-- end -->`.
    """
    SECTIONS[f"{function.__module__.removeprefix('benchmarks.')}.{function.__name__}"] = function
    return function


def timed(call, warm_up=True):
    """The result of a call and its seconds by the clock: after a first call, the median of a few."""
    if not warm_up:
        return timed_once(call)
    call()
    runs = [timed_once(call)]
    while len(runs) < MOST_REPEATS and sum(seconds for _, seconds in runs) < ENOUGH_SECONDS:
        runs.append(timed_once(call))
    return runs[-1][0], median(seconds for _, seconds in runs)


def timed_once(call):
    started = time.perf_counter()
    result = call()
    return result, time.perf_counter() - started


def with_peak_memory(function, *arguments):
    """A module's function run in a fresh process: its result, and that process's peak memory in GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(own_process_id).result())
        future, peak = pool.submit(function, *arguments), 0
        while not future.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        return future.result(), peak / 1e9


def own_process_id():
    return multiprocessing.current_process().pid


def target(what, measured, *, at_most=None, at_least=None):
    """A row for a table of targets."""
    if at_least is None:
        goal, met = f"at most {shown(at_most)}", measured <= at_most
    else:
        goal, met = f"at least {shown(at_least)}", measured >= at_least
    return {"Figure": what, "Target": goal, "Measured": measured, "Met": "yes" if met else "**no**"}


def shown(value):
    if value is None or isinstance(value, str | bool):
        return "" if value is None else str(value)
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def markdown(rows):
    headers = list(dict.fromkeys(header for row in rows for header in row))
    lines = [headers, ["---"] * len(headers), *([shown(row.get(name)) for name in headers] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
