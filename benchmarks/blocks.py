"""mine_blocks on the survey's example, planted blocks, noise and an e-mail network."""

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import sqlmine
from benchmarks._matrices import as_baskets, planted_blocks, planted_graph, scale_targets
from benchmarks.harness import section, target, timed

# sparsebm 1.6.7's SBM with default options, quoted from one thread of a faster machine (AMD EPYC, Zen 5).
# It is told the number of groups: the planted one, or about as many as mine_blocks finds. The bits are its
# grouping's, in our code.
PEER = {
    "email_eu_core": {"groups": 30, "seconds": 68.1, "bits": 114_605, "nmi": 0.469},
    "10 planted communities": {"groups": 7, "seconds": 13.6, "bits": 214_414, "nmi": 0.784},
}
SEEDS = range(7000, 7010)


def agreement(run, labels):
    """The normalised mutual information of the groups of entities with known labels."""
    groups = run.block_groups.filter("axis = 'entity'").df()
    return normalized_mutual_info_score(labels[groups["member"].astype(int)], groups["group_number"])


def graph_runs(db, data):
    """For each graph: its name, a run, its seconds, and how far it agrees with the known groups."""
    db.load("email", data / "graphs/email_eu_core_edges.csv")
    departments = pd.read_csv(data / "graphs/email_eu_core_departments.csv").sort_values("node")["department"]
    run, seconds = timed(lambda: db.mine_blocks("email", id="src", item="dst", graph="directed"))
    yield "email_eu_core", run, seconds, agreement(run, departments.to_numpy())
    matrix, labels = planted_graph(2027, 1000, 10, 0.2, 0.02)
    db.load("planted", as_baskets(matrix))
    run, seconds = timed(lambda: db.mine_blocks("planted", id="id", item="item", graph="directed"))
    yield "10 planted communities", run, seconds, agreement(run, labels)


def finds_blocks(db, seed):
    groups = 2 + seed % 10
    matrix, labels, _ = planted_blocks(seed, 600, 400, groups, 0.4, 0.1)
    run = db.mine_blocks(as_baskets(matrix), id="id")
    return run.metrics["row_groups"] == run.metrics["item_groups"] == groups and agreement(run, labels) > 0.95


def finds_communities(db, seed):
    groups = 2 + seed % 10
    matrix, labels = planted_graph(seed, 500, groups, 0.3, 0.05)
    run = db.mine_blocks(as_baskets(matrix), id="id", item="item", graph="directed")
    return run.metrics["row_groups"] == groups and agreement(run, labels) > 0.95


def leaves_noise(db, seed):
    matrix = np.random.default_rng(seed).random((600, 400)) < 0.01 + seed % 10 / 20
    return len(db.mine_blocks(as_baskets(matrix), id="id").patterns) == 1


@section
def targets(data):
    with sqlmine.connect() as db:
        toy = db.mine_blocks(data / "transactions/survey_toy.dat", encoding="survey").metrics
        yield target(
            "Figure 4, one block: bits away from 118.202",
            abs(round(toy["standard_bits"], 3) - 118.202),
            at_most=0,
        )
        yield target("Figure 4: bits saved on its model of 113.430", 113.430 - toy["total_bits"], at_least=0)
        for what, check in {
            "Planted blocks and their number found": finds_blocks,
            "Planted communities and their number found": finds_communities,
            "Noise left as one block": leaves_noise,
        }.items():
            yield target(f"{what}, of 10", sum(check(db, seed) for seed in SEEDS), at_least=10)
        for name, run, seconds, nmi in graph_runs(db, data):
            peer = PEER[name]
            if name == "email_eu_core":
                yield target(f"{name}, seconds", seconds, at_most=2)
            yield target(f"{name}, NMI with the known groups, beside sparsebm's", nmi, at_least=peer["nmi"])
            yield target(f"{name}, bits, beside sparsebm's", run.metrics["total_bits"], at_most=peer["bits"])
            yield target(
                f"{name}, times as fast as sparsebm (quoted)", peer["seconds"] / seconds, at_least=10
            )
    yield from scale_targets("blocks")


@section
def graphs(data):
    with sqlmine.connect() as db:
        for name, run, seconds, nmi in graph_runs(db, data):
            own = {
                "groups": run.metrics["row_groups"],
                "seconds": seconds,
                "bits": run.metrics["total_bits"],
                "nmi": nmi,
            }
            for tool, figures in {"sqlmine": own, "sparsebm": PEER[name]}.items():
                yield {
                    "Graph": name,
                    "Tool": tool,
                    "Groups": figures["groups"],
                    "Bits": figures["bits"],
                    "NMI": figures["nmi"],
                    "Seconds": figures["seconds"],
                }
