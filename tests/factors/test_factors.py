import math
from itertools import product

import numpy as np
import pytest

from benchmarks._matrices import as_baskets, planted_factors
from sqlmine import SqlmineError
from sqlmine.udfs.bitmaps import pack, unpack
from sqlmine.udfs.code_lengths import universal_bits
from sqlmine.udfs.factors.cover import empty_cover
from sqlmine.udfs.factors.growing import choose_rows, new_draft
from sqlmine.udfs.factors.model import Factor, Model
from sqlmine.udfs.factors.seeds import list_seeds

ENCODINGS = ["per_item", "pooled"]


def model_of(matrix, is_pooled=False):
    rows, items = (side.astype(np.int32) for side in matrix.nonzero())
    return Model(empty_cover(rows, items, *matrix.shape, is_pooled), 0.1, 100)


def subset_bits(values):
    return math.log2((len(values) + 1) * math.comb(len(values), int(values.sum())))


def slow_bits(matrix, factors, is_pooled):
    covered = np.zeros_like(matrix)
    bits = sum(map(universal_bits, [*matrix.shape, len(factors) + 1]))
    for factor in factors:
        rows, items = unpack(factor.rows, len(matrix)), np.isin(range(matrix.shape[1]), factor.items)
        covered |= np.outer(rows, items)
        bits += subset_bits(rows) + subset_bits(items)
    pools = (
        [matrix[~covered]]
        if is_pooled
        else [ones[~hidden] for ones, hidden in zip(matrix.T, covered.T, strict=True)]
    )
    return bits + subset_bits(matrix[covered]) + sum(map(subset_bits, pools))


def product_of(run, shape):
    covered = np.zeros(shape, bool)
    items = run.factor_items.df().groupby("pattern")["item"]
    for pattern, entities in run.members.df().groupby("pattern")["entity"]:
        covered[np.ix_(entities.astype(int), items.get_group(pattern).astype(int))] = True
    return covered


def assert_verified(db, run):
    assert [row for row in db.verify(run.name).fetchall() if not row[1]] == []


@pytest.mark.parametrize(("seed", "is_pooled"), list(product(range(3), [False, True])))
def test_lengths_match_the_slow_twin_as_factors_come_and_go(seed, is_pooled):
    random = np.random.default_rng(seed)
    matrix = random.random((70, 12)) < 0.4
    model = model_of(matrix, is_pooled)
    for step in range(12):
        rows, items = random.random(70) < 0.4, np.flatnonzero(random.random(12) < 0.4).astype(np.int32)
        if step % 3 == 2:
            model.remove(list(model.factors)[random.integers(len(model.factors))])
        else:
            model.add(Factor(pack(rows), items, 0.0))
        assert model.bits == pytest.approx(slow_bits(matrix, model.factors, is_pooled))


@pytest.mark.parametrize(("n_items", "is_pooled"), list(product([40, 300], [False, True])))
def test_a_grown_factor_saves_what_it_says(n_items, is_pooled):
    matrix, _ = planted_factors(1, 150, n_items, 4, 0.25, 0.05, 0.1)
    model = model_of(matrix, is_pooled)
    for rank in range(1, 4):
        loss, seed = min(list_seeds(model.cover, 0.1, np.zeros(1, np.uint8)))
        before, factor = slow_bits(matrix, model.factors, is_pooled), model.grow_from_seed(np.int32(seed))
        model.add(factor)
        saved = before - slow_bits(matrix, model.factors, is_pooled)
        assert (
            -loss == factor.saving == pytest.approx(saved + universal_bits(rank + 1) - universal_bits(rank))
        )


def test_rows_join_as_in_the_slow_twin():
    random = np.random.default_rng(0)
    matrix, covered = random.random((130, 9)) < 0.5, random.random((130, 9)) < 0.2
    cover = model_of(matrix).cover
    cover.covered[:] = pack(covered.T)
    draft = new_draft(cover)
    draft.items[:] = range(9)
    draft.prices[:] = prices = np.column_stack([-random.integers(1, 5, 9), random.integers(1, 5, 9)])
    choose_rows(cover, draft, 9, 2.5)
    ones, zeros = matrix & ~covered, ~matrix & ~covered
    joins = (zeros @ prices[:, 0] + ones @ prices[:, 1] > 2.5) & (ones.sum(axis=1) > zeros.sum(axis=1))
    assert np.array_equal(draft.rows, pack(joins))


