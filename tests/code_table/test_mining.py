import time

import numpy as np
import pandas as pd
import pytest

from sqlmine import SqlmineError
from tests.code_table import twins
from tests.code_table.twins import baskets


def long_table(rows):
    cells = [(basket, f"p{item}", basket % 3) for basket, row in enumerate(rows) for item in [*row, "all"]]
    return pd.DataFrame(cells, columns=["basket", "product", "shop"])


def mine_long(db, frame, **options):
    return db.mine_code_table(frame, id="basket", item="product", **options)


def people(n_rows=600):
    random = np.random.default_rng(0)
    retired = random.random(n_rows) < 0.4
    return pd.DataFrame(
        {
            "id": np.arange(n_rows),
            "age": np.where(retired, random.integers(66, 72, n_rows), random.integers(20, 60, n_rows)),
            "income": np.where(random.random(n_rows) < 0.1, np.nan, random.normal(np.where(retired, 1, 9))),
            "o'job": np.where(retired, "it's over", random.choice(["cook", "clerk"], n_rows)),
            "pension": retired,
            "town": random.choice(["north", "south"], n_rows),
        }
    )


def findings(run):
    return run.patterns.df().drop(columns="run")


def itemsets(run):
    return run.code_table_items.df().groupby("pattern")["item"].agg(frozenset).to_dict()


def members(run, part):
    return run.members.filter(f"part = '{part}'").df().groupby("pattern")["entity"].agg(set).to_dict()


def test_the_three_forms_of_baskets_agree(db, tmp_path):
    path = tmp_path / "toy.dat"
    path.write_text("".join(" ".join(row) + "\n" for row in twins.TOY))
    lists = pd.DataFrame({"items": [[*row, row[0], None] for row in twins.TOY]})
    cells = pd.DataFrame(
        [(n, item) for n, row in enumerate(twins.TOY) for item in row], columns=["n", "letter"]
    )
    runs = [db.mine_code_table(path), db.mine_code_table(lists), db.mine_code_table(cells, id="n")]
    for run in runs:
        assert round(run.metrics["standard_bits"], 3) == 92.529
        assert round(run.metrics["total_bits"], 3) == 63.340
        assert run.patterns.filter("usage > 0").select("itemset, usage").fetchall() == [
            ("A, D, E", 3), ("B, F", 4), ("B", 2), ("A", 1), ("C", 4),
        ]  # fmt: skip


def test_booleans_alone_are_a_basket_matrix(db):
    matrix = pd.DataFrame({item: [item in row for row in twins.TOY] for item in "ABCDEF"})
    assert round(db.mine_code_table(matrix).metrics["total_bits"], 3) == 63.340
    assert len(db.mine_code_table(matrix, false_items=True).code_table_alphabet.df()) == 12


@pytest.mark.parametrize("options", [{}, {"algorithm": "krimp"}, {"target": "shop", "holdout": 0.25}])
def test_stored_figures_equal_recomputed_ones(db, options):
    frame = long_table(baskets(0))
    run = mine_long(db, frame, **options)
    rows = frame.groupby("basket")["product"].agg(frozenset).rename(str)
    held_out = run.entities.df().set_index("entity")["held_out"]
    named, holding, using, bits = itemsets(run), members(run, "support"), members(run, "usage"), 0
    for label, table in findings(run).groupby("class", dropna=False):
        own = rows if pd.isna(label) else rows[rows.index.astype(int) % 3 == int(label)]
        mined, unseen = list(own[~held_out]), list(own[held_out])
        patterns = [named[pattern] for pattern in table.pattern[table.length > 1]]
        bits += twins.total_bits(mined, patterns)
        used = twins.usages(mined, patterns)
        for entry in table.itertuples():
            items = named[entry.pattern]
            chance = np.prod([twins.support(mined, {item}) / len(mined) for item in items])
            assert (entry.usage, entry.support) == (used[items], twins.support(mined, items))
            assert entry.lift == pytest.approx(entry.support / len(mined) / chance)
            if entry.length > 1:
                assert entry.code_bits == pytest.approx(np.log2(used.total() / entry.usage))
                assert holding[entry.pattern] == {key for key, row in rows.items() if items <= row}
                assert using[entry.pattern] == {
                    key for key, row in own.items() if items in twins.cover(row, patterns)
                }
            if entry.length > 1 and unseen:
                assert entry.holdout_support == twins.support(unseen, items)
                assert entry.holdout_usage == twins.usages(unseen, patterns)[items]
    assert run.metrics["total_bits"] == pytest.approx(bits)


