"""The paper's worked example."""

from itertools import product

import numpy as np
import pytest

from tests.pattern_pairs.examples import TABLE_ONE

BITS = TABLE_ONE.filter(like="x").to_numpy()
STRONG_PAIRS = {("x3", "x1x3x4"), ("x2x4", "x1x2x4"), ("x2x5", "x2x5")}


def written(term):
    return "".join(f"{'' if value else '~'}x{index + 1}" for index, value in sorted(term))


def test_exhaustive_search_gives_the_prime_strong_and_spanned_patterns():
    coverages = {}
    for values in product((None, 0, 1), repeat=5):
        term = frozenset((index, value) for index, value in enumerate(values) if value is not None)
        rows = {row for row in range(10) if all(BITS[row, index] == value for index, value in term)}
        if rows and max(rows) < 5:
            coverages[term] = rows
    prime = {term for term in coverages if not any(other < term for other in coverages)}
    strong = {term for term, rows in coverages.items() if not any(rows < more for more in coverages.values())}
    spanned = {
        term for term, rows in coverages.items() if len(term) == (np.ptp(BITS[list(rows)], axis=0) == 0).sum()
    }
    assert len(coverages) == 66
    assert set(map(written, prime)) == {"x3", "x2x5", "x2x4", "x1x5", "~x4x5", "~x1~x4", "~x1x2"}
    assert set(map(written, strong)) == {"x3", "x1x3", "x3x4", "x1x3x4", "x2x4", "x1x2x4", "x2x5"}
    assert set(map(written, spanned)) == {
        *("x2x5", "x1x3x4", "x1x2x4", "x2~x3x5", "x1x3x4~x5", "x1x2x4x5", "x1x2x3x4"),
        *(written(enumerate(row)) for row in BITS[:5]),
    }
    pairs = product(prime & strong, spanned & strong)
    assert {(written(a), written(b)) for a, b in pairs if coverages[a] == coverages[b]} == STRONG_PAIRS


@pytest.mark.parametrize("algorithm", ["boosted", "grown", "strong", "exact"])
def test_the_miner_gives_the_three_strong_pairs(db, algorithm):
    run = db.mine_pattern_pairs(TABLE_ONE, target="class", id="name", algorithm=algorithm, fuzziness=0)
    positive = run.patterns.filter("class = '+'").select("prime, spanned").fetchall()

    def short(predicate):
        return predicate.replace('"', "").replace(" = 1", "").replace(" AND ", "")

    assert {(short(prime), short(spanned)) for prime, spanned in positive} == STRONG_PAIRS
    assert run.predict().df().prediction.tolist() == TABLE_ONE["class"].tolist()


def test_a_description_has_main_then_clarifying_conditions(db):
    run = db.mine_pattern_pairs(TABLE_ONE, target="class", id="name", algorithm="exact")
    assert "If x3 is 1 [and x1 is 1 and x4 is 1], then class is +" in run.patterns.df().description.tolist()
