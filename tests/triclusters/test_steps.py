import numpy as np
import pytest
from pytest import approx

from sqlmine.miners.triclusters.options import TriclusterOptions
from sqlmine.udfs.triclusters import trigen
from sqlmine.udfs.triclusters.boxes import Kept, box_of, whole
from sqlmine.udfs.triclusters.genetics import Breeder
from sqlmine.udfs.triclusters.published import MeanBound
from sqlmine.udfs.triclusters.scores import list_fitting, rescore
from sqlmine.udfs.triclusters.search import prepare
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
    breeder = Breeder(np.random.default_rng(0), (12, 4, 20), (3, 2, 3), (8, 4, 10), contiguous)
    boxes = [
        breeder.random(True),
        breeder.random(False),
        breeder.least_used([np.ones(n) for n in (12, 4, 20)]),
    ]
    for _ in range(150):
        boxes += [*breeder.crossed(boxes[-1], breeder.random(False)), breeder.mutated(boxes[-1])]
    for box in boxes:
        for side, length, least, most in zip(box, breeder.lengths, breeder.least, breeder.most, strict=True):
            assert side.tolist() == sorted(set(side)) and side[-1] < length and least <= len(side) <= most
        assert not contiguous or box.contexts[-1] - box.contexts[0] == len(box.contexts) - 1


def test_selection_keeps_the_fittest_and_nobody_twice():
    breeder = Breeder(np.random.default_rng(0), (9, 9, 9), (2, 2, 2), (4, 4, 4), False)
    survivors = breeder.survivors([5.0, 3.0, 9.0, 0.5, 7.0, 8.0, 6.0, 4.0], 5)
    assert 3 in survivors and len(set(survivors)) == 5


def test_earlier_solutions_repel_starts_and_worsen_fitness():
    values, outcomes, _ = planted(0)
    search = search_of(values, outcomes)
    box = box_of(np.arange(30), np.arange(3), np.arange(25))
    first, later = (trigen.Run(0, Kept(values.shape, kept).uses(), len(kept)) for kept in ([], [box]))
    breeder = trigen.breeder_for(search, later)
    assert trigen.fitness(search, later, breeder, box) == approx(
        trigen.fitness(search, first, breeder, box) + 0.1
    )
    assert breeder.least_used(later.uses).observations.min() >= 30
