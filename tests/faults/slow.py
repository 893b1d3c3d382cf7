"""For every miner, a call that is quick to set up and searches for long."""

from tests.cases import CASES

SLOW = {
    "redescriptions": (1_000, {"restarts": 1_000}),
    "pattern_pairs": (20_000, {"max_patterns": 5_000}),
    "triclusters": (3_000, {"max_patterns": 1_000}),
    "code_table": (500, {"starts": 10_000}),
    "blocks": (1_000, {"patience": 1_000, "encoding": "survey"}),
    "factors": (30_000, {"starts": 6, "encoding": "pooled"}),
    "segments": (10_000, {"algorithm": "exact"}),
    "episodes": (60_000, {"max_gaps": 1_000}),
}


def slow_call(db, miner):
    size, options = SLOW[miner]
    return {**CASES[miner](db, "large", size), **options}
