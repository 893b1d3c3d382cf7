"""Redescriptions on the data sets in views/, against the figures of other programs."""

import time

import numpy as np

import sqlmine
from benchmarks.harness import section, target, timed, with_peak_memory
from tests.redescriptions.tables import planted

VIEWS = {
    "water": ["chemistry", "plants", "animals"],
    "wdbc": ["mean", "error", "worst"],
    "wdbc, two views": ["mean", "worst"],
    "trade": ["trade", "indicators"],
    "teeth": ["dental", "climate"],
}
PAPER = {"max_p_value": 0.01, "min_support": 5, "iterations": 5, "depth": 8, "max_patterns": 200}
SETTINGS = {
    "water": {**PAPER, "min_jaccard": 0.5, "max_support": 800},
    "wdbc": {**PAPER, "min_jaccard": 0.6, "max_support": 430},
    "wdbc, two views": {**PAPER, "min_jaccard": 0.6, "max_support": 430},
    "trade": {**PAPER, "min_jaccard": 0.6, "max_support": 100},
}
GOALS = {"water": (0.37, 2.5), "wdbc": (0.16, 2), "trade": (0.25, 1)}  # Padded score and seconds.
# The authors' Java on the benchmark machine, with its sample file's values for the other settings.
# CPU seconds. It is unseeded, and its runs vary widely.
JAVA_SECONDS = {"water": 141, "wdbc": 464, "trade": 16}
# Quoted from single runs on a busy machine of the same kind, whose queries were evaluated again:
# CPU seconds, redescriptions found, mean Jaccard index, score, padded score.
PEERS = {
    "water": {"GeneralizedMWRM": (334, 174, 0.721, 0.544, 0.603)},
    "wdbc": {"GeneralizedMWRM": (269, 199, 0.737, 0.365, 0.368)},
    "trade": {"GeneralizedMWRM": (14, 28, 0.683, 0.314, 0.904)},
    "wdbc, two views": {
        "ReReMi, stopped half way": (80, 51, 0.849, 0.211, 0.799),
        "SplitTrees": (11, 65, 0.806, 0.230, 0.750),
        "LayeredTrees": (10, 55, 0.805, 0.165, 0.770),
        "Fier, stopped at 83%": (41, 63, 0.827, 0.178, 0.741),
    },
}
FRAMEWORK = {"algorithm": "framework", "max_conditions": 8, "max_overlap": 1}
VARIANTS = {
    "Naive join": {**FRAMEWORK, "algorithm": "naive"},
    "One tree": FRAMEWORK,
    "One tree, two view pairs": {**FRAMEWORK, "view_pairs": 2},
    "One tree, one view pair": {**FRAMEWORK, "view_pairs": 1},
    "One extra tree": {**FRAMEWORK, "generator": "extra_trees"},
    "Four extra trees": {**FRAMEWORK, "generator": "extra_trees", "trees": 4},
    "One tree and 20 random subspaces": {**FRAMEWORK, "forest": "subspaces"},
    "One tree and 20 extra trees": {**FRAMEWORK, "forest": "extra_trees"},
    "One tree and 20 output selections": {**FRAMEWORK, "forest": "output_selections"},
    "One tree, selected by GRSC": {**FRAMEWORK, "selection": "grsc"},
    "The default: one tree, polished": {},
}
TRIALS, SPLITS = 20, 5


def loaded(data, name):
    db = sqlmine.connect()
    for view in VIEWS[name]:
        db.load(view, data / "views" / name.partition(",")[0] / f"{view}.csv")
    return db


def timed_run(data, name, warm_up=True, **options):
    db = loaded(data, name)
    return timed(lambda: db.mine_redescriptions(VIEWS[name], **SETTINGS[name], **options), warm_up)


def mine_once(data, name):
    timed_run(data, name, warm_up=False)


def mine_planted(seed, rows, columns, share):
    """The seconds of a run with default options, and whether it finds and marks the planted rows."""
    frame, members = planted(seed, rows, share, columns)
    with sqlmine.connect() as db:
        db.load("noise", frame)
        views = {view: f"{view}_*" for view in "abc"}
        run, seconds = timed(lambda: db.mine_redescriptions("noise", id="id", views=views), warm_up=False)
        marked = run.patterns.filter("significant").project("pattern").join(run.supports, "pattern")
        bitmaps = marked.filter("part = 'support'").project("bitmap::VARCHAR").fetchall()
    found = (np.frombuffer(bits.encode(), np.uint8)[:rows] == ord("1") for (bits,) in bitmaps)
    return seconds, any((rows & members).sum() > 0.8 * (rows | members).sum() for rows in found)


