"""The shared kernels against slow, obvious twins."""

import math

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import binom, hypergeom

from sqlmine.udfs import bitmaps
from sqlmine.udfs.binning import assign_bins, gaps, roundest_times, shortest_decimals
from sqlmine.udfs.jit import kernel
from sqlmine.udfs.randomness import below, random_stream
from sqlmine.udfs.tails import log_binomial_tail, log_hypergeometric_tail


@kernel
def compare(left, right, positions):
    found = bitmaps.list_positions(left, positions)
    return bitmaps.count(left), bitmaps.count_both(left, right), bitmaps.is_subset(left, right), found


@kernel
def draw(seed, task, values):
    stream = random_stream(seed, task)
    for index in range(len(values)):
        values[index] = below(stream, 10)


@pytest.mark.parametrize("size", [1, 63, 64, 65, 1000])
def test_bitmaps_agree_with_flags_and_with_duckdb(db, size):
    left, right = np.random.default_rng(size).random((2, size)) < 0.6
    positions = np.zeros(size, np.int32)
    counts = compare(bitmaps.pack(left), bitmaps.pack(right), positions)
    assert counts == (left.sum(), (left & right).sum(), (left <= right).all(), left.sum())
    assert list(positions[: left.sum()]) == list(np.flatnonzero(left))
    assert (bitmaps.unpack(bitmaps.pack(left), size) == left).all()
    [blob] = bitmaps.to_blobs(bitmaps.pack(left[None])).to_pylist()
    [(text,)] = db.connection.execute("SELECT ?::BIT::VARCHAR", [blob]).fetchall()
    assert text == "".join("01"[int(flag)] for flag in left).ljust(-(-size // 64) * 64, "0")


def test_tails_agree_with_scipy():
    generator = np.random.default_rng(1)
    for _ in range(300):
        total = int(generator.integers(1, 3000))
        marked, drawn, least = (int(value) for value in generator.integers(0, total + 1, 3))
        chance = generator.random() ** 4
        expected = logsumexp(binom.logpmf(np.arange(least, total + 1), total, chance))
        assert log_binomial_tail(total, least, math.log(chance)) == pytest.approx(expected, abs=1e-8)
        least = min(least, marked, drawn)
        expected = logsumexp(hypergeom.logpmf(np.arange(least, drawn + 1), total, marked, drawn))
        assert log_hypergeometric_tail(total, marked, drawn, least) == pytest.approx(expected, abs=1e-7)


def test_streams_are_even_and_differ_by_task():
    values = np.zeros((3, 10_000), np.int64)
    for row, task in zip(values, (0, 0, 1), strict=True):
        draw(7, task, row)
    assert (values[0] == values[1]).all()
    assert (values[0] == values[2]).mean() < 0.12
    assert np.bincount(values[0]) == pytest.approx(np.full(10, 1000), abs=120)


@pytest.mark.parametrize(
    ("below", "above", "cut"),
    [
        (0.29, 0.31, 0.3),
        (4, 5, 5),
        (17.3, 26.1, 20),
        (-3, 2, 0),
        (0.1234, 0.1235, 0.1235),
        (-0.26, -0.24, -0.25),
    ],
)
def test_thresholds_are_the_shortest_decimals(below, above, cut):
    assert shortest_decimals(np.array([float(below)]), np.array([float(above)]))[0] == cut


def test_times_are_cut_at_the_largest_unit():
    times = np.array(["2023-11-20T08:00", "2024-02-03T09:30", "2024-02-03T11:10"], "datetime64[us]").astype(
        float
    )
    cuts = roundest_times(times[:-1], times[1:]).astype(np.int64).view("datetime64[us]")
    assert list(cuts) == [np.datetime64("2024-01-01"), np.datetime64("2024-02-03T11:00")]


@pytest.mark.parametrize("max_bins", [1, 2, 3, 16, 255])
def test_bins_are_even_beside_a_heavy_value(max_bins):
    values = np.concatenate([np.zeros(50_000), np.random.default_rng(2).exponential(size=5000)])
    cuts = shortest_decimals(*gaps(values, max_bins))
    codes = np.zeros(len(values) + 1, np.uint16)
    assign_bins(np.append(values, np.nan), cuts, np.arange(len(codes), dtype=np.int32), codes)
    assert list(codes) == [*(np.searchsorted(cuts, values, "right") + 1), 0]
    sizes = np.bincount(codes)[2:]
    assert len(sizes) == max_bins - 1
    assert max_bins == 1 or np.ptp(sizes) <= 2
