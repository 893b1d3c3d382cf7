"""The search (the paper's SQS-Search): rounds of estimating candidates, trying them, and pruning."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats
from sqlmine.udfs.episodes.candidates import CODE, GAPS, OTHER, SAVING, SLOT, USAGE, estimate_for, list_uses
from sqlmine.udfs.episodes.cover import NONE, Windows, new_cover, no_windows
from sqlmine.udfs.episodes.ledger import ALL_USES, Candidate, Word, new_ledger
from sqlmine.udfs.episodes.substrings import LENGTHS, recurring_runs
from sqlmine.udfs.episodes.text import BORDER, NOWHERE, Text
from sqlmine.udfs.episodes.trials import TOLERANCE, Model, add_candidates, prune, restore
from sqlmine.udfs.job import Job

PLACES_A_TASK = 1 << 15
MOST_TASKS = 16
NEAR = 1  # The gaps that a quick round looks across.
# A round has stalled if it saves under this share of what all rounds have.
LEAST_PROGRESS = 1e-3


class Summary(NamedTuple):
    """A model with only the episodes that are in use."""

    words: list[Word]
    model: Model
    bits: float  # Without `fixed_bits`.


def build(text: Text, words: list[Word], windows: Windows) -> Summary:
    ledger = new_ledger(text, words)
    model = Model(
        text, ledger, new_cover(ledger, windows), np.empty((len(text.events) // 2 + 1, 2), np.int64)
    )
    return Summary(words, model, restore(model))


def no_episodes(text: Text) -> Summary:
    return build(text, [], no_windows(len(text.events)))


def search(job: Job, standard: Summary) -> Summary:
    """Quick rounds go on until they stall, then comes a thorough one. The search ends when that stalls."""
    best = next_round(job, standard, [*joins(job, standard, NEAR), *runs(job, standard)])
    thorough = best is standard
    while not job.should_stop():
        reach = best.model.text.max_gaps if thorough else NEAR
        candidates = [*joins(job, best, reach), *(runs(job, best) if thorough else ())]
        best, previous = next_round(job, best, candidates), best
        stalled = previous.bits - best.bits <= max(TOLERANCE, LEAST_PROGRESS * (standard.bits - best.bits))
        if stalled and thorough:
            break
        thorough = stalled
    return fully_pruned(job, best)


def fully_pruned(job: Job, summary: Summary) -> Summary:
    """Removing one episode can make another useless, so prune until every one pays."""
    words, model, _ = summary
    removed_some = True
    while removed_some and not job.should_stop():
        removed_some = bool((job.run(prune, model, 0.0, job.stop) < 0).any())
    return without_unused(words, model)


def next_round(job: Job, summary: Summary, candidates: list[Candidate]) -> Summary:
    """Try each new word once, the most promising first, and prune."""
    known, new = set(summary.words), dict[Word, Candidate]()
    for candidate in sorted(candidates, reverse=True):
        if candidate.word not in known:
            new.setdefault(candidate.word, candidate)
    if not new or job.should_stop():
        return summary
    words, model, _ = build(summary.model.text, [*summary.words, *new], summary.model.cover.kept)
    parts = np.array([(candidate.one_part, candidate.other_part) for candidate in new.values()], np.int64)
    guesses = np.array([(candidate.usage, candidate.gaps) for candidate in new.values()], float)
    job.run(add_candidates, model, parts, guesses, job.stop)
    job.run(prune, model, 0.0, job.stop)
    return without_unused(words, model)


def joins(job: Job, summary: Summary, reach: int) -> Iterator[Candidate]:
    text, ledger, cover, _ = summary.model
    uses, codes = list_uses(text, ledger, cover, reach), np.flatnonzero(ledger.usage > 1)
    tasks = min(len(text.events) // PLACES_A_TASK + 1, MOST_TASKS)
    table = np.concatenate(job.map(estimate_for, uses, [codes[task::tasks].copy() for task in range(tasks)]))
    spelled = [*((event,) for event in range(ledger.alphabet)), *summary.words]
    for row in table.tolist():
        code, slot, other = int(row[CODE]), int(row[SLOT]), int(row[OTHER])
        word = spelled[code][:slot] + spelled[other] + spelled[code][slot:]
        yield Candidate(row[SAVING], word, code, other, row[USAGE], row[GAPS])


def runs(job: Job, summary: Summary) -> Iterator[Candidate]:
    text, ledger, cover, _ = summary.model
    uncovered = np.where(cover.owner == NOWHERE, text.events, BORDER)
    code_bits = math.log2(ledger.counts[ALL_USES]) - ledger.log_usage
    return chain(*job.map(recurring_runs, (uncovered, code_bits), LENGTHS))


def without_unused(words: list[Word], model: Model) -> Summary:
    alphabet, kept = model.ledger.alphabet, model.cover.kept
    used = np.flatnonzero(model.ledger.usage[alphabet:])
    new_codes = np.full(len(model.ledger.usage) + 1, NONE, np.int32)  # The last cell is for NONE.
    new_codes[alphabet + used] = alphabet + np.arange(len(used))
    return build(model.text, [words[index] for index in used], Windows(new_codes[kept.episode], kept.end))


def savings(model: Model) -> Floats:
    """By episode, how much longer the description is without it. This runs even after a stop."""
    return prune(model, -math.inf, np.zeros(1, np.uint8))
