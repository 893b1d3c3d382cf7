"""scikit-learn estimators over the same calls.

A fitted estimator holds its run's rows as Arrow tables, and no connection, so it can be pickled.
Each method works in a transaction of its own on a database in memory, and rolls it back.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from sqlmine.calls import CALLS, SCHEMA
from sqlmine.core.frames import with_plain_types
from sqlmine.database import Database, connect
from sqlmine.errors import SqlmineError, import_extra
from sqlmine.miners.pattern_pairs.options import as_text
from sqlmine.run import Run
from sqlmine.udfs.arrays import Floats

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin  # noqa: E402
from sklearn.utils import multiclass, validation  # noqa: E402

__all__ = ["CodeTableAnomalyDetector", "CodeTableClassifier", "PatternPairClassifier"]

Array = np.ndarray[Any, Any]
Estimator = TypeVar("Estimator", bound=type["MinerEstimator"])

RUN, ROWS, TARGET = "model", "sqlmine_rows", "sqlmine_class"
# X and y take the place of these options, and scikit-learn's own tools do the splitting.
NOT_PARAMETERS = {"source", "run", "replace", "id", "item", "target", "columns", "exclude"}
NOT_PARAMETERS |= {"holdout", "holdout_by"}
CUSTOMARY_NAMES = {"seed": "random_state", "class_weights": "class_weight"}
ABOUT_TRAINING_ROWS = ("entities", "supports")  # These grow with the rows, and predicting needs neither.


@cache
def home_of(_process: int) -> Database:
    """Setting up a database takes longer than a small fit, so each process does it once."""
    return connect()


@contextmanager
def scratch_database(rows: pd.DataFrame) -> Iterator[Database]:
    with home_of(os.getpid()).connection.cursor() as cursor:  # Closing it rolls back.
        db = connect(cursor)
        cursor.begin()
        cursor.register(ROWS, with_plain_types(rows))
        yield db


def options_of(miner: str) -> dict[str, str]:
    """The option that each parameter stands for."""
    names = CALLS[f"mine_{miner}"].options.ordered_fields()
    return {CUSTOMARY_NAMES.get(name, name): name for name in names if name not in NOT_PARAMETERS}


def mining(miner: str) -> Callable[[Estimator], Estimator]:
    """Give an estimator the miner's options as parameters, after those that it declares itself."""

    def declare(estimator: Estimator) -> Estimator:
        fields, parameters = CALLS[f"mine_{miner}"].options.model_fields, options_of(miner)
        estimator.__annotations__ = {**estimator.__annotations__, **dict.fromkeys(parameters, Any)}
        estimator.__doc__ = f"{(estimator.__doc__ or '').rstrip()}\n\n    Options of mine_{miner}:\n"
        for parameter, name in parameters.items():
            setattr(estimator, parameter, fields[name].default)
            estimator.__doc__ += f"        {parameter}: {fields[name].description}\n"
        estimator._miner = miner
        dataclass(kw_only=True, eq=False, repr=False)(estimator)
        return estimator

    return declare


