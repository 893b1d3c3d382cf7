"""Fits that do not depend on each other: a run's own with its cross-check, and an evaluation's splits."""

from typing import Any, NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Flags, Int32s, Int64s, Stop
from sqlmine.udfs.job import Job
from sqlmine.udfs.pattern_pairs.calibration import Calibration, calibrate
from sqlmine.udfs.pattern_pairs.decision import MODES, decide, in_mode
from sqlmine.udfs.pattern_pairs.literals import NO_CLASS
from sqlmine.udfs.pattern_pairs.model import Model, Votes, count_votes, fit
from sqlmine.udfs.pattern_pairs.settings import Settings
from sqlmine.udfs.table import Table

FOLDS = 3
# Past this many rows, testing more does not improve the calibration, and a model of half of them is about
# as good as the whole one. Two such folds take as long as the whole fit beside them.
MOST_TESTED, LARGE_TABLE_FOLDS = 60_000, 2
OUTCOMES = ("true", "false", "unrecognised")


class Study(NamedTuple):
    labels: Int32s  # [position]; NO_CLASS for a row that has none
    settings: Settings


class Split(NamedTuple):
    table: Table
    settings: Settings


class Trial(NamedTuple):
    """The votes of a model on rows that it was not fitted on, and those rows' classes."""

    votes: Votes
    labels: Int32s


def fit_on(table: Table, study: Study, rows: Flags, stop: Stop) -> Model:
    return fit(table if rows.all() else table.take(rows), study.labels[rows], study.settings, stop)


def run_trial(table: Table, study: Study, fitted: Flags, tested: Flags, stop: Stop) -> Trial:
    n_classes = len(study.settings.class_weights)
    model = None if stop[0] else fit_on(table, study, fitted, stop)
    if model is None or stop[0]:  # A model cut short says little about the whole one.
        nothing = np.empty((0, n_classes), np.int64)
        return Trial(Votes(nothing, nothing), study.labels[:0])
    return Trial(count_votes(model, table.take(tested).codes, n_classes), study.labels[tested])


def fit_and_calibrate(job: Job, study: Study) -> tuple[Model, list[Calibration]]:
    """The model of all training rows, and for each mode a calibration from the folds that ended in time."""
    training = (study.labels != NO_CLASS) & ~job.table.held_out
    n_folds = FOLDS if training.sum() <= MOST_TESTED else LARGE_TABLE_FOLDS
    folds, tested = deal_folds(study.labels, training, n_folds, study.settings.seed)
    tasks: list[tuple[Flags, Flags | None]] = [(training, None)]
    tasks += [(training & (folds != fold), tested & (folds == fold)) for fold in range(n_folds)]
    model, *trials = job.map(fit_or_try, (job.table, study), tasks)
    votes = Votes._make(map(np.concatenate, zip(*(trial.votes for trial in trials), strict=True)))
    labels = np.concatenate([trial.labels for trial in trials])
    return model, [calibrate(in_mode(votes, mode), labels, study.settings.class_weights) for mode in MODES]


def fit_or_try(shared: tuple[Table, Study], rows: tuple[Flags, Flags | None], stop: Stop) -> Any:
    """A Trial, or the Model itself if no rows are to be tested. One map runs both, side by side."""
    fitted, tested = rows
    return fit_on(*shared, fitted, stop) if tested is None else run_trial(*shared, fitted, tested, stop)


def deal_folds(labels: Int32s, training: Flags, n_folds: int, seed: int) -> tuple[Int64s, Flags]:
    """Each training row's fold, with every class spread evenly, and whether the row is to be tested."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(training))
    folds, tested = np.zeros(len(labels), np.int64), np.zeros(len(labels), np.bool_)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(shuffled)) % n_folds
    tested[shuffled[:MOST_TESTED]] = True
    return folds, tested


def count_outcomes(labels: Int32s, split: Split, stop: Stop) -> Int64s:
    """[mode, class, outcome]: how a model of the split's training rows judges its held-out ones."""
    table, study, labelled = split.table, Study(labels, split.settings), labels != NO_CLASS
    trial = run_trial(table, study, labelled & ~table.held_out, labelled & table.held_out, stop)
    counts = np.zeros((len(MODES), len(study.settings.class_weights), len(OUTCOMES)), np.int64)
    for mode, by_class in zip(MODES, counts, strict=True):
        winners = decide(in_mode(trial.votes, mode)).winners
        np.add.at(by_class, (trial.labels, np.where(winners == NO_CLASS, 2, winners != trial.labels)), 1)
    return counts
