"""Query minimisation: the shortest form of a query that selects the same rows."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Int64s, Words
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.redescriptions.literals import (
    NEGATED,
    column_of,
    copy_query,
    high_of,
    in_term,
    length_of,
    literal_for,
    low_of,
    term_of,
)
from sqlmine.udfs.redescriptions.queries import NO_TERM, Index, select_query


class Trial(NamedTuple):
    """Room to try shorter forms of one query."""

    query: Int64s
    wanted: Words
    rows: Words
    spare: Words


@lean
def adopt_if_same(index: Index, query: Int64s, trial: Trial) -> bool:
    """Take the trial's query if it selects the wanted rows; else set the trial back."""
    select_query(index, trial.query, NO_TERM, False, trial.rows, trial.spare)
    for word in range(len(trial.rows)):
        if trial.rows[word] != trial.wanted[word]:
            copy_query(trial.query, query)
            return False
    copy_query(query, trial.query)
    return True


@lean
def simplify_place(index: Index, query: Int64s, place: int, trial: Trial) -> bool:
    """Drop the literal's term, the literal, or one of its two bounds, if the rows stay the same."""
    literal = query[place]
    column, low, high, term = column_of(literal), low_of(literal), high_of(literal), term_of(literal)
    for other in range(len(query)):
        if term_of(query[other]) == term:
            trial.query[other] = 0
    if adopt_if_same(index, query, trial):
        return True
    last = int(index.last_code[column])
    two_sided = index.ordered[column] and low > 1 and high < last
    for simpler in (0, literal_for(column, 1, high), literal_for(column, low, last)):
        if simpler == 0 or two_sided:
            trial.query[place] = in_term(simpler | literal & NEGATED, term) if simpler else 0
            if adopt_if_same(index, query, trial):
                return True
    return False


@lean
def simplify_from(index: Index, query: Int64s, start: int, trial: Trial) -> None:
    """Go round the places from `start` until none can be simplified."""
    copy_query(trial.query, query)
    place, unchanged = start, 0
    while unchanged < len(query):
        unchanged = 0 if query[place] and simplify_place(index, query, place, trial) else unchanged + 1
        place = (place + 1) % len(query)


@kernel
def minimise_each(index: Index, queries: Int64s, shortest: Int64s, attempt: Int64s, trial: Trial) -> None:
    for number in range(len(queries)):
        query = queries[number]
        select_query(index, query, NO_TERM, False, trial.wanted, trial.spare)
        for start in range(len(query)):
            copy_query(attempt, query)
            simplify_from(index, attempt, start, trial)
            if start == 0 or length_of(attempt) < length_of(shortest[number]):
                copy_query(shortest[number], attempt)
            if length_of(attempt) == length_of(query):
                break


def minimised(index: Index, queries: Int64s) -> Int64s:
    """Queries with the same rows and no idle term, condition or bound: the shortest of several tries."""
    flat = np.ascontiguousarray(queries).reshape(-1, queries.shape[-1])
    attempt, trial = np.empty((2, flat.shape[1]), np.int64)
    bitmaps = np.empty((3, index.at_most.shape[1]), np.uint64)
    shortest = np.empty_like(flat)
    minimise_each(index, flat, shortest, attempt, Trial(trial, *bitmaps))
    return shortest.reshape(queries.shape)
