"""Seeded tables for tests of the public calls."""

import numpy as np
import pandas as pd

VIEWS = {"a": "a_*", "b": "b_*", "c": "c_*"}
QUICK = {"id": "id", "views": VIEWS, "starts": 240, "iterations": 2, "max_patterns": 12}


def mixed(seed=0, rows=300):
    """Three related views, each with numbers, whole numbers, text and truth values; 6% are missing."""
    random = np.random.default_rng(seed)
    hidden, columns = random.normal(size=(2, rows)), {}
    for view in VIEWS:
        first, second, third, fourth = hidden[[0, 1, 0, 1]] + 0.5 * random.normal(size=(4, rows))
        columns[f"{view}_size"] = pd.array(first.round(2), "Float64")
        columns[f"{view}_count"] = pd.array(np.exp(second).astype(int), "Int64")
        columns[f"{view}_kind"] = pd.array(
            np.array(["it's", "b AND c", "ü"])[np.digitize(third, [-0.5, 0.5])]
        )
        columns[f"{view}_flag"] = pd.array(fourth > 0.3, "boolean")
    frame = pd.DataFrame(columns).mask(random.random((rows, 12)) < 0.06)
    return frame.assign(id=np.arange(rows) * 3 + 7)


def planted(seed, rows, share, width=15):
    """Three views of uniform noise, and the rows that two bounds in each of them select."""
    random = np.random.default_rng(seed)
    members, cut, columns = random.random(rows) < share, share**0.5, {}
    for view in VIEWS:
        values = random.random((width // 3, rows))
        while (stray := (values[0] < cut) & (values[1] < cut) & ~members).any():
            values[:2, stray] = random.random((2, stray.sum()))
        values[:2, members] *= cut
        columns |= {f"{view}_{number}": column for number, column in enumerate(values)}
    return pd.DataFrame({"id": range(rows), **columns}), members


def truths(db, run, source=None):
    """For each redescription, its queries' values [view, row] in id order: 1, 0, or NaN for unknown."""
    found = {}
    queries = run.redescription_queries.order("view_number").project("pattern, predicate")
    for pattern, predicate in queries.fetchall():
        rows = db.sql(f"SELECT ({predicate})::DOUBLE FROM {source or run.source} ORDER BY id").fetchall()
        found.setdefault(pattern, []).append(np.array(rows, float)[:, 0])
    return {pattern: np.array(found[pattern]) for pattern in sorted(found)}


def slow_jaccard(values, missing="where"):
    true, unknown = values == 1, np.isnan(values)
    everywhere, anywhere, possible = true.all(0), true.any(0), (true | unknown).all(0)
    numerator, denominator = {
        "where": (everywhere, anywhere),
        "pessimistic": (everywhere, anywhere | unknown.any(0)),
        "rejective": (everywhere, anywhere & ~unknown.any(0)),
        "optimistic": (possible, anywhere | possible),
    }[missing]
    return numerator.sum() / max(1, denominator.sum())


def findings(run):
    return run.patterns.df().drop(columns="run")
