"""The measures of single redescriptions, from the bitmaps of their queries."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sqlmine.udfs.arrays import Floats, Int64s, Words
from sqlmine.udfs.jit import kernel
from sqlmine.udfs.randomness import GOLDEN_RATIO, scramble
from sqlmine.udfs.redescriptions.literals import NEGATED, column_of, high_of, low_of, term_of
from sqlmine.udfs.redescriptions.space import Space
from sqlmine.udfs.tails import LOG_10, log_binomial_tail, log_hypergeometric_tail

SMALLEST_LOG10_P = -17  # Equation 9.
COMPLEX_LENGTH = 20  # Equation 7's k_c.
PIECE_WORDS = 1 << 10


class Counts(NamedTuple):
    """Numbers of rows, for each redescription. Those of disjoint sets of rows add up."""

    support: Int64s  # All queries are true.
    union: Int64s  # Some query is true.
    numerator: Int64s  # Of the Jaccard index, under the chosen treatment of missing values.
    denominator: Int64s
    query_support: Int64s  # [redescription, view]
    others_support: Int64s  # [redescription, view]: all the other queries are true.

    @property
    def jaccard(self) -> Floats:
        return self.numerator / np.maximum(self.denominator, 1)


def sizes(bitmaps: Words) -> Int64s:
    counted: Int64s = np.bitwise_count(bitmaps).sum(axis=-1, dtype=np.int64)
    return counted


def fingerprints(bitmaps: Words) -> Words:
    """A 64-bit hash of each row of the matrix."""
    salts = np.arange(1, bitmaps.shape[-1] + 1, dtype=np.uint64) * GOLDEN_RATIO
    return np.asarray(scramble(bitmaps + salts)).sum(axis=-1)  # type: ignore[arg-type,no-any-return]


def in_all(bitmaps: Words) -> Words:
    """The intersection over the views of [redescription, view, word]."""
    return np.asarray(np.bitwise_and.reduce(bitmaps, axis=1))


def in_any(bitmaps: Words) -> Words:
    return np.asarray(np.bitwise_or.reduce(bitmaps, axis=1))


def count_rows(true: Words, possible: Words, missing: str) -> Counts:
    """Count from the rows where each query is true, and where it is true or unknown."""
    support, union = in_all(true), in_any(true)
    numerator, denominator = support, union
    if missing == "pessimistic":
        denominator = in_any(possible)
    elif missing == "rejective":
        denominator = union & ~in_any(possible & ~true)
    elif missing == "optimistic":
        numerator = in_all(possible)
        denominator = union | numerator
    others = [sizes(in_all(np.delete(true, view, axis=1))) for view in range(true.shape[1])]
    return Counts(
        sizes(support), sizes(union), sizes(numerator), sizes(denominator), sizes(true), np.stack(others, 1)
    )


def summed(parts: Iterable[Counts]) -> Counts:
    return Counts._make(np.sum(figures, axis=0) for figures in zip(*parts, strict=True))


def count_among(true: Words, possible: Words, rows: Words, missing: str) -> Counts:
    """As `count_rows`, for some rows. In pieces, as counting copies the bitmaps several times."""
    pieces = (np.s_[..., first : first + PIECE_WORDS] for first in range(0, len(rows), PIECE_WORDS))
    return summed(count_rows(true[at] & rows[at], possible[at] & rows[at], missing) for at in pieces)


def chance_jaccard(query_support: Int64s, rows: int) -> Floats:
    """The Jaccard index that independent queries of these sizes would have."""
    shares = query_support / max(rows, 1)
    return np.asarray(shares.prod(axis=1) / np.maximum(1 - (1 - shares).prod(axis=1), 1e-300))


@kernel
def fill_binomial_tails(rows: int, support: Int64s, log_chance: Floats, tails: Floats) -> None:
    for number in range(len(tails)):
        tails[number] = log_binomial_tail(rows, support[number], log_chance[number])


@kernel
def fill_weakest_tails(rows: int, counts: Counts, tails: Floats) -> None:
    for number in range(len(tails)):
        for view in range(counts.query_support.shape[1]):
            others, own = counts.others_support[number, view], counts.query_support[number, view]
            tail = log_hypergeometric_tail(rows, others, own, counts.support[number])
            tails[number] = max(tails[number], tail)


def log10_p(support: Int64s, query_support: Int64s, rows: int) -> Floats:
    """Equation 2: the chance of this support or more, were all the queries independent."""
    with np.errstate(divide="ignore"):
        log_chance = np.log(query_support / max(rows, 1)).sum(axis=1)
    tails = np.empty(len(support))
    fill_binomial_tails(rows, support, log_chance, tails)
    return tails / LOG_10


def log10_weakest_p(counts: Counts, rows: int) -> Floats:
    """The largest p-value of one query against the rows that the other queries agree on.

    Equation 2 is small as soon as any two views agree; this one only if every view does.
    """
    tails: Floats = np.full(len(counts.support), -np.inf)
    fill_weakest_tails(rows, counts, tails)
    return tails / LOG_10


def log10_search_size(space: Space, queries: Int64s) -> Floats:
    """How many redescriptions have the same form: as many conditions, with as many bounds, in each view."""
    index, used = space.bitmaps, queries != 0
    last, ordered = index.last_code[column_of(queries)].astype(np.int64), index.ordered[column_of(queries)]
    two_sided = ordered & (low_of(queries) > 1) & (high_of(queries) < last)
    choices = np.where(two_sided, (last - 1) * (last - 2) // 2 << (queries & NEGATED), 2 * (last - 1))
    cuts = np.log10(np.where(used, np.maximum(choices, 1), 1)).sum(axis=(1, 2))
    has_or = term_of(queries).max(axis=2) > np.where(used, term_of(queries), 2**62).min(axis=2)
    forms = np.frompyfunc(log10_column_choices, 3, 1)(space.views.sizes, used.sum(axis=2), has_or)
    return np.asarray(cuts + forms.astype(float).sum(axis=1))


def log10_column_choices(columns: int, conditions: int, has_or: bool) -> float:
    """With OR a column may repeat, and the order of the conditions stands in for their grouping."""
    if has_or:
        return conditions * math.log10(columns)
    return math.log10(max(math.comb(columns, conditions), 1))


def p_score(log10_p_value: Floats) -> Floats:
    """Equation 9, held between 0 and 1."""
    return np.asarray(np.clip(1 - log10_p_value / SMALLEST_LOG10_P, 0, 1))


def complexity(queries: Int64s) -> Floats:
    """Equation 7."""
    return np.asarray(np.minimum(np.count_nonzero(queries, axis=(1, 2)) / COMPLEX_LENGTH, 1))
