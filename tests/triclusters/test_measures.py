import itertools
import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from sqlmine.udfs.tails import LOG_10, log_binomial_tail
from sqlmine.udfs.triclusters import figures, quality
from sqlmine.udfs.triclusters.boxes import box_of, whole
from sqlmine.udfs.triclusters.objective import (
    ADDITIVE,
    MULTIPLICATIVE,
    QUALITY,
    Objective,
    best_lifts,
    dpc,
    lifts_of,
    log10_p_value,
    mof,
    rectified,
    ssc,
)
from tests.triclusters import twins

TENSOR_A = np.array([[[1, 2, 4], [2, 4, 3]], [[2, 3, 7], [5, 4, 6]], [[0, 2, 1], [3, 3, 8]]], float)
PAPER = Objective(ADDITIVE, (1.0, 1.0, 1.0), (1 / 3, 1 / 3, 1 / 3), 0.5, 1.2, 0.05, False, -math.inf)


def p_value(values, box, bonferroni=False, enough=-math.inf):
    centred = values - np.nanmean(values, (0, 2), keepdims=True)
    return log10_p_value(centred, np.nanstd(values, (0, 2)), box[:], bonferroni, enough)


def random_box(seed, missing=0.0):
    generator = np.random.default_rng(seed)
    values = generator.random((9, 5, 12))
    values[generator.random(values.shape) < missing] = np.nan
    return values, box_of(*(generator.permutation(length)[: length - 2] for length in values.shape))


@pytest.mark.parametrize(
    ("measure", "wanted"),
    [("msr", 122 / 81), ("msr3d", 67 / 81), ("msl", 0.23876131511), ("lsl", 0.47246483026)],
)
def test_example_a_quality(measure, wanted):
    assert quality.MEASURES[measure](TENSOR_A, whole(TENSOR_A)) == approx(wanted, rel=1e-9)


@pytest.mark.parametrize(
    ("total", "covered", "log10_pattern", "log10_p", "component"),
    [
        (10, 3, -1, math.log10(0.0701908264), 1),
        (88, 18, -30, -521.616442782, 0.00191711748),
        (88, 18, -400, -7181.616442782, 1 / 7181.616442782),
    ],
)
def test_example_b_tail(total, covered, log10_pattern, log10_p, component):
    tail = log_binomial_tail(total, covered, log10_pattern * LOG_10) / LOG_10
    assert (tail, ssc(PAPER, tail)) == approx((log10_p, component), rel=1e-8)


@pytest.mark.parametrize(
    ("counts", "wanted"),
    [
        ((88, 18, 15, 9), (2.93333333, 4 / 7, 0.41883116883)),
        ((88, 19, 15, 15), (4.63157895, 1, 0.12954545455)),
        ((10, 8, 6, 5), (1.04166667, 0.5, 1)),
    ],
)
def test_example_c_power(counts, wanted):
    lifts = lifts_of(0, *counts)
    assert (lifts.lift, lifts.standard_lift, dpc(PAPER, lifts)) == approx(wanted, rel=1e-8)


@pytest.mark.parametrize(
    ("form", "wanted"), [(ADDITIVE, 0.45600657844), (MULTIPLICATIVE, 0.05938402988), (QUALITY, 0.01)]
)
def test_example_d_objective(form, wanted):
    assert mof(PAPER._replace(form=form), 0.01, 0.41883116883, ssc(PAPER, -20)) == approx(wanted, rel=1e-9)


def test_example_e_p_value():
    box = box_of(*[np.arange(2)] * 3)
    assert 10 ** p_value(TENSOR_A, box) == approx(0.01639201058, rel=1e-8)


@pytest.mark.parametrize(("form", "kappa"), [(ADDITIVE, 2.266), (MULTIPLICATIVE, 0.332)])
def test_rectified_threshold_is_that_of_the_papers_random_draws(form, kappa):
    assert rectified(PAPER._replace(form=form), 0.001, True) == approx(kappa * 0.1, rel=0.005)


def test_weights_and_exponents_apply_to_their_own_parts():
    objective = PAPER._replace(weights=(2.0, 3.0, 5.0), exponents=(1.0, 2.0, 3.0))
    assert mof(objective, 0.5, 0.4, 0.2) == approx(2 * 0.5 + 3 * 0.2**2 + 5 * 0.1**3)
    assert mof(objective._replace(form=MULTIPLICATIVE), 0.5, 0.4, 0.2) == approx(0.5 * 0.4**2 * 0.2**3)


@pytest.mark.parametrize(("seed", "missing"), [(0, 0), (1, 0), (2, 0.15), (3, 0.15)])
def test_msr_and_p_value_equal_their_twins(seed, missing):
    values, box = random_box(seed, missing)
    assert quality.msr(values, box) == approx(twins.msr(box.cells(values)))
    assert p_value(values, box) == approx(twins.log10_p(values, box))
    assert p_value(values, box, bonferroni=True) == approx(min(0, twins.log10_p(values, box) + 1))


def test_p_value_may_end_early_only_once_it_is_small_enough():
    values = np.random.default_rng(0).random((30, 3, 200))
    assert p_value(values, whole(values)) < p_value(values, whole(values), enough=-50.0) <= -50


@pytest.mark.parametrize("seed", range(2))
def test_slope_measures_equal_their_twins(seed):
    values, box = random_box(seed)
    cells = box.cells(values)
    assert quality.msl(values, box) == approx(twins.slope_measure(cells, np.diff))
    fitted = twins.slope_measure(cells, lambda line: np.polyfit(range(len(line)), line, 1)[:1])
    assert quality.lsl(values, box) == approx(fitted)


def test_best_outcome_has_the_highest_lift_not_the_most_members():
    outcomes = np.array([0] * 6 + [1] * 2 + [-1] * 2, np.int32)
    lifts = best_lifts(outcomes, np.array([6, 2]), np.array([0, 1, 2, 6, 7, 8], np.uint32))
    assert lifts == approx((1, 10 / 6, 1))


def test_correlations_equal_scipys_and_skip_constant_series():
    series = np.random.default_rng(0).integers(5, size=(6, 20)).astype(float)
    with_constant = np.vstack([series, np.full(20, 0.1)])
    pairs = list(itertools.combinations(series, 2))
    pearson = np.mean([abs(stats.pearsonr(*pair).statistic) for pair in pairs])
    spearman = np.mean([abs(stats.spearmanr(*pair).statistic) for pair in pairs])
    assert figures.mean_correlation(with_constant) == approx(pearson)
    assert figures.mean_correlation(figures.ranks(with_constant)) == approx(spearman)
