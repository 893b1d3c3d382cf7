"""Series with known segments, and noise with none. The benchmarks use them too."""

import numpy as np
import pandas as pd

EVENTS = {"event": "event", "order_by": "time"}
VALUES = {"value": "value", "order_by": "time"}
NOISES = {
    "normal": lambda random, steps: random.normal(size=steps),
    "uniform": lambda random, steps: random.random(steps),
    "counts": lambda random, steps: random.poisson(2, steps),
    "rare ones": lambda random, steps: (random.random(steps) < 0.05).astype(int),
    "skewed": lambda random, steps: random.lognormal(size=steps),
    "mostly zeros": lambda random, steps: random.exponential(size=steps) * (random.random(steps) < 0.3),
}


def planted_lengths(random, steps, segments):
    """None is under a third of the mean."""
    shortest = steps // segments // 3
    return shortest + random.multinomial(steps - shortest * segments, random.dirichlet(np.ones(segments)))


def planted_values(seed, steps, segments):
    """Levels that jump by 1.5 to 3 times the noise, and the first step of each segment."""
    random = np.random.default_rng(seed)
    lengths = planted_lengths(random, steps, segments)
    levels = np.cumsum(random.uniform(1.5, 3, segments) * random.choice([-1, 1], segments))
    values = np.repeat(levels, lengths) + random.normal(size=steps)
    return pd.DataFrame({"time": range(steps), "value": values}), lengths.cumsum() - lengths


def planted_events(seed, steps, segments, alphabet=20, rates=(0.5, 0.02)):
    """In each segment a new quarter of the events has the high rate. Also each segment's start and those."""
    random = np.random.default_rng(seed)
    lengths = planted_lengths(random, steps, segments)
    is_busy = random.permuted(np.tile(np.arange(alphabet) < alphabet // 4, (segments, 1)), axis=1)
    occurs = np.concatenate(
        [
            random.random((n, alphabet)) < np.where(busy, *rates)
            for n, busy in zip(lengths, is_busy, strict=True)
        ]
    )
    return event_table(occurs), lengths.cumsum() - lengths, is_busy


def noise_values(seed, steps, kind):
    return pd.DataFrame({"time": range(steps), "value": NOISES[kind](np.random.default_rng(seed), steps)})


def noise_events(seed, steps, alphabet=20):
    """Each event has a rate of its own, which never changes."""
    random = np.random.default_rng(seed)
    return event_table(random.random((steps, alphabet)) < random.random(alphabet) ** 3)


def event_table(occurs):
    times, events = np.nonzero(occurs)
    return pd.DataFrame({"time": times, "event": events})


def found_all(run, starts, slack=15):
    """Whether the run has just the planted segments, each starting within `slack` steps of its place."""
    found = run.patterns.df().starts_at.astype(int)
    return len(found) == len(starts) and bool(np.abs(found - starts).max() <= slack)
