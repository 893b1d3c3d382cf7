"""The search (the paper's SQS-Search): rounds of estimating candidates, trying them, and pruning."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.episodes.candidates import CODE, GAPS, OTHER, SAVING, SLOT, USAGE, estimate_for, list_uses
from sqlmine.udfs.episodes.cover import NONE, Windows, new_cover, no_windows
from sqlmine.udfs.episodes.ledger import ALL_USES, Word, new_ledger
from sqlmine.udfs.episodes.substrings import LENGTHS, recurring_runs
from sqlmine.udfs.episodes.text import BORDER, NOWHERE, Text
from sqlmine.udfs.episodes.trials import TOLERANCE, Model, add_candidates, prune, restore
from sqlmine.udfs.job import Job

PLACES_A_TASK = 1 << 15
MOST_TASKS = 16
# The search ends with a round that saves under this share of what the rounds before it did.
LEAST_PROGRESS = 1e-4


class Summary(NamedTuple):
    """A model with only the episodes that are in use."""

    words: list[Word]
    model: Model
    bits: float  # Without `fixed_bits`.


class Candidate(NamedTuple):
    word: Word
    parts: tuple[int, int]  # Two codes whose uses it would take.
    guess: tuple[float, float]  # Its usage and gaps.


def build(text: Text, words: list[Word], windows: Windows) -> Summary:
    ledger = new_ledger(text, words)
    model = Model(
        text, ledger, new_cover(ledger, windows), np.empty((len(text.events) // 2 + 1, 2), np.int64)
    )
    return Summary(words, model, restore(model))


def no_episodes(text: Text) -> Summary:
    return build(text, [], no_windows(len(text.events)))


def search(job: Job, standard: Summary) -> Summary:
    """Join codes while that makes progress; then try recurring runs, and go on if they make some."""
    best, propose = standard, joins
    while not job.should_stop():
        best, previous = next_round(job, best, propose(job, best)), best
        if previous.bits - best.bits > max(TOLERANCE, LEAST_PROGRESS * (standard.bits - best.bits)):
            propose = joins
        elif propose is joins:
            propose = runs
        else:
            break
    return best


def next_round(job: Job, summary: Summary, candidates: Iterable[Candidate]) -> Summary:
    """Try each new word once, in the order given, and prune."""
    known, new = set(summary.words), dict[Word, Candidate]()
    for candidate in candidates:
        if candidate.word not in known:
            new.setdefault(candidate.word, candidate)
    if not new or job.should_stop():
        return summary
    words, model, _ = build(summary.model.text, [*summary.words, *new], summary.model.cover.kept)
    _, parts, guesses = zip(*new.values(), strict=True)
    job.run(add_candidates, model, np.array(parts), np.array(guesses, float), job.stop)
    job.run(prune, model, least_used_first(model), 0.0, job.stop)
    return without_unused(words, model)


def joins(job: Job, summary: Summary) -> Iterator[Candidate]:
    text, ledger, cover, _ = summary.model
    uses, codes = list_uses(text, ledger, cover.windows, cover.owner), np.flatnonzero(ledger.usage > 1)
    tasks = min(len(text.events) // PLACES_A_TASK + 1, MOST_TASKS)
    table = np.concatenate(job.map(estimate_for, uses, [codes[task::tasks].copy() for task in range(tasks)]))
    spelled = [*((event,) for event in range(ledger.alphabet)), *summary.words]
    for row in table[np.argsort(-table[:, SAVING], kind="stable")].tolist():
        code, slot, other = int(row[CODE]), int(row[SLOT]), int(row[OTHER])
        word = spelled[code][:slot] + spelled[other] + spelled[code][slot:]
        yield Candidate(word, (code, other), (row[USAGE], row[GAPS]))


def runs(job: Job, summary: Summary) -> Iterator[Candidate]:
    text, ledger, cover, _ = summary.model
    uncovered = np.where(cover.owner == NOWHERE, text.events, BORDER)
    code_bits = math.log2(ledger.counts[ALL_USES]) - ledger.log_usage
    for _, count, word in sorted(chain(*job.map(recurring_runs, (uncovered, code_bits), LENGTHS)), reverse=True):
        yield Candidate(word, (word[0], word[-1]), (count, 0))


def least_used_first(model: Model) -> Int64s:
    usage = model.ledger.usage[model.ledger.alphabet :]
    order = np.argsort(usage, kind="stable")
    return model.ledger.alphabet + order[usage[order] > 0]


def without_unused(words: list[Word], model: Model) -> Summary:
    alphabet, kept = model.ledger.alphabet, model.cover.kept
    used = np.flatnonzero(model.ledger.usage[alphabet:])
    new_codes = np.full(len(model.ledger.usage) + 1, NONE, np.int32)  # The last cell is for NONE.
    new_codes[alphabet + used] = alphabet + np.arange(len(used))
    return build(model.text, [words[index] for index in used], Windows(new_codes[kept.episode], kept.end))


def savings(model: Model) -> Floats:
    """By episode, how much longer the description is without it. This runs even after a stop."""
    episodes = np.arange(model.ledger.alphabet, len(model.ledger.usage))
    return prune(model, episodes, -math.inf, np.zeros(1, np.uint8))
