"""Triclusters on the data sets in tensors/, on planted blocks and on noise."""

import itertools
from functools import cache

import numpy as np
from scipy.stats import ttest_ind_from_stats

import sqlmine
from benchmarks.harness import section, shown, target, timed, with_peak_memory
from tests.triclusters.tensors import NOISES, planted, recovery

PLAIN = {"search": "published", "objective": "quality"}
# The paper's repository has only its scoring functions. The peers are reconstructions, those functions wired
# into the Java TriGen and a NumPy delta-Trimax, and cannot be rerun. Their figures are quoted from single
# runs on a busy machine of the benchmark machine's kind.
TRIMAX_PEERS = {"arem": (0.01, 50.8, 100, 21_400), "sports": (0.0001, 56.1, 50, 20_200)}
TRIGEN_PEERS = {"arem": (20, 16.5, 3.78), "sports": (3, 17.6, 7.42)}
# The paper's thresholds. Those of its basketball set serve for BasicMotions.
DELTAS = {"arem": (1e-2, 1e-3, 1e-4), "basicmotions": (1e-3, 1e-3, 1e-4), "sports": (1e-4, 1e-4, 1e-3)}
OBJECTIVES = ("quality", "additive", "multiplicative")
TABLE_2 = {
    "quality": "Quality",
    "lift": "Lift",
    "standard_lift": "Standard lift",
    "dpc": "DPC",
    "ssc": "SSC",
    "pearson": "Pearson",
    "spearman": "Spearman",
    "objective": "MOF",
}
SIZES = ["n_observations", "n_variables", "n_contexts"]
# None of these shapes or seeds was used to choose the search's constants.
PLANTINGS = [((100, 8, 70), (16, 3, 15)), ((45, 14, 36), (9, 5, 9)), ((140, 5, 130), (22, 2, 28))]
SEEDS = range(200, 220)


@cache
def database(folder):
    db = sqlmine.connect()
    for name in DELTAS:
        db.load("readings", folder / "tensors" / name / "values.parquet", replace=True)
        db.load("labels", folder / "tensors" / name / "labels.csv", replace=True)
        db.sql(f"CREATE TABLE {name} AS FROM readings JOIN labels USING (observation)")
    return db


def findings(run):
    table = run.patterns.df()
    return table.assign(volume=table[SIZES].prod(axis=1))


def mine(db, source, **options):
    return findings(db.mine_triclusters(source, target="outcome", **options))


def timed_mine(db, source, **options):
    run, seconds = timed(lambda: db.mine_triclusters(source, target="outcome", **options))
    return findings(run), seconds


@section
def targets(folder):
    db = database(folder)
    for part in (plain_trimax, defaults, holdout, trigen, planted_blocks, noise):
        yield from part(db)
    seconds, gigabytes = with_peak_memory(mine_large_tensor)
    yield target(f"50 million cells, seconds (peak memory {gigabytes:.1f} GB)", seconds, at_most=60)


def plain_trimax(db):
    plain_seconds = {}
    for name, (delta, peer_seconds, ratio, peer_volume) in TRIMAX_PEERS.items():
        found, plain_seconds[name] = timed_mine(db, name, delta=delta, **PLAIN)
        what = f"Plain delta-Trimax, {name}"
        yield target(f"{what}: triclusters", len(found), at_least=20)
        quoted = f"times faster than a reconstructed peer's quoted {peer_seconds} s"
        yield target(f"{what}: {quoted}", peer_seconds / plain_seconds[name], at_least=ratio)
        yield target(f"{what}: mean volume", found.volume.mean(), at_least=0.9 * peer_volume)
    for name, objective in itertools.product(TRIMAX_PEERS, OBJECTIVES[1:]):
        delta = DELTAS[name][OBJECTIVES.index(objective)]
        found, seconds = timed_mine(db, name, search="published", objective=objective, delta=delta)
        what = f"Published delta-Trimax, {objective}, {name} ({len(found)} found): time over plain"
        yield target(what, seconds / plain_seconds[name], at_most=3)


def defaults(db):
    found, seconds = timed_mine(db, "arem")
    yield target("Defaults, arem: triclusters", len(found), at_least=20)
    yield target("Defaults, arem: seconds", seconds, at_most=1.5)
    yield target("Defaults, arem: mean lift", found.lift.mean(), at_least=4.4)
    yield target("Defaults, arem: mean standard lift", found.standard_lift.mean(), at_least=0.8)
    yield target("Defaults, arem: mean MSR", found.msr.mean(), at_most=0.01)
    yield target("Defaults, arem: mean volume", found.volume.mean(), at_least=8000)


