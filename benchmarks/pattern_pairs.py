"""Pattern pairs against the paper's Table 6 and a random forest, and their speed.

`python -m benchmarks.pattern_pairs DATA` measures the forest again.
"""

import gzip
import sys
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import sqlmine
from benchmarks.harness import section, target, timed

# Quoted from the paper's Table 6: percent true and unrecognised over all rows, by mode.
PAPER = {
    "breast_cancer": {"prime": (95.3, 1.1), "spanned": (95.0, 2.1), "pairs": (95.9, 1.1)},
    "heart": {"prime": (77.9, 4.3), "spanned": (75.9, 7.6), "pairs": (78.9, 4.3)},
    "credit": {"prime": (83.9, 4.2), "spanned": (82.4, 6.5), "pairs": (84.5, 4.2)},
    "housing": {"prime": (84.2, 2.8), "spanned": (82.8, 5.3), "pairs": (84.9, 2.8)},
    "voting": {"prime": (95.4, 0.9), "spanned": (95.2, 1.4), "pairs": (95.7, 0.9)},
}
POSITIVE = {
    "breast_cancer": "malignant",
    "heart": "disease",
    "credit": "plus",
    "housing": "high",
    "voting": "republican",
}
PAPERS_METHOD = {"algorithm": "strong", "votes": "equal", "cover_depth": 0, "max_patterns": 10_000}
BUNDLED = {
    "iris": datasets.load_iris,
    "wine": datasets.load_wine,
    "digits": datasets.load_digits,
    "wdbc": datasets.load_breast_cancer,
}
CLASS_ITEMS = {
    "pima": [8, 9],
    "tictactoe": [0, 15],
    "led7": range(14, 24),
    "ionosphere": [12, 36],
    "mushroom": [12, 15],
    "chess": [36, 37],
    "nursery": [3, 15, 16, 30, 31],
    "pageblocks": [10, 11, 12, 14, 21],
    "pendigits": [56, 57, 58, 59, 60, 62, 63, 64, 65, 66],
    "letter": range(66, 92),
}
OTHERS = [*BUNDLED, *CLASS_ITEMS]
UNSEEN = ["iris", "ionosphere", "mushroom", "chess", "nursery", "pageblocks", "pendigits", "letter"]
# Percent true of scikit-learn 1.9's default forest on the same splits, measured on the benchmark machine.
FOREST = {
    "breast_cancer": 96.6,
    "heart": 81.6,
    "credit": 86.8,
    "housing": 87.3,
    "voting": 96.4,
    "spambase": 94.8,
    "adult": 85.5,
    "iris": 94.7,
    "wine": 97.7,
    "digits": 97.1,
    "wdbc": 95.7,
    "pima": 72.5,
    "tictactoe": 95.4,
    "led7": 74.8,
    "ionosphere": 92.3,
    "mushroom": 100.0,
    "chess": 98.6,
    "nursery": 98.1,
    "pageblocks": 92.7,
    "pendigits": 97.8,
    "letter": 79.4,
}


@cache
def frame(data, name):
    if name in BUNDLED:
        return BUNDLED[name](as_frame=True).frame.rename(columns={"target": "class"})
    if name in CLASS_ITEMS:
        return items_frame(next((data / "transactions").glob(f"{name}.dat*")), list(CLASS_ITEMS[name]))
    return pd.read_csv(next((data / "labelled").glob(f"{name}.csv*")))