class MinerEstimator(BaseEstimator):  # type: ignore[misc]
    """Once fitted, it has `patterns_` (the miner's main table), `metrics_` and `notes_`."""

    _miner: ClassVar[str]
    _explanation: ClassVar[str] = "cover_rows"

    def explain(self, X: Any) -> pd.DataFrame:
        """The findings behind each row's result. The index is the row's position in X."""
        found = self._apply(self._explanation, X)
        return found.set_index((found.pop("entity").astype(int) - 1).rename("row"))

    def _read(self, X: Any, *, fitting: bool) -> pd.DataFrame:
        """A data frame keeps its names and types. An array is numbers, in columns called x0, x1 and so on."""
        is_frame = isinstance(X, pd.DataFrame) or hasattr(X, "to_pandas")
        limits = {"ensure_all_finite": False, "ensure_min_samples": 1 + fitting}
        X = validation.validate_data(self, X, reset=fitting, skip_check_array=is_frame, **limits)
        rows = X.to_pandas() if hasattr(X, "to_pandas") else pd.DataFrame(X)
        names = list(getattr(self, "feature_names_in_", (f"x{index}" for index in range(rows.shape[1]))))
        if len({name.lower() for name in names}) < len(names):
            raise SqlmineError("Two columns of X have the same name, or differ only in letter case.")
        return rows.set_axis(names, axis="columns")

    def _options(self, rows: pd.DataFrame) -> dict[str, Any]:
        options = {name: getattr(self, parameter) for parameter, name in options_of(self._miner).items()}
        if not isinstance(options["seed"], Integral):
            options["seed"] = validation.check_random_state(options["seed"]).randint(2**31 - 1)
        categories = dict.fromkeys(rows.select_dtypes("category"), "categorical")
        return {**options, "columns": list(rows), "types": {**categories, **(options["types"] or {})}}

    def _mine(self, db: Database, **options: Any) -> Run:
        run: Run = getattr(db, f"mine_{self._miner}")(ROWS, run=RUN, **options)
        own = (table.name for table in SCHEMA.run_tables if table.miner in (None, self._miner))
        kept = (name for name in own if name not in ABOUT_TRAINING_ROWS)
        self._tables = {name: rows for name in kept if (rows := run.table(name).to_arrow_table())}
        self.patterns_ = run.patterns.df().drop(columns="run")
        self.metrics_, self.notes_ = run.metrics, run.notes
        return run

    def _apply(self, call: str, X: Any, **options: Any) -> pd.DataFrame:
        validation.check_is_fitted(self, "patterns_")
        with scratch_database(self._read(X, fitting=False)) as db:
            for name, rows in self._tables.items():
                db.connection.from_arrow(rows).insert_into(f"sqlmine.{name}")
            result: pd.DataFrame = getattr(db, call)(RUN, ROWS, **options).df()
        return result

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class MinerClassifier(ClassifierMixin, MinerEstimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        """Mine X, with the classes y."""
        name, y = str(getattr(y, "name", None) or "class"), validation.validate_data(self, y=y)
        rows = self._read(X, fitting=True)
        target = TARGET if name.lower() in rows.columns.str.lower() else name  # Descriptions show it.
        validation.check_consistent_length(rows, y)
        multiclass.check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        with scratch_database(rows.assign(**{target: self._class_names()[indices]})) as db:
            self._mine(db, target=target, **self._options(rows))
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`."""
        found = self._weigh_classes(X).astype({"entity": int})
        table = found.pivot(index="entity", columns="class", values="probability")
        return table.reindex(columns=self._class_names()).to_numpy(np.float64, copy=True)

    def predict(self, X: Any) -> Array:
        """Each row's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _class_names(self) -> Array:
        """As a run stores them."""
        return np.array([as_text(label) for label in self.classes_.tolist()], object)

    def _weigh_classes(self, X: Any) -> pd.DataFrame:
        raise NotImplementedError


@mining("pattern_pairs")
class PatternPairClassifier(MinerClassifier):
    """Classifies by the votes of pattern pairs.

    Args:
        mode: 'pairs' decides by both kinds of pattern; 'prime' and 'spanned' by one kind only.
    """

    mode: str = "pairs"
    _explanation = "explain_pairs"

    def _apply(self, call: str, X: Any, **options: Any) -> pd.DataFrame:
        return super()._apply(call, X, mode=self.mode, **options)

    def _weigh_classes(self, X: Any) -> pd.DataFrame:
        return self._apply("pair_votes", X)


@mining("code_table")
class CodeTableClassifier(MinerClassifier):
    """Mines a code table for each class, and gives a row the class whose table codes it in the fewest bits.

    Args:
        prior: Add the bits that name the class, so that rare ones need more evidence.
    """

    prior: bool = True

    def _weigh_classes(self, X: Any) -> pd.DataFrame:
        return self._apply("row_bits", X, prior=self.prior)


@mining("code_table")
class CodeTableAnomalyDetector(OutlierMixin, MinerEstimator):  # type: ignore[misc]
    """Mines one code table, and takes rows that it codes in many bits for anomalies.

    Args:
        contamination: The share of the training rows to flag, or 'auto' for the bound of `false_alarms`.
        false_alarms: With 'auto', at most this share of normal rows is flagged, whatever their distribution.
    """

    contamination: float | str = 0.1
    false_alarms: float = 0.1

    def fit(self, X: Any, y: Any = None) -> Self:
        """Mine X, and set `offset_` from its rows' scores."""
        share = self.contamination
        if share != "auto" and not (isinstance(share, Real) and 0 < float(share) <= 0.5):
            raise SqlmineError(f"contamination must be 'auto', or above 0 and at most 0.5, not {share!r}.")
        rows = self._read(X, fitting=True)
        with scratch_database(rows) as db:
            found = self._mine(db, **self._options(rows)).find_anomalies(false_alarms=self.false_alarms).df()
        self.offset_ = -float(
            found["threshold"][0] if share == "auto" else found["bits"].quantile(1 - float(share))
        )
        return self

    def score_samples(self, X: Any) -> Floats:
        """Each row's bits, negated, since to scikit-learn lower is more abnormal."""
        return -self._apply("row_bits", X)["bits"].to_numpy(np.float64)

    def decision_function(self, X: Any) -> Floats:
        """Below 0 for an anomaly."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> Array:
        """-1 for an anomaly, else 1."""
        return np.where(self.decision_function(X) < 0, -1, 1)
