import itertools
import time

import numpy as np
import pytest
from pytest import approx

from sqlmine.demo import load_demo_tables
from tests.triclusters import twins
from tests.triclusters.tensors import NOISES, boxes_of, jaccard, planted, recovery

SEARCHES = [
    {"algorithm": algorithm, "search": search}
    for algorithm, search in itertools.product(("trimax", "trigen"), ("refined", "published"))
]


def findings(run):
    return run.patterns.df().drop(columns="run").to_csv(), boxes_of(run)


def scaled(values):
    low, high = np.nanmin(values, (0, 2), keepdims=True), np.nanmax(values, (0, 2), keepdims=True)
    return (values - low) / (high - low)


@pytest.mark.parametrize("effects", [0, 0.1])
@pytest.mark.parametrize("algorithm", ["trimax", "trigen"])
def test_planted_blocks_are_found_and_marked(db, algorithm, effects):
    values, outcomes, blocks = planted(11, effects=effects)
    assert recovery(db.mine_triclusters(values, target=outcomes, algorithm=algorithm), blocks) >= 0.9


@pytest.mark.parametrize("algorithm", ["trimax", "trigen"])
def test_planted_intervals_are_found_without_a_target(db, algorithm):
    values, _, blocks = planted(12, contiguous=True)
    run = db.mine_triclusters(values, algorithm=algorithm, contiguous=True)
    assert recovery(run, blocks) >= 0.9
    assert run.patterns.df()[["outcome", "lift", "outcome_supported"]].isna().all(axis=None)


@pytest.mark.parametrize("noise", NOISES)
def test_noise_is_not_marked(db, noise):
    generator = np.random.default_rng(5)
    found = db.mine_triclusters(NOISES[noise](generator, (60, 5, 60)), target=generator.integers(4, size=60))
    table = found.patterns.df()
    assert len(table) and not table.significant.any() and not table.description.str.contains("of them").any()


@pytest.mark.parametrize("search", SEARCHES, ids=str)
@pytest.mark.parametrize(
    ("objective", "contiguous"), [("quality", 0), ("additive", 1), ("multiplicative", 0)]
)
def test_figures_and_constraints_hold_on_the_output(db, search, objective, contiguous):
    values, outcomes, _ = planted(3, contiguous=True)
    limits = {
        "min_observations": 5,
        "min_variables": 3,
        "min_contexts": 6,
        "max_overlap": 0.2,
        "max_patterns": 5,
    }
    options = {"objective": objective, "contiguous": contiguous, "delta": 0.02, **search, **limits}
    run = db.mine_triclusters(values, target=outcomes, **options)
    boxes, values = boxes_of(run), scaled(values)
    assert 1 <= len(boxes) <= 5
    assert all(jaccard(*pair) <= 0.2 for pair in itertools.combinations(boxes.values(), 2))
    for row in run.patterns.df().itertuples():
        observations, _, contexts = box = [sorted(side) for side in boxes[row.pattern]]
        cells = twins.cells_of(values, box)
        assert (row.n_observations, row.n_variables, row.n_contexts) == cells.shape
        assert np.all(np.array(cells.shape) >= (5, 3, 6))
        assert not contiguous or contexts[-1] - contexts[0] == len(contexts) - 1
        assert row.msr == approx(twins.msr(cells))
        assert row.log10_p < -300 or row.log10_p == approx(twins.log10_p(values, box))
        lifts = [np.mean(outcomes[observations] == one) / np.mean(outcomes == one) for one in range(4)]
        assert row.lift == approx(max(lifts)) == approx(lifts[int(row.outcome)])
        if search["search"] == "refined":
            assert max(scores.max() for scores in twins.scores(cells)) <= 0.02
        elif search["algorithm"] == "trimax":
            assert row.objective <= run.metrics["threshold"]


@pytest.mark.parametrize("quality", ["msr3d", "msl", "lsl"])
@pytest.mark.parametrize("algorithm", ["trimax", "trigen"])
def test_other_qualities_enter_the_objective(db, algorithm, quality):
    values, outcomes, _ = planted(4)
    options = {"algorithm": algorithm, "quality": quality, "generations": 3, "max_patterns": 3}
    row = (
        db.mine_triclusters(values, target=outcomes, objective="multiplicative", **options)
        .patterns.df()
        .iloc[0]
    )
    assert row.quality != row.msr and row.objective**3 == approx(row.quality * row.dpc * row.ssc)


@pytest.mark.parametrize("options", [{"segments": 30}, {"algorithm": "trigen", "max_patterns": 5}], ids=str)
def test_row_order_and_threads_change_nothing(db, options):
    load_demo_tables(db)
    db.sql("CREATE TABLE shuffled AS FROM motions ORDER BY hash(value, context)")
    db.sql("SET threads = 1")
    first = db.mine_triclusters("motions", target="outcome", holdout=0.25, **options)
    db.sql("SET threads = 3")
    assert findings(db.mine_triclusters("shuffled", target="outcome", holdout=0.25, **options)) == findings(
        first
    )


def test_held_out_observations_do_not_touch_the_fit(db):
    values, outcomes, _ = planted(6)
    first = db.mine_triclusters(values, target=outcomes, holdout=0.3)
    held_out = first.entities.df().sort_values("position").held_out.to_numpy()
    values[held_out], outcomes[held_out] = 100 * values[held_out], 9
    second = db.mine_triclusters(values, target=outcomes, holdout=0.3)
    fitted = ["msr", "lift", "objective", "coherence_log10_p", "match_limit"]
    assert boxes_of(second) == boxes_of(first) and second.patterns.df()[fitted].equals(
        first.patterns.df()[fitted]
    )


def test_real_outcomes_are_named_and_shuffled_ones_are_not(db):
    load_demo_tables(db)
    db.sql("CREATE TABLE shuffled AS SELECT * REPLACE (hash(observation) % 2 AS outcome) FROM motions")
    real, shuffled = (
        db.mine_triclusters(name, target="outcome").patterns.df() for name in ("motions", "shuffled")
    )
    assert real.outcome_supported[0] and f"of them are {real.outcome[0]}" in real.description[0]
    assert real.description.str.contains("of them").equals(real.outcome_supported.astype(bool))
    assert len(shuffled) and not shuffled.outcome_supported.any()


@pytest.mark.parametrize("search", ["refined", "published"])
def test_a_time_limit_keeps_the_best_so_far(db, search):
    values, outcomes, _ = planted(7)
    options = {"target": outcomes, "algorithm": "trigen", "search": search}
    db.mine_triclusters(values, max_patterns=1, generations=1, **options)
    started = time.monotonic()
    run = db.mine_triclusters(values, generations=1_000_000, time_limit=1, **options)
    assert run.status == "time_limit" and run.n_patterns and time.monotonic() - started < 5


def test_finding_nothing_says_why(db):
    run = db.mine_triclusters(planted(8)[0], delta=1e-9, holdout=0.2)
    assert run.n_patterns == 0 and "Raise delta" in run.notes[0]
    assert run.predict().df().pattern.isna().all()


def test_an_exactly_additive_tensor_is_one_tricluster(db):
    run = db.mine_triclusters(sum(np.ix_(np.arange(8.0), np.arange(4.0), np.arange(9.0))) + 1e6, scale="none")
    assert run.patterns.select("n_observations, n_variables, n_contexts").fetchall() == [(8, 4, 9)]
    assert run.match_triclusters().df().matches.all()
