from itertools import combinations, product
from math import comb, log2, prod

import numpy as np
import pytest

from sqlmine.udfs.bitmaps import pack, unpack
from sqlmine.udfs.code_table import candidates, model
from sqlmine.udfs.code_table.cover import cover_rows
from sqlmine.udfs.code_table.database import build_database
from sqlmine.udfs.code_table.fitting import fit
from sqlmine.udfs.code_table.histograms import equal_frequency_bins, mdl_bins, regret_bits
from sqlmine.udfs.code_table.model import Settings
from sqlmine.udfs.code_table.tallies import find_holders, find_users
from tests.code_table import twins
from tests.code_table.twins import as_lists, as_sets, as_tuples, baskets, count_items, no_stop

ENCODINGS = ["two_part", "prequential"]
SHAPES = {
    "dense": {},
    "over 64 items": {"n_rows": 200, "n_items": 90, "n_planted": 4, "noise": 3},
    "rare items": {"n_rows": 1500, "n_items": 900, "n_planted": 4, "noise": 2},
}


def fitted(rows, **settings):
    return fit(as_lists(rows), count_items(rows), Settings(**settings), no_stop())


def entries_of(table):
    return [frozenset([item]) for item in range(table.n_items)] + as_sets(table.patterns)


def assert_consistent(rows, table, encoding="two_part"):
    patterns = as_sets(table.patterns)
    used = twins.usages(rows, patterns)
    assert table.usages.tolist() == [used[entry] for entry in entries_of(table)]
    assert table.supports.tolist() == [twins.support(rows, entry) for entry in entries_of(table)]
    assert table.total_bits == pytest.approx(twins.total_bits(rows, patterns, encoding))
    assert table.standard_bits == pytest.approx(twins.total_bits(rows, [], encoding))
    order = [(len(pattern), twins.support(rows, pattern)) for pattern in patterns]
    assert order == sorted(order, reverse=True)
    assert all(used[pattern] for pattern in patterns)


@pytest.mark.parametrize("algorithm", ["slim", "krimp"])
def test_the_surveys_toy_data(algorithm):
    table = fitted([frozenset(ord(item) - 65 for item in row) for row in twins.TOY], algorithm=algorithm)
    assert (round(table.standard_bits, 3), round(table.total_bits, 3)) == (92.529, 63.340)
    assert as_tuples(table.patterns) == [(0, 3, 4), (1, 5)]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_slims_running_figures_equal_recomputed_ones(seed, shape, encoding):
    rows = baskets(seed, **SHAPES[shape])
    table = fitted(rows, encoding=encoding, seed=seed)
    assert_consistent(rows, table, encoding)
    assert (np.diff([table.standard_bits, *table.step_bits]) < 0).all()
    assert table.step_bits[-1] == table.total_bits


@pytest.mark.parametrize(("encoding", "closed"), list(product(ENCODINGS, [False, True])))
@pytest.mark.parametrize("seed", range(2))
def test_krimp_equals_its_twin(seed, encoding, closed):
    rows = baskets(seed, n_rows=90, n_items=9)
    table = fitted(rows, algorithm="krimp", candidates="closed" if closed else "all", encoding=encoding)
    assert as_sets(table.patterns) == twins.krimp(rows, closed, encoding)
    assert_consistent(rows, table, encoding)


@pytest.mark.parametrize("algorithm", ["slim", "krimp"])
def test_a_model_grows_past_its_first_arrays(monkeypatch, algorithm):
    monkeypatch.setattr(model, "FIRST_CAPACITY", 2)
    rows = baskets(0, n_rows=2000, n_items=12, n_planted=9)
    table = fitted(rows, algorithm=algorithm, starts=1)
    assert len(table.step_bits) > 2 * 12
    assert_consistent(rows, table)


def test_more_starts_never_lose():
    bits = [fitted(baskets(1, n_rows=400, n_planted=9), starts=starts).total_bits for starts in (1, 4, 16)]
    assert bits[0] >= bits[1] >= bits[2] and bits[0] > bits[2]


