"""The search (the paper's SQS-Search): rounds of estimating candidates, trying them, and pruning."""

import math
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s
from sqlmine.udfs.episodes.candidates import CODE, GAPS, OTHER, SAVING, SLOT, USAGE, estimate_for, list_uses
from sqlmine.udfs.episodes.cover import NONE, Windows, new_cover, no_windows
from sqlmine.udfs.episodes.ledger import Word, new_ledger, spelling
from sqlmine.udfs.episodes.text import Text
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


def build(text: Text, words: list[Word], windows: Windows) -> Summary:
    ledger = new_ledger(text, words)
    model = Model(
        text, ledger, new_cover(ledger, windows), np.empty((len(text.events) // 2 + 1, 2), np.int64)
    )
    return Summary(words, model, restore(model))


def no_episodes(text: Text) -> Summary:
    return build(text, [], no_windows(len(text.events)))


def search(job: Job, standard: Summary) -> Summary:
    best, progress = standard, math.inf
    while progress > max(TOLERANCE, LEAST_PROGRESS * (standard.bits - best.bits)) and not job.should_stop():
        best, previous = next_round(job, best), best
        progress = previous.bits - best.bits
    return best


def next_round(job: Job, summary: Summary) -> Summary:
    words, table = rank_candidates(job, summary)
    if job.should_stop():
        return summary
    words, model, _ = build(summary.model.text, summary.words + words, summary.model.cover.kept)
    parts, guesses = table.take([CODE, OTHER], axis=1).astype(np.int64), table.take([USAGE, GAPS], axis=1)
    job.run(add_candidates, model, parts, guesses, job.stop)
    job.run(prune, model, least_used_first(model), 0.0, job.stop)
    return without_unused(words, model)


def rank_candidates(job: Job, summary: Summary) -> tuple[list[Word], Floats]:
    """The new words that are worth trying, best first, and their rows of the table of candidates."""
    text, ledger, cover, _ = summary.model
    uses, codes = list_uses(text, ledger, cover.windows, cover.owner), np.flatnonzero(ledger.usage > 1)
    tasks = min(len(text.events) // PLACES_A_TASK + 1, MOST_TASKS)
    table = np.concatenate(job.map(estimate_for, uses, [codes[task::tasks].copy() for task in range(tasks)]))
    table = table[np.argsort(-table[:, SAVING], kind="stable")]
    known, rows = set(summary.words), dict[Word, int]()
    for row, (code, slot, other) in enumerate(table[:, [CODE, SLOT, OTHER]].astype(int).tolist()):
        outer = ledger.letters[spelling(ledger, code)].tolist()
        word = (*outer[:slot], *ledger.letters[spelling(ledger, other)].tolist(), *outer[slot:])
        if word not in known:
            rows.setdefault(word, row)
    return list(rows), table[list(rows.values())]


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