def holdout_ratio(data, name):
    db = loaded(data, name)
    runs = [db.mine_redescriptions(VIEWS[name], holdout=0.3, seed=seed).metrics for seed in range(SPLITS)]
    return min(metrics["mean_holdout_jaccard"] / metrics["mean_jaccard"] for metrics in runs)


def false_alarms(data, name):
    """The runs that mark anything, when the last view's rows are shuffled and `min_gain` filters nothing."""
    db, (*others, last), alarms = loaded(data, name), VIEWS[name], 0
    frame = db.sql(f"FROM {last}").df()
    for seed in range(TRIALS):
        shuffled = frame.assign(id=np.random.default_rng(seed).permutation(frame["id"]))
        run = db.mine_redescriptions(
            {**{view: view for view in others}, last: shuffled}, seed=seed, min_gain=0
        )
        alarms += run.patterns.df()["significant"].any()
    return alarms


@section
def targets(data):
    for name, (score, limit) in GOALS.items():
        run, seconds = timed_run(data, name)
        yield target(f"{name}: redescriptions", run.n_patterns, at_least=200)
        yield target(f"{name}: padded score", run.metrics["padded_score"], at_most=score)
        yield target(f"{name}: seconds", seconds, at_most=limit)
    run, _ = timed_run(data, "wdbc, two views", warm_up=False)
    best_peer = min(figures[3] for figures in PEERS["wdbc, two views"].values())
    what = "wdbc, two views: padded score, against the best peer's score before padding (quoted)"
    yield target(what, run.metrics["padded_score"], at_most=best_peer)
    for name in ("wdbc", "teeth", "water"):
        what = f"{name}: holdout over training Jaccard, worst of {SPLITS} splits"
        yield target(what, holdout_ratio(data, name), at_least=0.8)
    for name in ("wdbc", "wdbc, two views", "water"):
        what = f"{name}: runs of {TRIALS} that mark anything, with one view shuffled"
        yield target(what, false_alarms(data, name), at_most=2)
    for share in (0.03, 0.1):
        found = sum(mine_planted(seed, 2000, 30, share)[1] for seed in range(SPLITS))
        yield target(
            f"Planted in {share:.0%} of 2,000 rows: found and marked, of {SPLITS}", found, at_least=SPLITS
        )
    (seconds, found), peak = with_peak_memory(mine_planted, 0, 100_000, 60, 0.03)
    yield target("100,000 rows by 60 columns: seconds", seconds, at_most=20)
    yield target("100,000 rows by 60 columns: GB", peak, at_most=1)
    yield target(
        "100,000 rows by 60 columns: planted redescriptions found and marked", int(found), at_least=1
    )


@section
def peers(data):
    headers = ["Seconds", "Found", "Mean Jaccard", "Score", "Padded score"]
    for name, quoted in PEERS.items():
        run, seconds = timed_run(data, name)
        scores = (run.metrics[metric] for metric in ("mean_jaccard", "total_score", "padded_score"))
        started = time.perf_counter()
        with_peak_memory(mine_once, data, name)
        cold = {"Whole process, seconds": time.perf_counter() - started}
        own = dict(zip(headers, (seconds, run.n_patterns, *scores), strict=True))
        yield {"Data": name, "Program": "sqlmine", **own, **cold}
        if name in JAVA_SECONDS:
            yield {"Data": name, "Program": "GeneralizedMWRM", "Seconds": JAVA_SECONDS[name]}
        for program, figures in quoted.items():
            yield {"Data": name, "Program": f"{program} (quoted)", **dict(zip(headers, figures, strict=True))}


@section
def variants(data):
    for variant, options in VARIANTS.items():
        row = {"Search": variant}
        for name in ("water", "wdbc"):
            run, seconds = timed_run(data, name, warm_up=variant == "Naive join", **options)
            row[f"{name}: found"], row[f"{name}: mean Jaccard"] = run.n_patterns, run.metrics["mean_jaccard"]
            row[f"{name}: padded score"], row[f"{name}: seconds"] = run.metrics["padded_score"], seconds
        yield row
