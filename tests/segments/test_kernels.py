"""The costs and the search against slow twins, and the stated bits against codes that can be decoded."""

import math

import numpy as np
import pytest
from scipy.stats import norm

from sqlmine.udfs.job import Job
from sqlmine.udfs.segments.costs import bits_between, content_bits, segment_bits
from sqlmine.udfs.segments.cutting import choose_cuts, propose_cuts
from sqlmine.udfs.segments.events import event_series
from sqlmine.udfs.segments.histogram import SCORE, best_edges, counts_in, histogram_series
from sqlmine.udfs.segments.search import search_exactly, search_greedily
from sqlmine.udfs.segments.values import in_units, normal_series
from tests.segments.twins import best_grouping_bits, best_segmentation_bits, group_bits

GO = np.zeros(1, np.uint8)


def random_occurrences(seed, steps=40):
    random = np.random.default_rng(seed)
    occurs = random.random((steps, 6)) < np.repeat(
        random.random((4, 6)).round() * 0.9 + 0.05, steps // 4, axis=0
    )
    occurs[0, -1] = True
    return occurs


def events_of(occurs):
    return event_series(len(occurs), *np.array(np.nonzero(occurs), np.int32))


def random_units(seed, steps=40):
    random = np.random.default_rng(seed)
    return in_units(np.round(np.repeat(random.normal(0, 30, 4), steps // 4) + random.exponential(5, steps)))[
        0
    ]


def values_of(units, code=normal_series):
    return code(len(units), np.arange(len(units), dtype=np.int32), units)


def all_kinds(seed, steps=40):
    units = random_units(seed, steps)
    return events_of(random_occurrences(seed, steps)), values_of(units), values_of(units, histogram_series)


@pytest.mark.parametrize("seed", range(4))
def test_groups_are_the_best_of_all_partitions_wherever_the_window_slides(seed):
    occurs, random = random_occurrences(seed), np.random.default_rng(seed)
    series = events_of(occurs)
    for _ in range(25):
        start, end = np.sort(random.choice(41, 2, replace=False))
        [bits] = bits_between(series, np.array([start, end]))
        assert bits == pytest.approx(math.log2(40) + best_grouping_bits(occurs[start:end]))


@pytest.mark.parametrize("steps", [30, 3000])
def test_skipping_hopeless_groups_loses_nothing(steps):
    random = np.random.default_rng(steps)
    occurs = random.random((steps, 60)) < np.linspace(0.1, 1, 60) ** 2
    counts = sorted(occurs.sum(axis=0).tolist())
    runs_bits = best_segmentation_bits(lambda first, last: group_bits(counts[first:last], 60, steps), 60)
    assert content_bits(events_of(occurs), 0, steps) == pytest.approx(
        math.log2(math.factorial(60)) + runs_bits
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_exact_search_is_the_best_of_all_segmentations(seed):
    for series in all_kinds(seed):
        best = best_segmentation_bits(lambda start, end, series=series: segment_bits(series, start, end), 40)
        assert bits_between(series, choose_cuts(series, np.arange(41), 40, GO)).sum() == pytest.approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_the_greedy_search_is_near_the_exact_one(seed):
    for series in all_kinds(seed, 400):
        exact, greedy = search_exactly(Job({}), series), search_greedily(Job({}), series)
        assert 0 <= greedy.total_bits - exact.total_bits < 2


def test_a_short_interval_gets_its_best_cut():
    for series in all_kinds(0):
        best = min(range(6, 13), key=lambda cut, s=series: content_bits(s, 5, cut) + content_bits(s, cut, 13))
        assert (
            propose_cuts(series.private(), series.private(), np.array([[5, 13]]), math.inf, GO)[0, 0] == best
        )


def test_a_stopped_search_gives_one_segment():
    assert choose_cuts(values_of(random_units(0)), np.arange(41), 40, GO + 1).tolist() == [0, 40]


def sent_parameters(series, start, end, lowest):
    """A level and a spread as the receiver gets them, from their grids, and the bits of the two indices."""
    count, total, squares = (
        column[end] - column[start] for column in (series.counts, series.sums, series.squares)
    )
    spread = max(math.sqrt(max(squares / count - (total / count) ** 2, 0)), series.least_spread)
    spreads = series.least_spread * np.exp(np.arange(int(series.spread_range * count**0.5) + 2) / count**0.5)
    spread = spreads[np.abs(np.log(spreads / spread)).argmin()]
    spacing = 2 * spread / count**0.5
    levels = lowest + spacing * np.arange(int(series.span / spacing) + 2)
    return levels[np.abs(levels - total / count).argmin()], spread, math.log2(len(spreads) * len(levels))


PIECES = [(0, 40), (0, 10), (12, 13), (20, 23), (15, 35)]


@pytest.mark.parametrize("units", [*map(random_units, range(4)), np.arange(40) // 20, np.zeros(40, int)])
def test_the_normal_code_is_no_longer_than_stated(units):
    series = values_of(units)
    centred, possible = units - series.span // 2, np.arange(units.max() + 1) - series.span // 2
    for start, end in PIECES:
        level, spread, bits = sent_parameters(series, start, end, possible[0])
        chances = norm.pdf(centred[start:end], level, spread) / norm.pdf(possible, level, spread).sum()
        assert bits - np.log2(chances).sum() <= content_bits(series, start, end)


@pytest.mark.parametrize("units", [*map(random_units, range(4)), np.arange(40) // 20, np.zeros(40, int)])
def test_the_histogram_code_is_no_longer_than_stated(units):
    series, at_most = values_of(units, histogram_series), np.bincount(units).cumsum()
    edges = best_edges(at_most)
    borders = SCORE * norm.ppf(np.append(0, counts_in(at_most, edges).cumsum()) / len(units))
    for start, end in PIECES:
        level, spread, bits = sent_parameters(series, start, end, -series.span / 2)
        chances = np.repeat(np.diff(norm.cdf(borders, level, spread)) / np.diff(edges), np.diff(edges))
        assert chances.sum() == pytest.approx(1)
        assert bits - np.log2(chances[units[start:end]]).sum() <= content_bits(series, start, end)


@pytest.mark.parametrize(
    ("values", "resolution"),
    [([1.25, -0.5, 3.0], 1.75), ([0.1, 0.2, 0.7], 0.1), ([1e12, 1e12 + 5, 1e12 + 7], 1), ([4.0, 4.0], 1)],
)
def test_values_become_whole_numbers_without_loss(values, resolution):
    units, unit = in_units(np.array(values))
    assert unit == pytest.approx(resolution)
    assert min(values) + units * unit == pytest.approx(values, rel=1e-14)
