"""Properties of what `mine_redescriptions` publishes, recomputed from the source."""

import time
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from sqlmine.core.entities import read_entities
from sqlmine.core.sources import open_source
from sqlmine.errors import SqlmineError
from tests.redescriptions.tables import QUICK, VIEWS, findings, mixed, planted, slow_jaccard, truths
from tests.redescriptions.twins import jaccard

VARIANTS = [
    {},
    {"holdout": 0.3, "missing": "pessimistic", "min_jaccard": 0.3},
    {"missing": "optimistic", "selection": "grsc", "max_conditions": 5},
    {"missing": "rejective", "min_support": 0.1, "max_support": 90, "max_overlap": 0.4},
    {"algorithm": "framework", "min_jaccard": 0.3, "min_support": 10, "work_set_size": 20, "max_stored": 50},
    {"algorithm": "framework", "min_jaccard": 0.3, "generator": "extra_trees", "trees": 3, "view_pairs": 1},
    {"algorithm": "framework", "min_jaccard": 0.3, "forest": "output_selections", "forest_trees": 4},
    {"algorithm": "naive", "min_jaccard": 0.3},
    {"search_rows": 150, "holdout": 0.2, "max_bins": 8},
]


def bits(db, run, pattern, part):
    query = "SELECT bitmap::VARCHAR FROM sqlmine.supports WHERE run = ? AND pattern = ? AND part = ?"
    return np.array(list(db.connection.execute(query, [run.name, pattern, part]).fetchall()[0][0])) == "1"


@pytest.mark.parametrize(("seed", "options"), list(enumerate(VARIANTS)))
def test_stored_figures_equal_recomputed_ones_and_keep_the_limits(db, seed, options):
    run = db.mine_redescriptions(mixed(seed), **QUICK, **options)
    seen, given = ~run.entities.order("position").df()["held_out"].to_numpy(), run.parameters
    least, most = (
        size * seen.sum() if size < 1 else size for size in (given["min_support"], given["max_support"])
    )
    values = truths(db, run)
    assert 2 <= len(values) <= 12
    for row in run.patterns.df().itertuples():
        true = values[row.pattern] == 1
        for part, rows in [
            ("support", true.all(0)),
            *zip((f"query:{view}" for view in VIEWS), true, strict=True),
        ]:
            assert (bits(db, run, row.pattern, part) == np.append(rows, [False] * 20)).all()
        shares = true[:, seen].mean(1)
        assert least <= row.support == true[:, seen].all(0).sum() <= most
        assert (
            given["min_jaccard"]
            <= row.jaccard
            == slow_jaccard(values[row.pattern][:, seen], given["missing"])
        )
        assert (row.jaccard - row.chance_jaccard) / (1 - row.chance_jaccard) >= given["min_gain"]
        assert row.chance_jaccard == pytest.approx(shares.prod() / (1 - (1 - shares).prod()))
        assert (
            0.01
            >= 10**row.log10_p
            == pytest.approx(binom.sf(row.support - 1, seen.sum(), shares.prod()), rel=1e-9, abs=0)
        )
        if not seen.all():
            assert row.holdout_jaccard == slow_jaccard(values[row.pattern][:, ~seen], given["missing"])
    assert run.conditions.df().groupby(["pattern", "part"]).size().max() <= given["max_conditions"]
    supports = [(value[:, seen] == 1).all(0) for value in values.values()]
    assert max(map(jaccard, combinations(supports, 2))) < given["max_overlap"]


def failed_checks(db, run):
    with db.workspace() as work:
        work.options["holdout"], work.options["seed"] = run.parameters["holdout"], run.parameters["seed"]
        read_entities(work, open_source(work, run.source), "id")
        checks = work.fetch("redescriptions/verify", run=run.name, parameters=run.parameters)
    return [name for name, failures in checks if failures]


def test_the_checks_pass_a_run_and_notice_an_edited_figure(db):
    run = db.mine_redescriptions(mixed(), **QUICK, holdout=0.3)
    assert failed_checks(db, run) == []
    db.sql("UPDATE sqlmine.redescriptions SET jaccard = 1 WHERE pattern = 2")
    assert failed_checks(db, run) == ["jaccard"]