@pytest.mark.parametrize(("rank", "encoding"), list(product([1, 4, 9], ENCODINGS)))
def test_planted_factors_are_found_and_decode_to_the_data(db, rank, encoding):
    matrix, clean = planted_factors(500 + rank, 400, 150, rank, 0.15, 0.05, 0.1)
    run = db.mine_factors(as_baskets(matrix), id="id", encoding=encoding)
    decoded = product_of(run, matrix.shape)
    assert run.metrics["rank"] == run.n_patterns == rank
    assert (decoded != clean).sum() < 0.01 * clean.sum()
    for _, entity, item, present in run.factor_corrections.fetchall():
        assert decoded[int(entity), int(item)] != present
        decoded[int(entity), int(item)] = present
    assert np.array_equal(decoded, matrix)
    assert_verified(db, run)


@pytest.mark.parametrize("densities", [0.02, 0.5, 0.9, np.linspace(0.01, 0.99, 80)])
def test_noise_has_rank_zero(db, densities):
    matrix = np.random.default_rng(3).random((600, 80)) < densities
    run = db.mine_factors(as_baskets(matrix), id="id")
    assert (run.n_patterns, len(run.factor_corrections)) == (0, matrix.sum())
    assert run.metrics["total_bits"] == run.metrics["standard_bits"]
    assert "No factor" in run.notes[0]
    assert_verified(db, run)


def test_input_form_row_order_and_threads_change_nothing(db):
    db.load("lists", as_baskets(planted_factors(2, 200, 30, 5, 0.3, 0.2, 0.2)[0]))
    db.sql("CREATE TABLE pairs AS SELECT id, unnest(item || item) AS item FROM lists ORDER BY hash(id)")
    columns = ", ".join(f'list_contains(item, {item}) AS "{item}"' for item in range(30))
    db.sql(f"CREATE TABLE wide AS SELECT id, {columns} FROM lists")
    found = []
    for threads, table in enumerate(["lists", "pairs", "wide"], 1):
        db.sql(f"SET threads = {threads}")
        run = db.mine_factors(table, id="id")
        found.append((run.metrics, [row[1:] for row in run.patterns.fetchall()]))
        assert_verified(db, run)
    assert found[0] == found[1] == found[2]


def test_limits_hold(db):
    baskets = as_baskets(planted_factors(4, 300, 100, 6, 0.2, 0.02, 0.05)[0])
    run = db.mine_factors(baskets, id="id", max_patterns=2)
    assert run.n_patterns == 2
    assert "max_patterns" in run.notes[0]
    run = db.mine_factors(baskets, id="id", time_limit=1e-6)
    assert run.status == "time_limit"
    assert_verified(db, run)


def test_too_wide_a_matrix_is_refused_before_it_is_allocated(db):
    db.sql("CREATE TABLE diagonal AS SELECT range AS id, range AS item FROM range(100000)")
    db.sql("SET memory_limit = '500MB'")
    with pytest.raises(SqlmineError, match="rare items"):
        db.mine_factors("diagonal", id="id")


def test_one_row(db):
    db.sql("CREATE TABLE one AS SELECT 1 AS id, 'it''s' AS item")
    run = db.mine_factors("one", id="id")
    assert [row[1:] for row in run.factor_corrections.fetchall()] == [("1", "it's", True)]
    assert_verified(db, run)


def test_a_sql_call_runs_and_verify_sees_a_lost_correction(db):
    db.load("lists", as_baskets(planted_factors(1, 100, 40, 2, 0.3, 0.05, 0.05)[0]))
    assert db.sql("CALL sqlmine.mine_factors('lists', id := 'id', run := 'f')").fetchall()[0][2] == 2
    db.sql("DELETE FROM sqlmine.factor_corrections WHERE NOT present")
    assert sum(not passed for _, passed, _ in db.verify("f").fetchall()) == 1
