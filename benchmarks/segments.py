"""Segments of the Samba log and of planted series, beside ruptures."""

import numpy as np

import sqlmine
from benchmarks.harness import section, target, timed, with_peak_memory
from tests.segments.planted import (
    EVENTS,
    NOISES,
    VALUES,
    found_all,
    noise_events,
    noise_values,
    planted_events,
    planted_values,
)

SEEDS = range(1000, 1020)  # Not used while developing.
KINDS = {"values": (planted_values, VALUES), "events": (planted_events, EVENTS)}
# Measured on the benchmark machine with ruptures 1.1.10, on the first seed's (steps, segments) series, at a
# penalty of 3 ln(steps), which presumes the true noise: CPU seconds, segments, and the mean miss of a cut.
RUPTURES = {
    (2_000, 10): {"Pelt, every step": (4.29, 10, 0.9), "KernelCPD, linear": (0.0022, 10, 0.9)},
    (100_000, 100): {
        "Binseg": (9.58, 104, 1.73),
        "BottomUp": (2.05, 100, 1.64),
        "KernelCPD, linear": (0.565, 100, 0.67),
    },
}


def mine_planted(kind, steps, segments, warm_up=True):
    """The seconds, the segments, and the mean distance from a planted cut to the nearest one found."""
    make, roles = KINDS[kind]
    table, starts, *_ = make(SEEDS[0], steps, segments)
    with sqlmine.connect() as db:
        db.mine_segments(make(0, 500, 2)[0], **roles)
        db.load("series", table)
        run, seconds = timed(lambda: db.mine_segments("series", **roles), warm_up)
        found = run.patterns.df().first_step.to_numpy()
        return seconds, len(found), np.abs(found[:, None] - starts).min(axis=0).mean()


def share(outcomes):
    return float(np.mean(list(outcomes)))


def recovery_targets(db):
    for kind, (make, roles) in KINDS.items():
        series = (make(seed, 5000, 10) for seed in SEEDS)
        found = share(found_all(db.mine_segments(table, **roles), starts) for table, starts, *_ in series)
        yield target(f"Just the planted segments of {kind}, share of {len(SEEDS)} runs", found, at_least=0.9)
    noises = [(noise_values(seed, 5000, kind), VALUES) for kind in NOISES for seed in SEEDS]
    noises += [(noise_events(seed, 5000), EVENTS) for seed in SEEDS]
    whole = share(db.mine_segments(table, **roles).n_patterns == 1 for table, roles in noises)
    yield target(f"One segment on noise, share of {len(noises)} runs", whole, at_least=1)


@section
def targets(folder):
    with sqlmine.connect() as db:
        db.load("commits", folder / "sequences" / "samba_commits.csv.gz")
        _, seconds = timed(lambda: db.mine_segments("commits", event="event", order_by="day"))
        yield target("Samba log, seconds", seconds, at_most=5)
        yield from recovery_targets(db)
    for (steps, segments), programs in RUPTURES.items():
        seconds, *_ = mine_planted("values", steps, segments)
        for name, (theirs, *_) in programs.items():
            yield target(
                f"{steps:,} values, times as fast as ruptures' {name}", theirs / seconds, at_least=10
            )
    for kind in KINDS:
        (seconds, *_), gigabytes = with_peak_memory(mine_planted, kind, 1_000_000, 100, False)
        yield target(f"1 million steps of {kind}, seconds", seconds, at_most=60)
        yield target(f"1 million steps of {kind}, GB", gigabytes, at_most=3)
        tenth, *_ = mine_planted(kind, 100_000, 100)
        yield target(f"1 million steps of {kind}, over the time of a tenth", seconds / tenth, at_most=13)


@section
def peers(_folder):
    headers = "Seconds", "Found", "Mean miss, in steps"
    for (steps, segments), programs in RUPTURES.items():
        for name, figures in {"sqlmine": mine_planted("values", steps, segments), **programs}.items():
            yield {
                "Steps": steps,
                "Planted": segments,
                "Program": name,
                **dict(zip(headers, figures, strict=True)),
            }


@section
def greedy(_folder):
    """Many short segments, where the greedy search has most chance to go wrong."""
    with sqlmine.connect() as db:
        for kind, steps in (("values", 2000), ("events", 300)):
            make, roles = KINDS[kind]
            losses = []
            for seed in SEEDS:
                table = make(seed, steps, steps // 25)[0]
                exact, greedy = (
                    db.mine_segments(table, **roles, algorithm=way) for way in ("exact", "greedy")
                )
                losses.append(greedy.metrics["total_bits"] - exact.metrics["total_bits"])
            yield {
                "Series": f"{steps:,} steps of {kind}",
                "Runs": len(losses),
                "As short as exact": sum(loss < 1e-6 for loss in losses),
                "Most bits lost": max(losses),
            }