def test_each_row_of_weights_gives_a_set_with_the_papers_scores(db):
    weights = [[1, 1, 1, 1, 1], [8, 0, 1, 1, 0], [0, 0, 0, 0, 3]]
    run = db.mine_redescriptions(mixed(), **{**QUICK, "max_patterns": 40}, weights=weights, max_overlap=0.6)
    table, scores = (
        findings(run).set_index("pattern"),
        run.redescription_scores.df().set_index(["set_number", "measure"]),
    )
    rows = {pattern: (value == 1).all(0) for pattern, value in truths(db, run).items()}
    columns = {
        pattern: mixed().columns.isin(used)
        for pattern, used in run.conditions.df().groupby("pattern")["attribute"]
    }
    for number, members in run.redescription_sets.df().groupby("set_number")["pattern"]:
        chosen = table.loc[members]
        expected = {
            "jaccard": 1 - chosen.jaccard.mean(),
            "p": (1 + chosen.log10_p.clip(-17) / 17).mean(),
            "column_overlap": np.mean([jaccard(pair) for pair in combinations(map(columns.get, members), 2)]),
            "row_overlap": np.mean([jaccard(pair) for pair in combinations(map(rows.get, members), 2)]),
            "complexity": chosen.n_conditions.mean() / 20,
        }
        expected["total"] = np.average(list(expected.values()), weights=weights[number - 1])
        padded = {name: (value * len(members) + 40 - len(members)) / 40 for name, value in expected.items()}
        assert len(members) < 40
        assert scores.loc[number].score.to_dict() == pytest.approx(expected)
        assert scores.loc[number].padded_score.to_dict() == pytest.approx(padded)
    assert scores.score[2, "jaccard"] < scores.score[3, "jaccard"]
    assert scores.score[3, "complexity"] < scores.score[2, "complexity"]
    assert run.metrics["total_score"] == scores.score[1, "total"]


def test_row_order_and_threads_change_nothing(db):
    first = db.mine_redescriptions(mixed(), **QUICK, holdout=0.2, search_rows=200)
    db.sql("SET threads = 1")
    second = db.mine_redescriptions(
        mixed().sample(frac=1, random_state=0), **QUICK, holdout=0.2, search_rows=200
    )
    pd.testing.assert_frame_equal(findings(first), findings(second), check_exact=True)
    assert first.metrics == second.metrics


def test_held_out_rows_do_not_touch_the_search(db):
    frame = mixed()
    first = db.mine_redescriptions(frame, **QUICK, holdout=0.3)
    held_out = first.entities.order("position").df()["held_out"].to_numpy()
    frame.loc[held_out] = mixed(1).loc[held_out]
    second = db.mine_redescriptions(frame, **QUICK, holdout=0.3)
    assert findings(first).description.tolist() == findings(second).description.tolist()
    assert findings(first).holdout_jaccard.tolist() != findings(second).holdout_jaccard.tolist()


@pytest.mark.parametrize("algorithm", ["polished", "framework"])
@pytest.mark.parametrize("operators", [["or", "not"], ["and", "not"], ["AND", "OR"], []])
def test_each_operator_can_be_switched_off(db, algorithm, operators):
    run = db.mine_redescriptions(mixed(), **QUICK, operators=operators, algorithm=algorithm, min_jaccard=0.25)
    words = " ".join(findings(run).description)
    assert run.n_patterns
    assert {name for name in ("and", "or", "not") if f" {name} " in words} <= set(run.parameters["operators"])


def test_no_condition_is_idle(db):
    run = db.mine_redescriptions(mixed(), **QUICK, operators="and", max_support=60, min_jaccard=0.3)
    parts = run.conditions.df().groupby(["pattern", "part"])["predicate"].agg(list)
    assert parts.map(len).max() > 1
    for predicates in parts:
        masks = (
            db.sql(f"SELECT {', '.join(f'({text}) IS TRUE' for text in predicates)} FROM {run.source}")
            .df()
            .to_numpy()
        )
        assert all(
            np.delete(masks, one, 1).all(1).sum() > masks.all(1).sum() for one in range(len(predicates))
        )


def test_required_columns_are_in_every_redescription(db):
    run = db.mine_redescriptions(mixed(), **QUICK, required_columns=["A_kind", "c_size"], min_jaccard=0.3)
    used = run.conditions.df().groupby("pattern")["attribute"].agg(set)
    assert len(used) >= 3
    assert all({"a_kind", "c_size"} <= columns for columns in used)


def test_a_column_is_not_redescribed_by_its_copy(db):
    frame = mixed().assign(b_inches=lambda table: table.a_size / -2.54)
    options = {**QUICK, "views": {"a": "a_*", "b": "b_*"}}

    def pairs_them(run):
        return any(
            {"a_size", "b_inches"} <= set(used)
            for _, used in run.conditions.df().groupby("pattern").attribute
        )

    guarded = db.mine_redescriptions(frame, **options)
    assert guarded.n_patterns
    assert not pairs_them(guarded)
    assert "a_size, b_inches" in guarded.notes[0]
    assert pairs_them(db.mine_redescriptions(frame, **options, max_correlation=1))


