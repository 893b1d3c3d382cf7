"""mine_factors on planted factors, noise and mushroom."""

from functools import partial

import numpy as np

import sqlmine
from benchmarks._matrices import as_baskets, planted_factors, scale_targets
from benchmarks.harness import section, target, timed

# PyBMF 0.0.1 on one thread of the benchmark machine, plots off: CPU seconds, corrections, and the bits of
# its factors in our pooled code. It is told the rank. Asso has tau = 0.6, and MEBF t = 0.8.
PEERS = {
    "15 planted factors": {
        "Asso": (9.67, 13_030, 77_482),
        "Panda": (23.0, 18_123, 91_991),
        "MEBF": (1.37, 30_234, 130_789),
    },
    "mushroom at rank 10": {"Asso": (13.1, 85_280, 467_476), "MEBF": (4.34, 113_898, 535_393)},
}
SEEDS = range(7000, 7010)


def corrections(run):
    return run.metrics["missed_ones"] + run.metrics["covered_zeros"]


def compared_runs(db, data):
    """For each comparison: its name, and our seconds, corrections and bits."""
    db.load("planted", as_baskets(planted_factors(2027, 1000, 200, 15, 0.1, 0.05, 0.1)[0]))
    db.load("mushroom", data / "transactions/mushroom.dat.gz", replace=True)
    for name, table, rank in [
        ("15 planted factors", "planted", None),
        ("mushroom at rank 10", "mushroom", 10),
    ]:
        run, seconds = timed(partial(db.mine_factors, table, id="id", encoding="pooled", max_patterns=rank))
        yield name, (seconds, corrections(run), run.metrics["total_bits"])


def finds_factors(db, seed):
    rank = 2 + 2 * (seed % 10)
    matrix, clean = planted_factors(seed, 800, 200, rank, 0.1, 0.1, 0.15)
    run = db.mine_factors(as_baskets(matrix), id="id")
    rows, items, _ = (
        run.factor_corrections.select("entity::INTEGER, item::INTEGER, present").fetchnumpy().values()
    )
    matrix[rows, items] ^= True
    return run.n_patterns == rank and (matrix != clean).sum() < 0.05 * clean.sum()


def leaves_noise(db, seed):
    random = np.random.default_rng(seed)
    densities = random.random(200 if seed % 2 else 1)
    return db.mine_factors(as_baskets(random.random((800, 200)) < densities), id="id").n_patterns == 0


@section
def targets(data):
    with sqlmine.connect() as db:
        for what, check in {
            "Planted factors and rank found": finds_factors,
            "Noise left at rank 0": leaves_noise,
        }.items():
            yield target(f"{what}, of 10", sum(check(db, seed) for seed in SEEDS), at_least=10)
        db.load("mushroom", data / "transactions/mushroom.dat.gz")
        yield target("mushroom, seconds", timed(lambda: db.mine_factors("mushroom", id="id"))[1], at_most=5)
        for name, (seconds, wrong, bits) in compared_runs(db, data):
            peer_seconds, peer_wrong, peer_bits = PEERS[name]["Asso"]
            yield target(f"{name}, times as fast as PyBMF's best, Asso", peer_seconds / seconds, at_least=10)
            yield target(f"{name}, corrections, beside Asso's", wrong, at_most=peer_wrong)
            yield target(f"{name}, bits, beside Asso's", bits, at_most=peer_bits)
    yield from scale_targets("factors")


@section
def peers(data):
    with sqlmine.connect() as db:
        for name, own in compared_runs(db, data):
            for tool, (seconds, wrong, bits) in {"sqlmine": own, **PEERS[name]}.items():
                yield {"Data": name, "Method": tool, "Corrections": wrong, "Bits": bits, "Seconds": seconds}


@section
def mushroom(data):
    with sqlmine.connect() as db:
        db.load("mushroom", data / "transactions/mushroom.dat.gz")
        db.mine_factors("mushroom", id="id", max_patterns=2)
        for encoding in ("per_item", "pooled"):
            run = db.mine_factors("mushroom", id="id", encoding=encoding)
            yield {
                "Encoding": encoding,
                "Rank": run.n_patterns,
                "Corrections": corrections(run),
                "Bits": run.metrics["total_bits"],
                "Bits at rank 0": run.metrics["standard_bits"],
                "Seconds": run.seconds,
            }
