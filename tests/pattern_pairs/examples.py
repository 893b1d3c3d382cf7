"""Small tables, and the slow, obvious way to do what the kernels do."""

from itertools import combinations

import numpy as np
import pandas as pd

from sqlmine.udfs.bitmaps import pack
from sqlmine.udfs.pattern_pairs.terms import Side

GO = np.zeros(1, np.uint8)
TABLE_ONE = pd.DataFrame(
    [
        [name, *map(int, bits), "+" if name in "abcde" else "-"]
        for name, bits in zip(
            "abcdefghij",
            ["10110", "01001", "11111", "11011", "11110", "10010", "10000", "11000", "00010", "00011"],
            strict=True,
        )
    ],
    columns=["name", "x1", "x2", "x3", "x4", "x5", "class"],
)


def patients(rows=240, seed=0, classes=2):
    """Every kind of column, with gaps, and a noisy class."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "id": random.permutation(rows) * 3,
            "dose": random.normal(size=rows).round(2),
            "age": random.integers(20, 80, rows),
            "ward": random.choice(["north", "south", "o'hare", "east"], rows),
            "smoker": pd.array(random.random(rows) < 0.4, "boolean"),
            "seen on": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), "D"),
        }
    )
    risk = table.dose + (table.age - 50) / 20 + 1.5 * (table.ward == "o'hare") + table.smoker.astype(int)
    risk += (table["seen on"] > "2021-06-01") + random.normal(size=rows) / 2
    table["class"] = pd.qcut(risk, classes, labels=list("abcde")[:classes]).astype(str)
    for column in ("dose", "ward", "smoker", "seen on"):
        table[column] = table[column].mask(random.random(rows) < 0.08)
    return table


def random_side(seed, budget, rows=70):
    """A Side over nested cut points, with its literals' truth values and its own rows."""
    random = np.random.default_rng(seed)
    values = random.integers(0, 4, (4, rows))
    above = np.array([column >= cut for column in values for cut in (1, 2, 3)])
    truth = np.concatenate([above, ~above])
    own = values[0] + values[1] + random.integers(0, 3, rows) > 4
    everyone, allowed = pack(np.ones(rows, bool)), np.ones(len(truth), bool)
    return Side(pack(truth), everyone, allowed, pack(own), pack(~own), budget), truth, own


def covered(truth, term):
    return truth[term].all(axis=0)


def without(term, literal):
    return term & (np.arange(len(term)) != literal)


def all_terms(literals, n_literals, longest=None):
    for length in range(1, (longest or len(literals)) + 1):
        for chosen in combinations(literals, length):
            yield np.isin(np.arange(n_literals), chosen)


def selected(db, predicate, table="patients"):
    """Whether each row, in id order, satisfies the predicate."""
    return db.sql(f"SELECT ({predicate}) IS TRUE AS holds FROM {table} ORDER BY id").df().holds.to_numpy()
