import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from sqlmine.udfs.bitmaps import pack, unpack
from sqlmine.udfs.pattern_pairs import steepest
from sqlmine.udfs.pattern_pairs.boosting import boost
from sqlmine.udfs.pattern_pairs.calibration import best_scale
from sqlmine.udfs.pattern_pairs.covering import set_cover
from sqlmine.udfs.pattern_pairs.exact import maximise
from sqlmine.udfs.pattern_pairs.greedy import enlarge_to_prime, enlarge_to_strong, grow
from sqlmine.udfs.pattern_pairs.literals import cut_points
from sqlmine.udfs.pattern_pairs.problem import pose
from sqlmine.udfs.pattern_pairs.settings import UNLIMITED, Settings
from sqlmine.udfs.pattern_pairs.spanning import span
from sqlmine.udfs.pattern_pairs.weights import RIDGE, Beliefs, fit_weights
from sqlmine.udfs.table import Table
from tests.pattern_pairs.examples import GO, all_terms, covered, random_side, without

SIDES = pytest.mark.parametrize(("seed", "budget"), [(0, 0), (1, 0), (2, 1), (3, 3)])


def base_rows(own, count=12):
    return np.flatnonzero(own)[:count].astype(np.int32)


def errors(truth, own, term):
    return (covered(truth, term) & ~own).sum()


def slow_growth(truth, own, row, budget):
    term = np.zeros(len(truth), bool)
    while errors(truth, own, term) > budget:
        cover, gains = covered(truth, term), {}
        for literal in np.flatnonzero(truth[:, row]):
            kept = cover & truth[literal]
            if (kept & ~own).sum() < (cover & ~own).sum():
                gains[literal] = own[kept].sum() * (np.log(own[kept].mean()) - np.log(own[cover].mean()))
        if not gains:
            break
        term[max(gains, key=gains.get)] = True
    tolerated = max(budget, errors(truth, own, term))
    for literal in np.flatnonzero(term):
        term[literal] = errors(truth, own, without(term, literal)) > tolerated
    return term


def slow_algorithm_one(truth, own, term, budget):
    tolerated = max(budget, errors(truth, own, term))
    while True:
        smaller = [without(term, literal) for literal in np.flatnonzero(term)]
        feasible = [rest for rest in smaller if errors(truth, own, rest) <= tolerated]
        if not feasible:
            return term
        term = min(
            feasible, key=lambda rest: (~truth[rest][:, own]).sum() / max((~truth[rest][:, ~own]).sum(), 1)
        )


def slow_algorithm_two(truth, own, term, budget):
    term = truth[:, covered(truth, term) & own].all(axis=1)
    while True:
        hulls = [term & truth[:, row] for row in np.flatnonzero(own & ~covered(truth, term))]
        feasible = [hull for hull in hulls if errors(truth, own, hull) <= budget]
        if not feasible:
            return term
        term = max(feasible, key=np.sum)


@SIDES
def test_growth_equals_its_twin(seed, budget):
    side, truth, own = random_side(seed, budget)
    terms = np.zeros((12, len(truth)), bool)
    grow(side, base_rows(own), terms, GO)
    assert np.array_equal(terms, [slow_growth(truth, own, row, budget) for row in base_rows(own)])


@SIDES
@pytest.mark.parametrize(
    ("fast", "slow"), [(enlarge_to_prime, slow_algorithm_one), (enlarge_to_strong, slow_algorithm_two)]
)
def test_the_papers_algorithms_equal_their_twins(fast, slow, seed, budget):
    side, truth, own = random_side(seed, budget)
    minterms = np.ascontiguousarray(truth.T[base_rows(own)])
    terms = minterms.copy()
    fast(side, terms, GO)
    assert np.array_equal(terms, [slow(truth, own, term, budget) for term in minterms])
    assert not np.array_equal(terms, minterms)


@SIDES
@pytest.mark.parametrize("longest", [None, 2])
def test_branch_and_bound_finds_the_greatest_coverage(seed, budget, longest):
    side, truth, own = random_side(seed, budget)
    rows, terms = base_rows(own, 5), np.zeros((5, len(truth)), bool)
    maximise(side, rows, terms, longest or UNLIMITED, GO)
    for row, term in zip(rows, terms, strict=True):
        covers = [
            covered(truth, each) for each in all_terms(np.flatnonzero(truth[:, row]), len(truth), longest)
        ]
        coverages = [own[cover].sum() for cover in covers if (~own[cover]).sum() <= budget]
        if coverages:
            assert covered(truth, term)[row] and errors(truth, own, term) <= budget
            assert own[covered(truth, term)].sum() == max(coverages)
        else:
            assert not term.any()


def test_no_cut_lies_between_values_of_one_class():
    counts = np.array([[9, 9], [2, 0], [1, 0], [0, 0], [0, 0], [0, 3], [1, 1], [0, 1], [0, 4]])
    assert cut_points(counts, 16).tolist() == [4, 6, 7]