def items_frame(path, class_items):
    """One column of 0 and 1 an item."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        baskets = [list(map(int, line.split())) for line in lines]
    held = np.zeros((len(baskets), max(map(max, baskets)) + 1), np.int8)
    for row, basket in zip(held, baskets, strict=True):
        row[basket] = 1
    items = pd.DataFrame(np.delete(held, class_items, axis=1)).add_prefix("item_")
    return items.assign(**{"class": held[:, class_items].argmax(axis=1)})


def connected(table):
    db = sqlmine.connect()
    db.load("data", table)
    return db


def splits_of(data, name):
    return 5 if name in OTHERS and len(frame(data, name)) > 1000 else 20


@cache
def evaluation(data, name, **options):
    with connected(frame(data, name)) as db:
        table = db.evaluate_pattern_pairs("data", target="class", splits=splits_of(data, name), **options)
        return table.df().set_index(["mode", "class"])


def accuracy(data, name, mode="pairs", **options):
    return evaluation(data, name, **options).true_percent[mode, "(all)"]


def fit_seconds(table):
    with connected(table) as db:
        run, seconds = timed(lambda: db.mine_pattern_pairs("data", target="class"))
        return run.n_patterns, seconds


def synthetic(rows):
    """Twenty mixed columns, some with gaps, and a noisy class that depends on nine of them."""
    random = np.random.default_rng(0)
    numbers, counts = random.normal(size=(10, rows)), random.poisson(4, (4, rows))
    kinds = random.integers(0, 8, (6, rows))
    score = numbers[0] + numbers[1] * numbers[2] + 1.5 * ((numbers[3] > 0.5) & (kinds[0] < 3))
    score += (counts[0] - 4) / 2 - (kinds[1] == 2) + np.abs(numbers[4]) * (counts[1] > 4)
    numbers[random.random(numbers.shape) < 0.02] = np.nan
    words = np.array([f"kind {kind}" for kind in range(8)], object)
    columns = {f"column_{index}": values for index, values in enumerate([*numbers, *counts, *words[kinds]])}
    return pd.DataFrame({**columns, "class": score + random.logistic(size=rows) / 2 > 0.5})


@section
def targets(data):
    for name, paper in PAPER.items():
        yield target(f"{name}, % true", accuracy(data, name), at_least=paper["pairs"][0] - 0.5)
    yield target("Mean of the five, % true", mean(accuracy(data, name) for name in PAPER), at_least=88.5)
    yield target("spambase, % true", accuracy(data, "spambase"), at_least=93.4)
    yield target("adult, % true", accuracy(data, "adult"), at_least=84.9)
    pairs, seconds = fit_seconds(frame(data, "adult").sample(frac=0.5, random_state=0))
    yield target("adult, pairs", pairs, at_most=100)
    for what, names in ((f"{len(OTHERS)} other sets", OTHERS), (f"the {len(UNSEEN)} not tuned on", UNSEEN)):
        behind = mean(FOREST[name] - accuracy(data, name) for name in names)
        yield target(f"Points behind a random forest, {what}", behind, at_most=2.5)
    slowest = max(fit_seconds(frame(data, name).sample(frac=0.5, random_state=0))[1] for name in PAPER)
    yield target("Slowest fit of the five sets, ms", 1000 * slowest, at_most=100)
    yield target("Fit on half of adult, s", seconds, at_most=1)
    with connected(synthetic(1_000_000)) as db:
        run, seconds = timed(lambda: db.mine_pattern_pairs("data", target="class"), warm_up=False)
        yield target("Fit on 1,000,000 rows by 20 columns, s", seconds, at_most=20)
        yield target("Predicting 1,000,000 rows, s", timed(run.predict)[1], at_most=2)


@section
def against_forest(data):
    for name in (*PAPER, "spambase", "adult", *OTHERS):
        table = frame(data, name)
        with connected(table) as db:
            run = db.mine_pattern_pairs("data", target="class", holdout=0.5)
            [(conditions,)] = run.conditions.filter("part = 'support'").count("*").fetchall()
        yield {
            "Set": name + "*" * (name in UNSEEN),
            "Rows": len(table),
            "Classes": table["class"].nunique(),
            "Pairs": run.n_patterns,
            "Main conditions a pair": f"{conditions / run.n_patterns:.1f}",
            "% true": f"{accuracy(data, name):.1f}",
            "Random forest": f"{FOREST[name]:.1f}",
        }


def table_six(data, **options):
    for mode in ("prime", "spanned", "pairs"):
        for rows in ("positive", "negative", "all"):
            cells = {
                name: outcomes(evaluation(data, name, **options).loc[mode], name, rows) for name in PAPER
            }
            yield {"Mode": mode, "Rows": rows, **cells}


def outcomes(by_class, name, rows):
    [negative] = set(by_class.index) - {POSITIVE[name], "(all)"}
    row = by_class.loc[{"positive": POSITIVE[name], "negative": negative, "all": "(all)"}[rows]]
    return f"{row.true_percent:.1f} / {row.false_percent:.1f} / {row.unrecognised_percent:.1f}"


@section
def table_six_by_default(data):
    yield from table_six(data)


@section
def table_six_by_the_paper(data):
    for row in table_six(data, **PAPERS_METHOD):
        yield row
        if row["Rows"] == "all":
            printed = {name: paper[row["Mode"]] for name, paper in PAPER.items()}
            cells = {
                name: f"*{true} / {100 - true - lost:.1f} / {lost}*" for name, (true, lost) in printed.items()
            }
            yield {"Mode": row["Mode"], "Rows": "*all, as printed*", **cells}


@section
def levels(data):
    for name in PAPER:
        with connected(frame(data, name)) as db:
            run = db.mine_pattern_pairs("data", target="class", **PAPERS_METHOD)
            found = run.pattern_pair_levels.filter("mode = 'pairs'").df().set_index("level")
        cells = {
            f"Level {level}": f"{found.tested[level]} ({right:.0%})" if found.tested[level] else "0"
            for level, right in found.accuracy[:5].items()
        }
        yield {"Set": name, **cells, "Level 6": found.tested[6]}


@section
def uneven_classes(data):
    adult = frame(data, "adult")
    rich = adult["class"] == ">50K"
    thinned = pd.concat([adult[~rich], adult[rich].sample(round((~rich).sum() * 3 / 97), random_state=0)])
    truth = (thinned["class"] == ">50K").to_numpy()
    with connected(thinned) as db:
        for weights in (None, {">50K": 5}, "balanced"):
            run = db.mine_pattern_pairs("data", target="class", holdout=0.5, class_weights=weights)
            tested = run.entities.order("position").df().held_out.to_numpy()
            actual, predicted = truth[tested], run.predict().df().prediction[tested]
            chances = run.pair_votes().filter("class = '>50K'").df().probability[tested]
            flagged = (predicted == ">50K").to_numpy()
            yield {
                "class_weights": f"`{weights!r}`" if weights else "default",
                "% true": 100 * np.mean(predicted.to_numpy() == thinned["class"].to_numpy()[tested]),
                "Recall %": 100 * flagged[actual].mean(),
                "Precision %": 100 * actual[flagged].mean(),
                "AUC": roc_auc_score(actual, chances),
                "Mean probability %": 100 * chances.mean(),
            }


def forest_accuracy(data, name):
    table, scores = frame(data, name), []
    features, labels = pd.get_dummies(table.drop(columns="class")), table["class"]
    with connected(table) as db:
        for seed in range(splits_of(data, name)):
            run = db.mine_pattern_pairs("data", target="class", holdout=0.5, seed=seed, time_limit=1e-6)
            tested = run.entities.order("position").df().held_out.to_numpy()
            forest = RandomForestClassifier(random_state=seed).fit(features[~tested], labels[~tested])
            scores.append(100 * forest.score(features[tested], labels[tested]))
    return round(mean(scores), 1)


if __name__ == "__main__":
    for name in (*PAPER, "spambase", "adult", *OTHERS):
        print(f'"{name}": {forest_accuracy(Path(sys.argv[1]), name)},', flush=True)
