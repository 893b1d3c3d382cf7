"""Queries on rows: which rows they select, and their negations and disjunctions."""

from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Codes, Flags, Int32s, Int64s, Words
from sqlmine.udfs.bitmaps import clear, copy_into, set_bit, unite, word_count
from sqlmine.udfs.jit import kernel, lean
from sqlmine.udfs.redescriptions.literals import (
    NEGATED,
    column_of,
    high_of,
    in_term,
    literal_for,
    low_of,
    opens_term,
    term_of,
)
from sqlmine.udfs.table import Table

EVERYONE = 0  # The index's first bitmap holds all rows.
TWO_CATEGORIES = 3  # The last code of a column with two categories; the last is kept for rare ones.
NO_TERM = -1
NO_ROWS, ALL_ROWS = np.uint64(0), ~np.uint64(0)


class Index(NamedTuple):
    """For each column and code, the rows with at most that code. Any range is two of these bitmaps."""

    at_most: Words  # [first[column] + code, word]
    first: Int64s  # [column]
    last_code: Int32s  # [column]
    ordered: Flags  # [column]


def index_of(table: Table) -> Index:
    ends = 1 + np.cumsum(table.last_code + 1, dtype=np.int64)
    at_most = np.zeros((ends[-1], word_count(table.codes.shape[1])), np.uint64)
    index = Index(at_most, ends - table.last_code - 1, table.last_code, table.ordered)
    fill_index(index, table.codes)
    return index


@kernel
def fill_index(index: Index, codes: Codes) -> None:
    for row in range(codes.shape[1]):
        set_bit(index.at_most[EVERYONE], row)
    for column in range(len(codes)):
        first = index.first[column]
        for row in range(codes.shape[1]):
            set_bit(index.at_most[first + codes[column, row]], row)
        for code in range(first, first + index.last_code[column]):
            unite(index.at_most[code + 1], index.at_most[code])


@lean
def narrow(index: Index, literal: int, or_unknown: bool, rows: Words) -> None:
    """Keep the rows where the literal is true, and if asked those where it is unknown."""
    first = index.first[column_of(literal)]
    missing = index.at_most[first]
    under, upto = index.at_most[first + low_of(literal) - 1], index.at_most[first + high_of(literal)]
    flip = ALL_ROWS if literal & NEGATED else NO_ROWS
    unknown = ALL_ROWS if or_unknown else NO_ROWS
    for word in range(len(rows)):
        true = ((upto[word] & ~under[word]) ^ flip) & ~missing[word]
        rows[word] &= true | (missing[word] & unknown)


@lean
def select_term(index: Index, query: Int64s, term: int, or_unknown: bool, rows: Words) -> int:
    """Fill `rows` with the term's rows, and return its number of literals."""
    copy_into(rows, index.at_most[EVERYONE])
    literals = 0
    for place in range(len(query)):
        if query[place] and term_of(query[place]) == term:
            narrow(index, query[place], or_unknown, rows)
            literals += 1
    return literals


@lean
def select_query(
    index: Index, query: Int64s, skipped: int, or_unknown: bool, rows: Words, spare: Words
) -> None:
    """Fill `rows` with the rows of all terms but `skipped`. An empty query selects nothing."""
    clear(rows)
    for place in range(len(query)):
        if opens_term(query, place) and term_of(query[place]) != skipped:
            select_term(index, query, term_of(query[place]), or_unknown, spare)
            unite(rows, spare)


@kernel
def select_each(index: Index, queries: Int64s, or_unknown: bool, rows: Words, spare: Words) -> None:
    for number in range(len(queries)):
        select_query(index, queries[number], NO_TERM, or_unknown, rows[number], spare)


def rows_of(index: Index, queries: Int64s, or_unknown: bool = False) -> Words:
    """The bitmap of each query in an array of any shape, by SQL's three-valued logic."""
    words = index.at_most.shape[1]
    flat = np.ascontiguousarray(queries).reshape(-1, queries.shape[-1])
    rows = np.empty((len(flat), words), np.uint64)
    select_each(index, flat, or_unknown, rows, np.empty(words, np.uint64))
    return rows.reshape(*queries.shape[:-1], words)


@lean
def opposite(index: Index, literal: int) -> int:
    """The negation of a literal, as a plain range or category wherever one says the same."""
    column, low, high = column_of(literal), low_of(literal), high_of(literal)
    last = int(index.last_code[column])
    if literal & NEGATED:
        return literal - NEGATED
    if index.ordered[column] and (low == 1 or high == last):
        low, high = (high + 1, last) if low == 1 else (1, low - 1)
    elif not index.ordered[column] and last == TWO_CATEGORIES:
        low = high = TWO_CATEGORIES - low
    else:
        return literal + NEGATED
    return literal_for(column, low, high)


@kernel
def negate(index: Index, rules: Int64s) -> None:
    """Turn each conjunction into its negation: NOT (a AND b) is NOT a OR NOT b."""
    for number in range(len(rules)):
        for place in range(rules.shape[1]):
            if rules[number, place]:
                rules[number, place] = in_term(opposite(index, rules[number, place]), place)


def disjoined(queries: Int64s, rules: Int64s) -> Int64s:
    """Each query OR its rule. The two must fit in one query's places."""
    terms = term_of(queries).max(axis=1, keepdims=True) + 1 + term_of(rules)
    both = np.hstack([queries, np.where(rules != 0, in_term(rules, terms), 0)])
    return np.take_along_axis(both, np.argsort(both == 0, axis=1, stable=True), 1)[:, : queries.shape[1]]
