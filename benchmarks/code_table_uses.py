"""The uses of code tables, each beside a plain baseline, on real data with planted faults and changes."""

from functools import cache

import numpy as np
import pandas as pd

import sqlmine
from benchmarks.harness import section, target, timed

LABELLED = ["adult", "spambase", "credit", "breast_cancer", "voting", "heart"]
SEEDS = range(3)
SECONDS = 10  # For a million rows.


@cache
def labelled(data, name):
    """The set in a fixed random order, with an `id` from 0 and its classes as text in `class`."""
    [path] = (data / "labelled").glob(f"{name}.csv*")
    frame = pd.read_csv(path).drop(columns="id", errors="ignore").sample(frac=1, random_state=0)
    frame = frame.rename(columns={frame.columns[-1]: "class"}).astype({"class": str})
    return numbered(frame)


def numbered(frame):
    return frame.reset_index(drop=True).assign(id=range(len(frame)))


def auc(scores, is_odd):
    ranks, n_odd = pd.Series(np.asarray(scores)).rank()[np.asarray(is_odd)], np.sum(is_odd)
    return (ranks.sum() - n_odd * (n_odd + 1) / 2) / (n_odd * (len(scores) - n_odd))


def averaged(measure, data, name):
    """The mean figures of several seeds. One will do on the largest set."""
    with sqlmine.connect() as db:
        frame = labelled(data, name)
        seeds = SEEDS if len(frame) < 10_000 else SEEDS[:1]
        return {"Set": name, **pd.DataFrame([measure(db, frame, seed) for seed in seeds]).mean()}


def split(frame, seed):
    test = frame.sample(frac=0.3, random_state=seed).sort_index()
    return frame.drop(test.index), test


def classified(db, frame, seed):
    train, test = split(frame, seed)
    run, truth = db.mine_code_table(train, id="id", target="class"), test["class"].to_numpy()
    predicted, paper = run.predict(test).df(), run.predict(test, prior=False).df()
    return {
        "Accuracy": (predicted.prediction == truth).mean(),
        "Without the prior": (paper.prediction == truth).mean(),
        "Largest class": (truth == train["class"].mode()[0]).mean(),
        "Mean probability": predicted.probability.mean(),
    }


def scored(db, frame, seed):
    """The largest class is normal, and the other one is the anomalies."""
    (train, test), normal = split(frame, seed), frame["class"].mode()[0]
    run = db.mine_code_table(train[train["class"] == normal], id="id", exclude="class", holdout=0.2)
    found, is_odd = run.find_anomalies(test).df(), (test["class"] != normal).to_numpy()
    return {
        "AUC": auc(found.bits, is_odd),
        "Normal rows flagged": found.is_anomaly[~is_odd].mean(),
        "Anomalies flagged": found.is_anomaly[is_odd].mean(),
        "Normal rows with p under 0.05": (found.p_value[~is_odd] < 0.05).mean(),
    }


def imputed(db, frame, seed):
    """A tenth of the text cells are blanked, and the table is mined with those gaps."""
    texts = frame.select_dtypes(exclude="number").drop(columns="class")
    blanked = (np.random.default_rng(seed).random(texts.shape) < 0.1) & texts.notna()
    gappy = frame.assign(**texts.mask(blanked))
    filled = db.mine_code_table(gappy, id="id", exclude="class").impute().df()
    truth = texts.where(blanked).stack().dropna()
    values = filled.set_index([filled.entity.astype(int), "attribute"]).value[truth.index]
    modes = gappy[texts.columns].mode().iloc[0][truth.index.get_level_values(1)]
    return {
        "Cells": len(truth),
        "Right": (values.to_numpy() == truth.to_numpy()).mean(),
        "Right by the column's mode": (modes.to_numpy() == truth.to_numpy()).mean(),
    }


def synthesized(db, frame, seed):
    """The distance between real and synthetic two-way tables of the text columns."""
    texts = frame.select_dtypes(exclude="number").fillna("")
    db.mine_code_table(frame, id="id").synthesize("drawn", seed=seed, replace=True)
    drawn, random = db.sql("FROM drawn").df()[texts.columns].fillna(""), np.random.default_rng(seed)
    resampled = texts.sample(frac=1, replace=True, random_state=seed)
    independent = resampled.apply(lambda column: random.permutation(column))
    copies = {"Synthetic": drawn, "Independent columns": independent, "Resampled rows": resampled}
    return {name: pair_distance(texts, copy) for name, copy in copies.items()}


def pair_distance(real, copy):
    pairs = [[one, other] for one in real for other in real if one < other]
    gaps = (real.value_counts(pair, True).sub(copy.value_counts(pair, True), fill_value=0) for pair in pairs)
    return np.mean([gap.abs().sum() / 2 for gap in gaps])


@cache
def figures(measure, data, name):
    return averaged(measure, data, name)


@section
def classification(data):
    return (figures(classified, data, name) for name in LABELLED)


@section
def anomalies(data):
    return (figures(scored, data, name) for name in LABELLED)


@section
def imputation(data):
    return (figures(imputed, data, name) for name in ("adult", "voting", "credit"))