@pytest.mark.parametrize("options", [{}, {"target": "shop", "holdout": 0.25, "encoding": "prequential"}])
def test_verify_passes_until_a_figure_is_changed(db, options):
    def failed(run):
        return [check for check, passed, _ in run.verify().fetchall() if not passed]

    frame = long_table(baskets(0))
    lists = frame.groupby(["basket", "shop"], as_index=False)["product"].agg(list)
    for run in (mine_long(db, frame, **options), mine_long(db, lists, **options)):
        assert failed(run) == []
    db.sql("UPDATE sqlmine.code_tables SET usage = usage + 1 WHERE pattern = 1")
    assert "each item is covered once" in failed(run)


def test_saved_bits_weigh_a_pattern_against_spelling_it_out(db):
    run = db.mine_code_table(pd.DataFrame({"items": [list(row) for row in twins.TOY]}))
    spelling, code = np.log2(24 / 4) + 2 * np.log2(24 / 3), np.log2(14 / 3)
    assert findings(run).saved_bits[0] == pytest.approx(3 * (spelling - code) - (spelling + code))


def test_rules_have_the_confidence_and_lift_of_their_counts(db):
    frame = long_table(baskets(1))
    rows = list(frame.groupby("basket")["product"].agg(frozenset))
    run = mine_long(db, frame)
    rules = run.association_rules.df()
    assert len(rules) == findings(run).query("length > 1").length.sum()
    for rule in rules.itertuples():
        left = set(rule.antecedent.split(", "))
        confidence = twins.support(rows, left | {rule.consequent}) / twins.support(rows, left)
        assert rule.confidence == pytest.approx(confidence)
        assert rule.lift == pytest.approx(confidence * len(rows) / twins.support(rows, {rule.consequent}))


@pytest.mark.parametrize("options", [{}, {"binning": "equal_frequency"}, {"target": "town", "holdout": 0.3}])
def test_a_wide_tables_predicates_select_its_bitmaps(db, options):
    db.load("people", people())
    run = db.mine_code_table("people", id="id", **options)
    holding = members(run, "support")
    predicates = run.supports.filter("part = 'support'").select("pattern, predicate").fetchall()
    assert len(predicates) == run.n_patterns > 0
    for pattern, predicate in predicates:
        assert holding[pattern] == {
            key for (key,) in db.sql(f"SELECT id::VARCHAR FROM people WHERE {predicate}").fetchall()
        }
    assert len(run.conditions.df()) == findings(run).query("length > 1").length.sum()


def test_histograms_find_the_gap_between_two_groups(db):
    run = db.mine_code_table(people(), id="id")
    ages = run.code_table_alphabet.df().query("attribute == 'age'")
    assert len(ages) == 2 and 59 < ages.lower_bound.iloc[1] <= 66
    retired = findings(run).query("length > 1 and usage > 50 and itemset.str.contains('over')").itemset
    assert len(retired) and all(ages.item.iloc[1] in itemset for itemset in retired)


def test_an_even_spread_still_gives_items(db):
    level = np.random.default_rng(0).random(900)
    run = db.mine_code_table(pd.DataFrame({"a": level, "b": 2 * level}))
    assert (len(run.code_table_alphabet.df()), run.n_patterns) == (6, 3)


def test_odd_numbers_are_binned(db):
    values = np.random.default_rng(0).normal(size=200)
    values[:6] = [np.inf, -np.inf, 1e308, -1e308, np.nan, 5e-324]
    run = db.mine_code_table(pd.DataFrame({"a": values, "b": values > 0}))
    assert findings(run).query("length == 1 and itemset.str.startswith('a')").support.sum() == 199


def test_held_out_rows_do_not_change_the_table(db):
    frame = people()
    first = db.mine_code_table(frame, id="id", holdout=0.3)
    hidden = frame.id.astype(str).isin(first.entities.filter("held_out").df().entity)
    frame.loc[hidden, ["age", "income", "o'job"]] = [500, -70.0, "pilot"]
    second = db.mine_code_table(frame, id="id", holdout=0.3)
    pd.testing.assert_frame_equal(*(findings(run).filter(regex="^(?!holdout)") for run in (first, second)))


@pytest.mark.parametrize("options", [{"target": "shop"}, {"algorithm": "krimp"}])
def test_row_order_and_threads_change_nothing(db, options):
    frame = long_table(baskets(2))
    first = mine_long(db, frame, **options)
    db.sql("SET threads = 1")
    second = mine_long(db, frame.sample(frac=1, random_state=0), **options)
    pd.testing.assert_frame_equal(findings(first), findings(second), check_exact=True)


