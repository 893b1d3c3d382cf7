"""The options of mining, evaluating, predicting and explaining."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sqlmine.core.options import (
    REQUIRED,
    ColumnOptions,
    NewRowsOptions,
    Options,
    TableOptions,
    option,
    same_as,
)

PATTERNS_A_CLASS = 50
# What an algorithm takes where the call does not say.
ALGORITHM_DEFAULTS: dict[str, dict[str, float]] = {
    "boosted": {"fuzziness": 1.0, "max_clarifying": 3},
    "grown": {"fuzziness": 0.02},
    "prime": {"fuzziness": 0.0},
    "strong": {"fuzziness": 0.0},
    "exact": {"fuzziness": 0.0, "time_limit": 60.0},
}


def as_text(value: Any) -> Any:
    """A class or an id as it is stored, so that 1 and true need no quotes."""
    return (
        str(value).lower()
        if isinstance(value, bool)
        else str(value)
        if isinstance(value, int | float)
        else value
    )


Text = Annotated[str, BeforeValidator(as_text)]
Texts = Annotated[
    list[Text], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]
Mode = Literal["pairs", "prime", "spanned"]


class ModelOptions(Options):
    """How a model is fitted."""

    target: str = option(REQUIRED, "The column that holds the class.")
    algorithm: Literal["boosted", "grown", "prime", "strong", "exact"] = option(
        "boosted",
        "'boosted' grows each pattern on the rows still misjudged. The others find one a base row, then "
        "a set cover: 'grown' by information gain, 'prime' by the paper's Algorithm 1, 'strong' by its "
        "Algorithms 1 and 2, 'exact' with the greatest coverage (for 60 seconds, unless time_limit is set).",
    )
    fuzziness: float | None = option(
        None,
        "The share of the other classes' rows that a pattern may cover; 0 gives pure patterns. "
        "If absent: no limit for 'boosted', 0.02 for 'grown', else 0.",
        ge=0,
        le=1,
    )
    max_patterns: int | None = option(
        None, f"The most pairs in the model. {PATTERNS_A_CLASS} a class if absent.", ge=1, le=100_000
    )
    max_conditions: int | None = option(
        None, "The most main conditions of a pair, with an interval counted as two.", ge=1
    )
    max_clarifying: int | None = option(
        None, "The most clarifying conditions of a pair. If absent: 3 for 'boosted', else all.", ge=0
    )
    votes: Literal["fitted", "coverage", "equal"] = option(
        "fitted",
        "A pair's weight: fitted for likelihood, or a part of its class's 100 votes, by coverage or equal.",
    )
    class_weights: Literal["balanced"] | dict[Text, Annotated[float, Field(gt=0)]] | None = option(
        None, "How much a row of each class counts, such as {fraud: 10}. 'balanced' makes all classes equal."
    )
    monotone: dict[str, Text] | None = option(
        None, "Columns whose higher values may only speak for one class, such as {income: 'repaid'}."
    )
    max_cuts: int = option(16, "The most cut points of a numeric or date column.", ge=1, le=254)
    support_set: bool = option(False, "Keep only the few cut points needed to tell the classes apart.")
    base_rows: int = option(2000, "The most base rows of a class. Not for 'boosted'.", ge=1)
    cover_depth: int = option(
        2, "The pairs that the set cover wants over each row; 0 keeps all. Not for 'boosted'.", ge=0, le=100
    )


class PairOptions(ModelOptions, TableOptions):
    positional: ClassVar[tuple[str, ...]] = ("source",)


class EvaluationOptions(ModelOptions, ColumnOptions):
    positional: ClassVar[tuple[str, ...]] = ("source",)

    source: Any = same_as(TableOptions, "source")
    splits: int | None = option(
        None, "The number of random splits: 20 if absent. With folds, of repeats: 1 if absent.", ge=1, le=1000
    )
    holdout: float | None = option(None, "The share of rows tested in a split. Half if absent.", gt=0, lt=1)
    folds: int | None = option(None, "Cross-validate with this many folds.", ge=2, le=1000)
    holdout_by: str | None = same_as(TableOptions, "holdout_by")
    seed: int = option(0, "The seed of the first split. Each further one adds 1.", ge=0, lt=2**62)

    @model_validator(mode="after")
    def check_one_scheme(self) -> Self:
        if self.folds and self.holdout:
            raise ValueError("Give folds or holdout, not both.")
        return self


class VoteOptions(NewRowsOptions):
    mode: Mode = option("pairs", "For pattern pairs: decide by both kinds of pattern, or by one kind only.")


class PredictOptions(VoteOptions):
    unrecognised: Literal["null", "likeliest"] = option(
        "null", "For pattern pairs: the prediction for a row that no pattern covers."
    )


class ExplainOptions(VoteOptions):
    entities: Texts | None = option(None, "The ids of the rows to explain. All if absent.")


class DistanceOptions(ExplainOptions):
    towards: Text | None = option(None, "The class to get to. The nearest other one if absent.")
