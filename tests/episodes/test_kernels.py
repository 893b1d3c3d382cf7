"""The kernels against slow twins. Lean functions run here as plain Python."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from sqlmine.udfs.episodes.candidates import CODE, GAPS, OTHER, SAVING, SLOT, USAGE, estimate_for, list_uses
from sqlmine.udfs.episodes.cover import NONE, allow, lay, no_windows, plan
from sqlmine.udfs.episodes.ledger import appraise, set_prices
from sqlmine.udfs.episodes.search import build, no_episodes, savings, search
from sqlmine.udfs.episodes.substrings import group_runs, recurring_runs
from sqlmine.udfs.episodes.text import NOWHERE, new_text, window_around
from sqlmine.udfs.episodes.trials import add_candidates
from sqlmine.udfs.job import Job
from tests.episodes.planted import planted_episodes
from tests.episodes.twins import windows_of

GO = np.zeros(1, np.uint8)


def text_of(sequences, max_gaps=3):
    events = np.concatenate([[-1, *sequence] for sequence in sequences]).astype(np.int32)
    places = np.flatnonzero(events >= 0)
    return new_text(places, events[places], max_gaps)


def random_text(seed):
    return text_of(np.random.default_rng(seed).integers(4, size=(3, 40)))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("word", [(0, 1), (2, 2, 1), (3, 0, 1, 0)])
def test_every_minimal_window_is_found_from_any_event(seed, word):
    events = random_text(seed).events
    every = set(windows_of(events.tolist(), word, 3))
    minimal = {(a, b) for a, b in every if not any(a < c and d <= b for c, d in every)}
    for index, event in enumerate(word):
        found = {window_around(events, word, index, place, 3) for place in np.flatnonzero(events == event)}
        assert minimal <= found
        assert all(b - a <= len(word) + 3 for a, b in found - {(NOWHERE, NOWHERE)})


@pytest.mark.parametrize("seed", range(5))
def test_plan_finds_the_best_windows_that_do_not_overlap(seed):
    text, words = random_text(seed), [(0, 1), (1, 2, 3), (2, 2), (3, 0, 1, 0)]
    _, ledger, cover, _ = build(text, words, no_windows(len(text.events))).model
    gains = {}
    for code, word in enumerate(words, ledger.alphabet):
        set_prices(ledger, code, 30.0, 20.0)
        appraise(ledger, code, 3)
        allow(cover, ledger, code)
        for start, end in windows_of(text.events.tolist(), word, 3):
            gains[start, end, code] = ledger.gain[code] - (end - start - len(word)) * ledger.gap_bits[code]

    @cache
    def best(place):
        return max([0, *(gain + best(end) for (start, end, _), gain in gains.items() if start >= place)])

    plan(text, ledger, cover, 0, len(text.events))
    lay(ledger, cover, cover.planned, 0, len(text.events))
    episodes, ends = cover.windows
    chosen = [gains[start, ends[start], episodes[start]] for start in np.flatnonzero(episodes != NONE)]
    assert sum(chosen) == pytest.approx(best(0))
    assert best(0) > 0


def test_the_estimate_of_a_join_is_near_what_its_trial_saves():
    random = np.random.default_rng(0)
    text = text_of(
        [[*random.integers(2, 30, 20), 0, *random.integers(2, 30, row % 2), 1] for row in range(50)]
    )
    standard = no_episodes(text)
    table = estimate_for(list_uses(text, standard.model.ledger, standard.model.cover, 3), np.arange(30), GO)
    best = table[table[:, SAVING].argmax()]
    assert best[[CODE, SLOT, OTHER, USAGE, GAPS]].tolist() == [0, 1, 1, 50, 25]
    model = build(text, [(0, 1)], no_windows(len(text.events))).model
    add_candidates(model, np.array([[0, 1]]), np.array([[50.0, 25.0]]), GO)
    assert savings(model)[0] == pytest.approx(best[SAVING], abs=12)
    assert savings(model)[0] == pytest.approx(standard.bits - build(text, [(0, 1)], model.cover.kept).bits)


@pytest.mark.parametrize("length", [3, 4])
def test_runs_are_counted(length):
    events = random_text(0).events
    starts, firsts, counts = group_runs(events, length)
    counted = Counter(tuple(events[start : start + length]) for start in range(len(events)))
    expected = {run: count for run, count in counted.items() if count > 1 and -1 not in run}
    found = [tuple(events[start : start + length]) for start in starts[firsts]]
    assert dict(zip(found, counts, strict=True)) == expected


def test_a_run_grows_to_the_whole_passage():
    passage = tuple(range(4, 40))
    text = text_of([[0, *passage, 1], [2, *passage, 3]])
    assert {run.word for run in recurring_runs((text.events, np.full(40, 12.0)), 4, GO)} == {passage}


def test_trials_leave_the_model_as_it_was():
    table, _ = planted_episodes(0, 5, events=4000)
    text = text_of(table.event.factorize()[0].reshape(-1, 100))
    words, model, bits = search(Job({}), no_episodes(text))
    usage = model.ledger.usage.copy()
    assert savings(model).min() > 0
    assert np.array_equal(usage, model.ledger.usage)
    assert build(text, words, model.cover.windows).bits == pytest.approx(bits)
