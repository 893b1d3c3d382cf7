"""Seeded tables with planted structure, on which no miner was tuned."""

import numpy as np
import pyarrow as pa

KINDS = 8


def wide(rows, columns=15, seed=2027):
    """Mixed columns that each follow a hidden kind of row, with noise and gaps, and a class."""
    random = np.random.default_rng(seed)
    kind = random.integers(0, KINDS, rows)
    table = {"id": np.arange(rows)}
    for index in range(columns):
        value = 1.5 * random.normal(size=KINDS)[kind] + random.normal(size=rows)
        forms = [
            lambda value: pa.array(value.round(3), mask=random.random(rows) < 0.02),
            lambda value: np.exp(value / 2).round(2),
            lambda value: (10 * value + 50).astype(np.int32),
            lambda value: pa.array(list("abcdef")).take(np.clip(value + 3, 0, 5).astype(np.int8)),
            lambda value: value > 0.5,
        ]
        table[f"{'abc'[index % 3]}{index}"] = forms[index % len(forms)](value)
    table["class"] = pa.array(["no", "yes"]).take(((kind < 3) ^ (random.random(rows) < 0.05)).astype(np.int8))
    return pa.table(table)


def baskets(rows, items=100, seed=2027):
    """Baskets that each draw most of one bundle of items, and a few others."""
    random = np.random.default_rng(seed)
    bundles = random.integers(0, items, (items // 8, 6))
    drawn = np.hstack([bundles[random.integers(0, len(bundles), rows)], random.integers(0, items, (rows, 2))])
    kept = random.random(drawn.shape) < 0.9
    return pa.table({"id": np.nonzero(kept)[0], "item": drawn[kept]})


def tensor(observations, variables=10, contexts=50, seed=2027):
    """Noise with three additive blocks."""
    random = np.random.default_rng(seed)
    values = random.random((observations, variables, contexts), np.float32)
    outcome = random.integers(0, 4, observations)
    for block in range(3):
        rows = np.flatnonzero(outcome == block)
        sides = (
            rows,
            random.choice(variables, variables // 2, False),
            block * contexts // 3 + np.arange(contexts // 3),
        )
        effects = [0.3 * random.random(len(side)) for side in sides]
        values[np.ix_(*sides)] = sum(np.ix_(*effects)) + random.normal(0, 0.01, [len(side) for side in sides])
    axes = [axis.ravel() for axis in np.indices(values.shape, np.int32)]
    columns = dict(zip(("observation", "variable", "context"), axes, strict=True))
    return pa.table({**columns, "value": values.ravel(), "outcome": outcome.astype(np.int8)[axes[0]]})


def events(rows, kinds=20, seed=2027):
    """Sequences of 50 events. Their rates change four times, and half of the sequences hold a phrase."""
    random = np.random.default_rng(seed)
    rates = random.dirichlet(np.full(kinds, 2.0), 5)
    drawn = np.concatenate([random.choice(kinds, rows // 5, p=rate) for rate in rates]).reshape(-1, 50)
    drawn[::2, 10:14] = np.arange(4)
    return pa.table({"id": np.arange(rows) // 50, "step": np.arange(rows), "event": drawn.ravel()})


AXES = {axis: axis for axis in ("observation", "variable", "context", "value")}
# For each miner: its table from (rows, factor on the columns), and the roles of the columns.
INPUTS = {
    "redescriptions": (
        lambda rows, wider: wide(rows, 15 * wider),
        {"id": "id", "views": {"a": ["a*"], "b": ["b*"], "c": ["c[0-9]*"]}},
    ),
    "pattern_pairs": (lambda rows, wider: wide(rows, 15 * wider), {"id": "id", "target": "class"}),
    "code_table": (lambda rows, wider: wide(rows, 15 * wider), {"id": "id"}),
    "triclusters": (lambda rows, wider: tensor(rows // 25, 10 * wider), {**AXES, "target": "outcome"}),
    "blocks": (lambda rows, wider: baskets(rows, 100 * wider), {"id": "id", "item": "item"}),
    "factors": (lambda rows, wider: baskets(rows, 100 * wider), {"id": "id", "item": "item"}),
    "segments": (lambda rows, wider: events(rows, 20 * wider), {"event": "event", "order_by": "step"}),
    "episodes": (
        lambda rows, wider: events(rows, 20 * wider),
        {"id": "id", "event": "event", "order_by": "step"},
    ),
}


def load(db, miner, rows, wider=1):
    """Store the miner's table as `data`, and give a function that mines it into the run `timed`."""
    make, roles = INPUTS[miner]
    db.load("data", make(rows, wider), replace=True)
    return lambda **options: getattr(db, f"mine_{miner}")(
        "data", run="timed", replace=True, **roles, **options
    )