@pytest.mark.parametrize("algorithm", ["slim", "krimp"])
def test_constraints_hold_on_the_result(db, algorithm):
    frame = long_table(baskets(3, n_rows=300))
    run = mine_long(db, frame, algorithm=algorithm, min_support=0.2, max_length=3)
    patterns = findings(run).query("length > 1")
    assert patterns.support.min() >= 60 and patterns.length.max() == 3
    capped = mine_long(db, frame, algorithm=algorithm, max_patterns=2)
    assert capped.n_patterns == 2 and "max_patterns" in capped.notes[0]


def test_a_share_of_rows_is_rounded_exactly(db):
    frame = pd.DataFrame({"items": [["a", "b"]] * 7 + [["c"]] * 93})
    assert [db.mine_code_table(frame, min_support=share).n_patterns for share in (0.07, 0.0701)] == [1, 0]


def test_krimp_says_when_it_ran_out_of_candidates(db):
    run = mine_long(db, long_table(baskets(0)), algorithm="krimp", max_candidates=10)
    assert run.metrics["candidates"] == 10 and "max_candidates" in run.notes[0]


@pytest.mark.parametrize("options", [{"starts": 1000}, {"algorithm": "krimp", "max_candidates": 10**12}])
def test_a_time_limit_keeps_the_table_so_far(db, options):
    db.load("dense", pd.DataFrame(np.random.default_rng(0).random((4000, 40)) < 0.6).add_prefix("c"))
    db.mine_code_table("dense", columns=["c1", "c2"], algorithm=options.get("algorithm"))
    started = time.monotonic()
    run = db.mine_code_table("dense", time_limit=0.6, **options)
    assert run.status == "time_limit" and time.monotonic() - started < 10
    table = findings(run)
    assert (table.usage * table.length).sum() == table.query("length == 1").support.sum()


@pytest.mark.parametrize("algorithm", ["slim", "krimp"])
@pytest.mark.parametrize("rows", [[["a"]], [["a"], [], ["b"], None]])
def test_nothing_found_has_a_reason(db, rows, algorithm):
    run = db.mine_code_table(pd.DataFrame({"items": rows}), algorithm=algorithm)
    assert run.n_patterns == 0 and "single items only" in run.notes[0]


def test_a_class_may_have_no_items(db):
    frame = pd.DataFrame(
        {"items": [["a", "b"]] * 5 + [[]] * 2 + [["a"]], "kind": ["x"] * 5 + ["y"] * 2 + [None]}
    )
    run = db.mine_code_table(frame, target="kind")
    assert run.code_table_classes.select("class, n_entities, n_patterns").fetchall() == [
        ("x", 5, 1),
        ("y", 2, 0),
    ]


def test_a_wide_table_may_have_no_items(db):
    run = db.mine_code_table(pd.DataFrame({"a": [False, None, False], "b": [None, False, False]}))
    assert run.n_patterns == 0 and run.metrics["total_bits"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"item": "product"}, "id is required"),
        ({"id": "basket", "item": "prodct"}, "product"),
        ({"id": "basket", "item": "basket"}, "also the id"),
        ({"id": "basket", "item": "product", "exclude": "shop"}, "wide table"),
        ({"id": "basket", "item": "product", "candidates": "all"}, "algorithm := 'krimp'"),
        ({"id": "basket", "item": "product", "target": "basket"}, "Group its values"),
        ({"id": "basket"}, "several rows"),
    ],
)
def test_bad_input_is_named(db, options, message):
    with pytest.raises(SqlmineError, match=message):
        db.mine_code_table(long_table(baskets(0, n_rows=1100)), **options)


def test_baskets_without_items_are_refused(db):
    with pytest.raises(SqlmineError, match="no items"):
        db.mine_code_table(db.sql("SELECT []::INTEGER[] AS items"))


def test_sql_mines_as_python_does(db):
    db.load("sales", long_table(baskets(0)))
    db.sql(
        "CALL sqlmine.mine_code_table('sales', id := 'basket', item := 'product', run := 'sql')"
    ).fetchall()
    stored = db.sql("SELECT * EXCLUDE (run) FROM sqlmine.code_tables WHERE run = 'sql' ORDER BY pattern").df()
    pd.testing.assert_frame_equal(stored, findings(mine_long(db, "sales")))
