"""Sequences with known episodes. The benchmarks use them too."""

import numpy as np
import pandas as pd

ROLES = {"id": "sequence", "event": "event", "order_by": "time"}
KINDS = {
    "plain": {},
    "few events": {"alphabet": 20, "uses": 40},
    "skewed": {"skew": 1},
    "many gaps": {"gap_chance": 0.5},
}
NOISES = [{"alphabet": 2}, {"alphabet": 30}, {"skew": 1}, {"alphabet": 5000}]


def planted_episodes(seed, episodes, events=10_000, alphabet=300, uses=20, gap_chance=0.15, skew=0.0):
    """Random events in sequences of 100, with episodes of 3 to 6 of them written over. Also those episodes.

    With no episodes it is pure noise. With a `skew` of 1 the events follow Zipf's law.
    """
    random = np.random.default_rng(seed)
    chances = np.arange(1.0, alphabet + 1) ** -skew
    text = random.choice(alphabet, events, p=chances / chances.sum())
    words = [random.choice(alphabet, random.integers(3, 7), replace=False) for _ in range(episodes)]
    slots = random.choice(events // 20, (episodes, uses), replace=False)
    for word, starts in zip(words, 20 * slots, strict=True):
        for start in starts:
            strides = np.minimum(random.geometric(1 - gap_chance, len(word)), 3)
            text[start + strides.cumsum()] = word
    sequences, times = np.divmod(np.arange(events), 100)
    table = pd.DataFrame({"sequence": sequences, "time": times, "event": text})
    return table, {" ".join(map(str, word)) for word in words}


def found_episodes(run):
    return set(run.patterns.df().episode)