def holdout(db):
    """With 26 held-out observations one run's figure is noisy, so each is a mean over seeds."""
    true = [mine(db, "arem", holdout=0.3, seed=seed).holdout_lift.mean() for seed in range(10)]
    labels = db.sql("SELECT DISTINCT observation, outcome FROM arem ORDER BY ALL").df()
    shuffled = []
    for seed in range(10):
        db.load(
            "labels",
            labels.assign(outcome=np.random.default_rng(seed).permutation(labels.outcome)),
            replace=True,
        )
        db.sql(
            "CREATE OR REPLACE TABLE shuffled AS "
            "SELECT * EXCLUDE (arem.outcome) FROM arem JOIN labels USING (observation)"
        )
        shuffled.append(mine(db, "shuffled", holdout=0.3, seed=seed))
    lifts = [found.holdout_lift.mean() for found in shuffled]
    yield target(f"arem: mean holdout lift (10 seeds, {span(true)})", np.mean(true), at_least=2)
    what = f"arem, shuffled outcomes: distance of mean holdout lift from 1 (10 seeds, {span(lifts)})"
    yield target(what, abs(np.mean(lifts) - 1), at_most=0.3)
    named = sum(found.outcome_supported.any() for found in shuffled)
    yield target("arem, shuffled outcomes: runs in 10 that name an outcome", named, at_most=1)


def span(figures):
    return f"{min(figures):.2f} to {max(figures):.2f}"


def trigen(db):
    for name, (wanted, peer_seconds, peer_lift) in TRIGEN_PEERS.items():
        found, seconds = timed_mine(db, name, algorithm="trigen", max_patterns=wanted)
        what = f"TriGen, additive, {name}, {len(found)} triclusters"
        quoted = f"times faster than a reconstructed peer's quoted {peer_seconds} s"
        yield target(f"{what}: {quoted}", peer_seconds / seconds, at_least=20)
        yield target(f"{what}: mean lift", found.lift.mean(), at_least=peer_lift)


def planted_blocks(db):
    for algorithm, (kind, effects) in itertools.product(
        ("trimax", "trigen"), (("constant", 0), ("additive", 0.15))
    ):
        scores = []
        for seed, ((shape, size), contiguous) in zip(
            SEEDS, itertools.product(PLANTINGS, (False, True)), strict=False
        ):
            values, outcomes, blocks = planted(seed, shape, size, effects, contiguous)
            scores.append(recovery(db.mine_triclusters(values, target=outcomes, algorithm=algorithm), blocks))
        what = f"{algorithm}, {kind} blocks: recovery by significant triclusters ({span(scores)})"
        yield target(what, np.mean(scores), at_least=0.9)


def noise(db):
    for algorithm, kind in itertools.product(("trimax", "trigen"), ("uniform", "lognormal", "AR(1)")):
        marked = 0
        for generator in map(np.random.default_rng, SEEDS):
            values, outcomes = NOISES[kind](generator, (60, 6, 60)), generator.integers(4, size=60)
            marked += (
                db.mine_triclusters(values, target=outcomes, algorithm=algorithm)
                .patterns.df()
                .significant.any()
            )
        yield target(f"{algorithm}, {kind} noise: runs in 20 that mark anything", marked, at_most=2)


def mine_large_tensor():
    db = sqlmine.connect()
    db.sql("SET enable_progress_bar = false")
    db.mine_triclusters(planted(0)[0])
    db.sql("""
        CREATE TABLE large AS
        SELECT observation, variable, context, observation % 5 AS outcome,
            CASE WHEN observation % 10 = 0 AND variable < 8 AND context BETWEEN 200 AND 400
                THEN 0.5 + 0.1 * sin(context / 9) + 0.01 * random() ELSE random() END AS value
        FROM range(1000) o(observation), range(50) v(variable), range(1000) c(context)
    """)
    return timed(lambda: db.mine_triclusters("large", target="outcome"), warm_up=False)[1]


def table_2(folder, name):
    """Mean and standard deviation. A star marks a difference from quality alone, by Student's t-test."""
    db = database(folder)
    searches = [("trigen", "published", quality) for quality in ("msr", "msl", "lsl")]
    searches += [("trimax", "published", "msr"), ("trigen", "refined", "msr"), ("trimax", "refined", "msr")]
    for algorithm, search, quality in searches:
        options = {"algorithm": algorithm, "search": search, "quality": quality}
        if search == "published":
            options["individual_share"] = 0.25  # This gives individuals of the paper's sizes.
        deltas = DELTAS[name] if (algorithm, search) == ("trimax", "published") else [None] * 3
        results = {
            objective: mine(db, name, objective=objective, delta=delta, **options)
            for objective, delta in zip(OBJECTIVES, deltas, strict=True)
        }
        for objective, found in results.items():
            yield {
                "Search": f"{algorithm}, {search}, {quality.upper()}",
                "Objective": objective,
                "Found": len(found),
                "Mean size": " x ".join(f"{size:.0f}" for size in found[SIZES].mean()),
                **{title: summary(found, results["quality"], column) for column, title in TABLE_2.items()},
            }


def summary(found, plain, column):
    figures, baseline = found[column].dropna(), plain[column].dropna()
    if column == "objective" and found is plain:
        return ""
    text = f"{shown(figures.mean())} ± {round(figures.std(), 12):.2g}"
    if column == "objective" or found is plain or figures.std() + baseline.std() < 1e-12:
        return text
    moments = [
        moment for sample in (figures, baseline) for moment in (sample.mean(), sample.std(), len(sample))
    ]
    p_value = ttest_ind_from_stats(*moments).pvalue
    return text + " " + r"\*" * sum(p_value < level for level in (0.05, 0.01, 0.001))


@section
def arem(folder):
    return table_2(folder, "arem")


@section
def basicmotions(folder):
    return table_2(folder, "basicmotions")


@section
def sports(folder):
    return table_2(folder, "sports")