@section
def synthesis(data):
    return (figures(synthesized, data, name) for name in ("adult", "voting", "credit"))


@cache
def planted_pairs(data):
    """In 1% of adult's husbands and wives the sex is switched: common values that do not go together."""
    train, test = split(labelled(data, "adult"), 0)
    is_odd = test.relationship.isin(["Husband", "Wife"]) & (test.id % 100 == 0)
    test = test.assign(sex=test.sex.mask(is_odd, test.sex.map({"Male": "Female", "Female": "Male"})))
    with sqlmine.connect() as db:
        run = db.mine_code_table(train, id="id")
        found = {
            "unexpected_pairs": ("score", run.unexpected_pairs),
            "find_anomalies": ("bits", run.find_anomalies),
        }
        return {name: auc(call(test).df()[score], is_odd) for name, (score, call) in found.items()}


@section
def pairs(data):
    return ({"Call": f"`{name}`", "AUC": value} for name, value in planted_pairs(data).items())


@section
def groups(data):
    people = labelled(data, "adult").assign(half=lambda frame: frame.id % 2)
    with sqlmine.connect() as db:
        for column, words in (("half", "Random halves"), ("class", "Income"), ("sex", "Sex")):
            run = db.mine_code_table(
                people, id="id", target=column, exclude=[] if column == "half" else "half"
            )
            patterns = run.diffnorm().df()
            saved = patterns.groupby("scope").saved_bits.sum()
            scopes = patterns.drop_duplicates("itemset").scope
            yield {
                "Groups of adult": words,
                "Dissimilarity": run.dissimilarity().df().dissimilarity[0],
                "Shared patterns": (scopes == "all").sum(),
                "Own patterns": (scopes == "own").sum(),
                "Own patterns' share of the bits saved": saved.get("own", 0) / saved.sum(),
            }


def streams(data):
    """A stream's name, its rows, and the steps of its planted changes."""
    people, mail = labelled(data, "adult"), labelled(data, "spambase")
    yield "adult, shuffled", people, []
    yield "spambase, shuffled", mail, []
    for name, frame in (("adult", people), ("spambase", mail)):
        first = frame["class"].value_counts().sort_index().iloc[0]
        yield f"{name}, one class and then the other", frame.sort_values("class", kind="stable"), [first]
    # Every column keeps its distribution, so no monitor of single columns could see this.
    loosened, stretch = people.copy(), slice(15_000, 29_999)
    loosened.loc[stretch, "relationship"] = np.roll(people.loc[stretch, "relationship"], 1)
    yield "adult, with one column shuffled for a stretch", loosened, [15_000, 30_000]


@cache
def changes_found(data):
    with sqlmine.connect() as db:
        return [change_row(db, *stream) for stream in streams(data)]


def change_row(db, name, frame, planted):
    run = db.mine_code_table(numbered(frame), id="id", exclude="class")
    found = run.change_points().df().step.to_numpy() - 1
    misses = [np.abs(found - step).min(initial=len(frame)) for step in planted]
    return {
        "Stream": name,
        "Rows": len(frame),
        "Planted": len(planted),
        "Found": len(found),
        "Rows off, at worst": max(misses, default=None),
    }


@section
def changes(data):
    return changes_found(data)


@cache
def million_rows(data):
    """Seconds to apply a run on adult to a million of its rows, drawn with replacement."""
    with sqlmine.connect() as db:
        db.load("adult", labelled(data, "adult"))
        db.sql("""
            CREATE TABLE people AS SELECT number AS id, adult.* EXCLUDE (id)
            FROM range(1000000) AS numbers(number) JOIN adult ON adult.id = hash(number) % 48842
        """)
        run, seconds = db.mine_code_table("adult", id="id", target="class"), {}
        for name in ("predict", "row_bits", "find_anomalies", "unexpected_pairs", "cover_rows"):
            call = getattr(run, name)
            call()
            seconds[name] = timed(lambda call=call: call("people"), warm_up=False)[1]
        return seconds


@section
def targets(data):
    for name in ("adult", "breast_cancer"):
        row = figures(classified, data, name)
        yield target(
            f"Accuracy on {name}, against its largest class", row["Accuracy"], at_least=row["Largest class"]
        )
    yield target(
        "Anomaly AUC on breast_cancer, against chance",
        figures(scored, data, "breast_cancer")["AUC"],
        at_least=0.5,
    )
    yield target(
        "AUC of unexpected pairs planted in adult, against chance",
        planted_pairs(data)["unexpected_pairs"],
        at_least=0.5,
    )
    rows = changes_found(data)
    yield target(
        "Planted changes: rows off, at worst",
        max(row["Rows off, at worst"] or 0 for row in rows),
        at_most=200,
    )
    yield target(
        "Changes found that were not planted",
        sum(max(row["Found"] - row["Planted"], 0) for row in rows),
        at_most=0,
    )
    row = figures(imputed, data, "adult")
    yield target(
        "Imputed cells of adult that are right, against the mode",
        row["Right"],
        at_least=row["Right by the column's mode"],
    )
    for name, seconds in million_rows(data).items():
        yield target(f"`{name}` on 1 million rows by 14 columns: seconds", seconds, at_most=SECONDS)
