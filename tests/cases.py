"""One small seeded case for every miner, for tests that hold for all of them.

`arguments = CASES[miner](db)` makes a table, and `mine(db, miner, **arguments)` finds something in it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sqlmine.core.statements import identifier, literal


@dataclass(frozen=True)
class Case:
    build: Callable[[np.random.Generator, int, bool], pd.DataFrame]
    options: dict[str, Any]

    def frame(self, size=120, planted=True):
        """`size` entities, with something to find or else pure noise."""
        return self.build(np.random.default_rng(0), size, planted)

    def __call__(self, db, table="data", size=120, planted=True):
        """Make the table, and give the arguments of the mining call."""
        create_table(db.connection, table, self.frame(size, planted))
        return {"source": table, **self.options}


def create_table(connection, table, frame):
    """`table` is SQL, so it may name a schema or a database."""
    connection.register("case_frame", frame)
    connection.execute(f"CREATE OR REPLACE TABLE {table} AS FROM case_frame")
    connection.unregister("case_frame")


def mine(db, miner, **arguments):
    return getattr(db, f"mine_{miner}")(**arguments)


def as_sql(miner, source, **options):
    """The same call as a statement."""
    named = "".join(f", {identifier(name)} := {literal(value)}" for name, value in options.items())
    return f"CALL sqlmine.mine_{miner}({literal(source)}{named})"


def patients(random, size, planted):
    """Two kinds of patient, who differ in every column."""
    ill = np.arange(size) % 3 == 0

    def signal(strength):
        return random.normal(size=size) + strength * planted * ill

    return pd.DataFrame(
        {
            "id": np.arange(size) + 1,
            "pulse": (70 + 5 * signal(4)).round().astype(int),
            "fever": (37 + 0.4 * signal(4)).round(1),
            "ward": np.where(signal(3) > 1.5, "north", random.choice(["south", "east"], size)),
            "marker": signal(4).round(2),
            "cough": signal(3) > 1.5,
            "outcome": np.where(ill, "ill", "well"),
        }
    )


def baskets(random, size, planted):
    """Three kinds of basket, each with a quarter of the products."""
    n_items = max(16, round(size**0.5))
    own = np.arange(size)[:, None] % 3 == 4 * np.arange(n_items) // n_items
    rows, items = np.nonzero(random.random((size, n_items)) < (np.where(own, 0.9, 0.05) if planted else 0.3))
    return pd.DataFrame({"basket": rows + 1, "product": [f"p{item}" for item in items]})


def courses(random, size, planted):
    """A third of the patients follow one curve on two of four signs."""
    values = random.normal(size=(size, 4, 6))
    ill = np.arange(size) % 3 == 0
    if planted:
        values[ill, :2, :4] = np.arange(4) + 0.05 * values[ill, :2, :4]
    patient, sign, day = (axis.ravel() for axis in np.indices(values.shape))
    return pd.DataFrame(
        {
            "patient": patient + 1,
            "sign": np.array(["pulse", "fever", "marker", "weight"])[sign],
            "day": day,
            "reading": values.ravel().round(3),
            "outcome": np.where(ill, "ill", "well")[patient],
        }
    )


def alarms(random, size, planted):
    """Two of four alarms are frequent in the first half of the time, and the others in the second."""
    frequent = (np.arange(size)[:, None] < size // 2) == (np.arange(4) < 2)
    minutes, kinds = np.nonzero(random.random((size, 4)) < (np.where(frequent, 0.9, 0.1) if planted else 0.5))
    return pd.DataFrame({"minute": minutes, "alarm": np.array(["door", "heat", "smoke", "water"])[kinds]})


def clicks(random, size, planted):
    """Visits of ten pages, half of which go through three pages in a row."""
    pages = random.integers(0, 12, (size, 10))
    if planted:
        pages[::2, 3:6] = [1, 2, 3]
    visit, step = (axis.ravel() for axis in np.indices(pages.shape))
    return pd.DataFrame({"visit": visit + 1, "step": step, "page": [f"page{page}" for page in pages.ravel()]})


BASKETS = Case(baskets, {"id": "basket", "item": "product"})
VIEWS = {"bedside": ["pulse", "fever"], "records": ["ward", "marker", "cough"]}
AXES = {"observation": "patient", "variable": "sign", "context": "day", "value": "reading"}
CASES = {
    "redescriptions": Case(patients, {"id": "id", "views": VIEWS, "max_patterns": 3, "restarts": 1}),
    "pattern_pairs": Case(patients, {"id": "id", "target": "outcome", "max_patterns": 6}),
    "triclusters": Case(courses, {**AXES, "target": "outcome", "max_patterns": 2}),
    "code_table": BASKETS,
    "blocks": BASKETS,
    "factors": BASKETS,
    "segments": Case(alarms, {"event": "alarm", "order_by": "minute"}),
    "episodes": Case(clicks, {"id": "visit", "event": "page", "order_by": "step"}),
}