@pytest.mark.parametrize(
    ("rows", "share", "options"), [(2000, 0.03, {}), (40_000, 0.1, {"search_rows": 1500})]
)
def test_a_planted_redescription_is_found_and_marked(db, rows, share, options):
    frame, members = planted(0, rows, share)
    run = db.mine_redescriptions(frame, **{**QUICK, "starts": 720}, **options)
    best = findings(run).sort_values("jaccard").iloc[-1]
    found = bits(db, run, int(best.pattern), "support")[:rows]
    assert best.significant
    assert best.support == found.sum()
    assert jaccard([found, members]) > 0.85


@pytest.mark.parametrize("views", [VIEWS, {"a": "a_*", "c": "c_*"}])
def test_nothing_is_significant_when_one_view_is_shuffled(db, views):
    frame = mixed()
    shuffled = frame.filter(like="c_").sample(frac=1, random_state=0).reset_index(drop=True)
    run = db.mine_redescriptions(
        frame.assign(**shuffled), **{**QUICK, "views": views}, min_jaccard=0.2, min_support=5, min_gain=0
    )
    assert run.n_patterns
    assert not findings(run).significant.any()
    assert "noise" in run.notes[0]


def test_four_views_are_all_completed(db):
    views = {"a": ["a_size", "a_count"], "b": "b_*", "c": "c_*", "d": ["a_kind", "a_flag"]}
    for algorithm in ("polished", "framework", "naive"):
        run = db.mine_redescriptions(
            mixed(), **{**QUICK, "views": views}, algorithm=algorithm, min_jaccard=0.25
        )
        assert run.redescription_queries.df().groupby("pattern").size().unique().tolist() == [4]


def test_the_time_limit_keeps_the_best_so_far(db):
    db.mine_redescriptions(mixed(), **QUICK)
    started = time.monotonic()
    run = db.mine_redescriptions(mixed(), **{**QUICK, "starts": 200_000, "iterations": 10**6}, time_limit=1)
    assert (run.status, run.n_patterns) == ("time_limit", 12)
    assert time.monotonic() - started < 5


def test_nothing_found_says_why(db):
    run = db.mine_redescriptions(mixed(), **QUICK, min_jaccard=1, holdout=0.2)
    assert (run.n_patterns, run.metrics["padded_score"], run.metrics["total_score"]) == (0, 1, None)
    assert "min_jaccard" in run.notes[0]
    assert run.validate_redescriptions(mixed(1)).fetchall() == []
    assert run.predict().df().pattern.isna().all()


def test_a_share_of_the_rows_is_exact(db):
    frame = pd.DataFrame({"id": range(100), "a_x": np.arange(100) < 7, "b_x": np.arange(100) < 8})
    options = {"id": "id", "views": {"a": "a_x", "b": "b_x"}, "starts": 10, "max_support": 0.07}
    assert findings(db.mine_redescriptions(frame, **options, min_support=0.07)).support.tolist() == [7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 280}, "No support fits"),
        ({"weights": [1, 2]}, "weights needs 5 numbers"),
        ({"operators": ["xor"]}, "operators cannot be 'xor'"),
        ({"work_set_size": 5000}, "exceeds max_stored"),
        ({"required_columns": "a_sise"}, "Did you mean 'a_size'"),
        ({"required_columns": "id"}, "not among the columns"),
        ({"required_columns": "a_*"}, "Raise max_conditions"),
        ({"starts": 10**6, "max_conditions": 20}, "memory_limit"),
    ],
)
def test_impossible_options_are_refused(db, options, message):
    db.sql("SET memory_limit = '1GB'")
    with pytest.raises(SqlmineError, match=message):
        db.mine_redescriptions(mixed(), **{**QUICK, **options})
    assert db.runs().fetchall() == []


@pytest.mark.parametrize("rows", [0, 1, 2, 3, 5])
def test_a_tiny_table_gives_a_reason(db, rows):
    try:
        run = db.mine_redescriptions(planted(0, 9, 0.3)[0].head(rows), **QUICK)
    except SqlmineError as refusal:
        assert any(cause in str(refusal) for cause in ("no rows", "no column to mine", "No support fits"))
    else:
        assert (run.n_patterns, len(run.notes) > 0) == (0, True)