def test_a_common_value_does_not_use_up_the_cuts():
    assert len(cut_points(np.array([[0, 0], [450, 450], *[[1, 1]] * 50]), 8)) >= 4


def posed(seed=0, rows=300, **changes):
    """Three classes; three ordered columns and one of categories, all with gaps."""
    random = np.random.default_rng(seed)
    codes = random.integers(0, 7, (4, rows)).astype(np.uint16)
    labels = ((codes[0] + codes[1] + 3 * (codes[3] == 2) + random.integers(0, 3, rows)) // 5).clip(0, 2)
    ordered = np.arange(4) < 3
    table = Table(codes, np.array([6, 6, 6, 7], np.int32), ordered, np.empty((4, 0)), np.zeros(rows, bool))
    weights, free = np.array([1.0, 1.0, 2.0]), np.full(4, -1, np.int32)
    settings = Settings("boosted", "fitted", 1.0, 16, False, 30, UNLIMITED, 100, 2, 3, 0, weights, free)
    settings = settings._replace(**changes)
    literals, problem = pose(table, labels.astype(np.int32), settings, GO)
    return table, literals, problem, settings


def test_sums_by_code_give_the_sum_under_each_literal():
    table, literals, problem, _ = posed()
    climb = steepest.Climb.of(table, literals)
    climb.derivatives[:] = np.random.default_rng(0).normal(size=(300, 2))
    climb.rows[:150] = np.arange(0, 300, 2)
    steepest.sum_by_code(climb, 150, range(4))
    sums = [
        [steepest.sum_under(climb, literal, which) for which in (0, 1)]
        for literal in range(len(literals.low))
    ]
    assert np.allclose(sums, unpack(problem.bitmaps, 300)[:, ::2] @ climb.derivatives[::2])


def test_weights_equal_those_of_a_general_optimiser():
    table, literals, problem, settings = posed()
    patterns = boost(table, literals, problem, settings, GO)
    fires, owners = unpack(patterns.covers, 300).T, np.eye(3)[patterns.labels]

    def loss(weights):
        likelihoods = log_softmax((fires * weights) @ owners, axis=1)[np.arange(300), problem.labels]
        return RIDGE / 2 * weights @ weights - problem.class_weights[problem.labels] @ likelihoods

    best = minimize(loss, np.zeros(len(owners)), bounds=[(0, None)] * len(owners), tol=1e-12)
    assert loss(patterns.weights) == pytest.approx(best.fun, rel=0.01)
    refitted = patterns._replace(weights=np.zeros(len(owners)))
    fit_weights(problem, Beliefs.even(problem), refitted, 300, GO)
    assert refitted.weights == pytest.approx(best.x, abs=1e-3)


def test_a_spanned_pattern_is_the_hull_of_the_coverage():
    table, literals, problem, settings = posed()
    patterns, truth = boost(table, literals, problem, settings, GO), unpack(problem.bitmaps, 300)
    whole, one = (span(problem, patterns, literals.column_index, most) for most in (UNLIMITED, 1))
    for term, label, spanned in zip(patterns.terms, patterns.labels, whole, strict=True):
        hull = truth[:, covered(truth, term) & (problem.labels == label)].all(axis=1)
        assert np.array_equal(covered(truth, spanned), covered(truth, hull))
    assert (one & ~patterns.terms).sum(axis=1).max() == 1


def test_the_support_set_separates_all_that_can_be_separated():
    def twins(problem):
        rows = unpack(problem.bitmaps, 60).T
        return (rows[:, None] == rows).all(axis=2) & (problem.labels[:, None] != problem.labels)

    whole, reduced = posed(rows=60)[2], posed(rows=60, support_set=True)[2]
    assert len(reduced.bitmaps) < 0.7 * len(whole.bitmaps)
    assert np.array_equal(twins(reduced), twins(whole))


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_set_cover_covers_each_row_as_deeply_as_it_can(depth):
    table, literals, problem, settings = posed()
    candidates = boost(table, literals, problem, settings, GO)
    candidates = candidates._replace(covers=pack(np.random.default_rng(0).random((30, 300)) < 0.8))
    coverages = unpack(candidates.covers & problem.own[candidates.labels], 300)
    chosen = set_cover(problem, candidates, depth, 1000)
    assert len(chosen) < 30
    assert (coverages[chosen].sum(axis=0) >= coverages.sum(axis=0).clip(max=depth)).all()


def test_calibration_recovers_the_true_scale():
    random = np.random.default_rng(0)
    scores = random.normal(size=(3, 5000)) * 3
    labels = (softmax(0.4 * scores, axis=0).cumsum(axis=0) < random.random(5000)).sum(axis=0)
    assert best_scale(scores - scores.max(axis=0), labels, np.ones(3)) == pytest.approx(0.4, rel=0.07)
