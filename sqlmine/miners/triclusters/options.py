"""The options of mine_triclusters and of the calls on its runs."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sqlmine.core.options import REQUIRED, HoldoutOptions, Names, NewRowsOptions, option

Three = Annotated[list[Annotated[float, Field(ge=0, le=100)]], Field(min_length=3, max_length=3)]


class TriclusterOptions(HoldoutOptions):
    source: Any = option(
        REQUIRED, "A table, view or file; in Python also a data frame, a relation or a 3-D array."
    )
    observation: str = option("observation", "The column that names the observations, such as patients.")
    context: str = option("context", "The column of contexts: numbers, timestamps or labels.")
    variable: str | None = option(None, "In a long table, the column that names the variables.")
    value: str | None = option(None, "In a long table, the column of values.")
    columns: Names | None = option(
        None,
        "A wide table's variables, as names or globs; all numeric ones if absent. An array's, as names.",
    )
    exclude: Names | None = option(None, "In a wide table, columns to leave out, as names or globs.")
    target: Any = option(None, "The column of each observation's outcome. For an array, the outcomes.")
    scale: Literal["minmax", "none"] = option("minmax", "How to scale each variable before the search.")
    segments: int | None = option(
        None, "Average each observation's series down to this many contexts (PAA).", ge=2, le=1_000_000
    )

    algorithm: Literal["trimax", "trigen"] = option("trimax", "delta-Trimax, or the genetic TriGen.")
    search: Literal["refined", "published"] = option(
        "refined",
        "'refined' bounds every slice and ranks many starts; 'published' takes the original steps alone.",
    )
    max_patterns: int = option(20, "The most triclusters to find.", ge=1, le=1000)
    delta: float | None = option(
        None, "The greatest mean squared residual, after scaling. 0.4 of the whole tensor's if absent.", gt=0
    )
    contiguous: bool = option(False, "Whether a tricluster's contexts must be an unbroken interval.")
    min_observations: int = option(3, "The fewest observations in a tricluster.", ge=2)
    min_variables: int = option(2, "The fewest variables in a tricluster; 1 if there is only one.", ge=1)
    min_contexts: int = option(3, "The fewest contexts in a tricluster; 2 if there are only two.", ge=2)
    max_overlap: float = option(0.5, "The greatest Jaccard index between two triclusters' cells.", ge=0, le=1)

    quality: Literal["msr", "msr3d", "msl", "lsl"] = option(
        "msr", "The measure of coherence in the objective."
    )
    objective: Literal["quality", "additive", "multiplicative"] = option(
        "additive", "Quality alone, or joined with discriminative power and significance."
    )
    weights: Three = option([1.0, 1.0, 1.0], "Of quality, power and significance in the additive objective.")
    exponents: Three = option(
        [1 / 3, 1 / 3, 1 / 3], "Of quality, power and significance in either objective."
    )
    desired_lift: float = option(1.2, "The least lift that counts as discriminative.", ge=1)
    lift_weight: float = option(0.5, "The share of lift, against standard lift, in power.", ge=0, le=1)
    max_p_value: float = option(0.05, "The level of the paper's test, and of `significant`.", gt=0, le=0.1)
    bonferroni: bool = option(False, "Multiply the paper's p-value by the number of choices of variables.")
    min_log10_p: float = option(-308.0, "The objective gains nothing from a smaller log10 p-value.", le=-1)

    deletion_ratio: float = option(
        1.2, "Published Trimax deletes many slices at once if they score this many times the MSR.", gt=1
    )
    generations: int = option(20, "Of each TriGen run.", ge=0, le=1_000_000)
    population: int = option(10, "The individuals in a TriGen generation.", ge=4, le=1000)
    random_share: float = option(
        0.2, "Of a later run's first generation; the rest is new ground.", ge=0, le=1
    )
    selected_share: float = option(0.5, "The share of a generation that survives.", gt=0, lt=1)
    mutation_chance: float = option(0.1, "The chance that a child is mutated.", ge=0, le=1)
    individual_share: float = option(
        0.5, "The greatest share of the observations, and of the contexts, in an individual.", gt=0, le=1
    )

    @model_validator(mode="after")
    def check_together(self) -> Self:
        if (self.variable or self.value) and (self.columns or self.exclude):
            raise ValueError(
                "Give variable and value for a long table, or columns and exclude for a wide one."
            )
        if (self.algorithm, self.search) == ("trimax", "published") and self.quality != "msr":
            raise ValueError(f"Published delta-Trimax bounds the MSR, so quality cannot be {self.quality!r}.")
        if not any(self.weights):
            raise ValueError("At least one of the weights must be above 0.")
        return self


class PredictTriclusterOptions(NewRowsOptions):
    all_matches: bool = option(False, "For triclusters: a row for each one that matches, not only the best.")
