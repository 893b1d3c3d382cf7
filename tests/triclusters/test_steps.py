import numpy as np
import pytest
from pytest import approx

from sqlmine.miners.triclusters.options import TriclusterOptions
from sqlmine.udfs.triclusters import evolution
from sqlmine.udfs.triclusters.boxes import Kept, box_of, whole
from sqlmine.udfs.triclusters.genetics import breed, cross
from sqlmine.udfs.triclusters.published import MeanBound
from sqlmine.udfs.triclusters.scores import list_fitting, rescore
from sqlmine.udfs.triclusters.search import judge, prepare
from sqlmine.udfs.triclusters.settling import SliceBound
from sqlmine.udfs.triclusters.sums import MOVING, SCORE, get_box, move, new_sums, recount, set_box
from tests.triclusters import twins
from tests.triclusters.tensors import planted

GO_ON = np.zeros(1, np.uint8)


def search_of(values, outcomes, **options):
    return prepare(values, outcomes.astype(np.int32), dict(TriclusterOptions(source="", **options)))


@pytest.mark.parametrize("seed", range(3))
def test_incremental_scores_equal_fresh_ones_after_any_moves(seed):
    generator = np.random.default_rng(seed)
    values, sums = generator.random((7, 6, 14)), new_sums((7, 6, 14))
    set_box(sums, whole(values))
    recount(values, sums)
    for axis in generator.integers(3, size=25):
        index = generator.integers(values.shape[axis])
        if sums.sizes[axis] > 2 or not sums.inside[axis, index]:
            sums.members[MOVING, 0] = index
            move(values, sums, axis, 1)
        msr, box = rescore(sums), get_box(sums)
        assert msr == approx(twins.msr(box.cells(values)))
        for scores, wanted, side in zip(
            sums.slices[SCORE], twins.scores(box.cells(values)), box, strict=True
        ):
            assert scores[side] == approx(wanted)
        outside = sorted(set(range(values.shape[axis])) - set(box[axis]))
        fitting = [one for one in outside if twins.outside_score(values, box, axis, one) <= 0.085]
        assert sums.members[MOVING, : list_fitting(values, sums, axis, 0.085)].tolist() == fitting


@pytest.mark.parametrize("seed", range(2))
def test_published_deletion_and_addition_equal_their_twins(seed):
    values, outcomes, _ = planted(seed, shape=(60, 5, 60))
    search = search_of(values, outcomes, objective="quality", delta=0.02)
    bound, least = MeanBound(search, GO_ON), search.limits.least
    core = bound.cut(values, whole(values))
    assert [side.tolist() for side in core] == twins.trimax_deletion(values, 0.02, 1.2, least)
    part = box_of(core.observations[::2], core.variables, core.contexts[::2])
    loose = MeanBound(search._replace(threshold=1.0), GO_ON)
    assert [side.tolist() for side in loose.grown(part)] == twins.trimax_addition(values, part)


@pytest.mark.parametrize("seed", range(3))
def test_a_settled_box_has_every_slice_that_meets_the_bound_and_no_other(seed):
    values, outcomes, _ = planted(seed)
    search = search_of(values, outcomes)
    box, delta = SliceBound(search, GO_ON).grown(whole(values)), search.limits.delta
    assert max(scores.max() for scores in twins.scores(box.cells(values))) <= delta
    for axis, side in enumerate(box):
        outside = set(range(values.shape[axis])) - set(side)
        assert all(twins.outside_score(values, box, axis, index) > delta for index in outside)


@pytest.mark.parametrize("contiguous", [False, True])
def test_genetic_operators_give_only_valid_individuals(contiguous):
    search = search_of(*planted(0)[:2], contiguous=contiguous, individual_share=0.2)
    genome, generator = evolution.genome_of(search), np.random.default_rng(0)
    population = evolution.first_generation(search, evolution.Run(0, np.zeros((3, 60))), genome, generator)
    stream, seen = np.ones(1, np.uint64), set()
    for _ in range(100):
        for box in map(evolution.as_box, population):
            seen.add(box.key)
            for side, length, least, most in zip(box, *genome[:3], strict=True):
                assert side[-1] < length and least <= len(side) <= most
            assert not contiguous or box.contexts[-1] - box.contexts[0] == len(box.contexts) - 1
        fitnesses = generator.random(10)
        best, fittest = fitnesses.argmin(), population[fitnesses.argmin()].copy()
        breed(population, fitnesses, genome, 5, 0.5, stream)
        assert np.isnan(fitnesses).sum() == 5 and np.array_equal(population[best], fittest)
    assert len(seen) > 200


def test_crossover_joins_the_front_of_one_list_to_the_back_of_the_other():
    head, tail = (np.isin(range(10), members) for members in ([0, 4, 6, 8], [1, 2, 3, 4, 7, 9]))
    child = np.ones(10, bool)
    cross(head, tail, 0.5, child)
    assert np.flatnonzero(child).tolist() == [0, 4, 7, 9]


def test_earlier_solutions_repel_starts_and_worsen_fitness():
    values, outcomes, _ = planted(0)
    search = search_of(values, outcomes, random_share=0)
    box, genome = box_of(np.arange(30), np.arange(3), np.arange(25)), evolution.genome_of(search)
    uses = Kept(values.shape, [box]).uses()

    def fitness(uses_so_far):
        found, unmeasured = np.full((2, 1), np.nan)
        alone = (uses > 0)[np.newaxis]
        evolution.evaluate(
            alone, found, unmeasured, search.data, search.objective, genome, uses_so_far, GO_ON
        )
        return found[0]

    assert fitness(0 * uses) == approx(0.8 * judge(search, box).objective + 0.03 * (1 - 3 / 6))
    assert fitness(uses) == approx(fitness(0 * uses) + 0.1)
    starts = evolution.first_generation(search, evolution.Run(1, uses), genome, np.random.default_rng(0))
    assert not starts[:, 0, :30].any()