@pytest.mark.parametrize("first_batch", [7, 10**6])
@pytest.mark.parametrize(("closed", "limits"), list(product([False, True], [(1, 99), (3, 3)])))
@pytest.mark.parametrize("shape", [{}, {"n_rows": 600, "n_items": 400, "n_planted": 3, "noise": 3}])
def test_candidates_stream_in_order_whatever_the_batch_size(monkeypatch, shape, closed, limits, first_batch):
    rows = baskets(4, **shape)
    database, _, supports = build_database(as_lists(rows), count_items(rows))
    monkeypatch.setattr(candidates, "FIRST_BATCH_WORK", first_batch * len(database.rows.values))
    monkeypatch.setattr(candidates, "BATCH_GROWTH", 2)
    settings = Settings(candidates="closed" if closed else "all", min_support=limits[0], max_length=limits[1])
    expected = twins.candidates(rows, closed, *limits)
    for most in (10**6, 25):
        pieces = candidates.stream_candidates(
            database, supports, settings._replace(max_candidates=most), no_stop()
        )
        assert [items for piece in pieces for items in as_tuples(piece)] == expected[:most]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_every_cover_decodes_to_its_row(seed, shape):
    rows = baskets(seed, **SHAPES[shape])
    table = fitted(rows)
    random = np.random.default_rng(seed)
    rows += [frozenset(np.flatnonzero(random.random(table.n_items) < 0.5).tolist()) for _ in range(20)]
    entries, patterns = entries_of(table), as_sets(table.patterns)
    for row, codes in zip(
        rows, as_tuples(cover_rows(as_lists(rows), table.patterns, table.n_items)), strict=True
    ):
        assert sorted(item for code in codes for item in entries[code]) == sorted(row)
        assert {entries[code] for code in codes} == set(twins.cover(row, patterns))


def test_tallies_equal_counts():
    rows = baskets(2, n_rows=4500)
    table, chosen = fitted(rows), np.random.default_rng(0).random(len(rows)) < 0.7
    patterns, mined = as_sets(table.patterns), [row for row, keep in zip(rows, chosen, strict=True) if keep]
    _, holders = find_holders(
        as_lists(rows), [table.patterns] * 2, table.n_items, pack(np.array([~chosen, chosen]))
    )
    users = find_users(as_lists(rows), table.patterns, table.n_items, pack(chosen))
    covers = [twins.cover(row, patterns) for row in rows]
    assert unpack(holders.bitmaps, len(rows)).tolist() == [[each <= row for row in rows] for each in patterns]
    assert np.array_equal(
        unpack(users, len(rows)), [[each in used for used in covers] for each in patterns] & chosen
    )
    lacking = [sum(each - row == {item} for row in mined) for each in patterns for item in sorted(each)]
    assert holders.lacking.tolist() == lacking


def test_duplicate_rows_become_weights():
    rows = baskets(3)
    database, items, _ = build_database(as_lists(rows), count_items(rows))
    assert items.tolist() == sorted(items)
    assert dict(zip(as_sets(database.rows), database.weights, strict=True)) == {
        row: rows.count(row) for row in rows
    }


def exact_regret(n_values, n_bins):
    def likelihood(counts):
        ways = prod(comb(sum(counts[: index + 1]), count) for index, count in enumerate(counts))
        return ways * prod((count / n_values) ** count for count in counts)

    splits = (counts for counts in product(range(n_values + 1), repeat=n_bins) if sum(counts) == n_values)
    return log2(sum(map(likelihood, splits)))


def test_the_regret_equals_its_definition():
    assert regret_bits(9, 4) == pytest.approx([exact_regret(9, bins) for bins in range(1, 5)])


@pytest.mark.parametrize("seed", range(5))
def test_the_mdl_histogram_is_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    counts, widths = random.integers(1, 60, 9), random.permutation([1, 1, 2, 3, 5, 8, 1, 2, 1])
    extents = np.stack([np.cumsum(widths) - widths, np.cumsum(widths) - 1.0], axis=1)

    def bits(firsts):
        held, wide = np.add.reduceat(counts, firsts), np.add.reduceat(widths, firsts)
        data = -np.sum(held * np.log2(held / counts.sum() / wide))
        return data + regret_bits(counts.sum(), 5)[len(firsts) - 1] + log2(comb(8, len(firsts) - 1))

    every = [[0, *cuts] for n_cuts in range(5) for cuts in combinations(range(1, 9), n_cuts)]
    assert mdl_bins(counts, extents, 5).tolist() == min(every, key=bits)


def test_equal_frequency_bins_do_not_split_a_heavy_value():
    assert equal_frequency_bins(np.full(12, 5), 3).tolist() == [0, 4, 8]
    assert equal_frequency_bins(np.array([90, 2, 2, 2, 2, 2]), 4).tolist() == [0, 1, 3, 4]
