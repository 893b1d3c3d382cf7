"""The options of `mine_redescriptions` and of the calls that go with it."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, model_validator

from sqlmine.core.options import REQUIRED, Names, NewRowsOptions, Options, TableOptions, option

Missing = Literal["where", "pessimistic", "optimistic", "rejective"]
MISSING_HELP = "How the Jaccard index counts a row where a query is unknown. 'where' counts it as false."
MEASURES = 5


def as_rows(weights: Any) -> Any:
    """One row of weights may stand for a list of one."""
    is_row = isinstance(weights, list | tuple) and not any(isinstance(row, list | tuple) for row in weights)
    return [weights] if is_row else weights


def as_lower_case_list(names: Any) -> Any:
    names = [names] if isinstance(names, str) else names
    return [str(name).lower() for name in names] if isinstance(names, list | tuple) else names


class RedescriptionOptions(TableOptions):
    source: Any = option(REQUIRED, "A table, file or data frame for each view, listed or named; or just one.")
    views: dict[str, Names] | None = option(None, "The columns of each view, as names or globs.")

    min_jaccard: float = option(0.4, "The least agreement between the queries.", gt=0, le=1)
    min_gain: float = option(
        0.1, "How far the Jaccard index must get from chance_jaccard towards 1, as a share.", ge=0, le=1
    )
    max_p_value: float = option(0.01, "The largest p-value, of the whole and of each query.", gt=0, le=1)
    min_support: float | None = option(
        None, "Rows, or under 1 a share. 40 rows, or fewer in a small table.", gt=0
    )
    max_support: float = option(0.8, "Rows, or under 1 a share.", gt=0)
    max_conditions: int = option(3, "The most conditions in one query.", ge=1, le=20)
    operators: Annotated[list[Literal["and", "or", "not"]], BeforeValidator(as_lower_case_list)] = option(
        ["and", "or", "not"], "The operators that queries may use."
    )
    required_columns: Names | None = option(
        None, "Columns that every redescription must use, each to decide a tenth of its query's rows."
    )
    max_correlation: float = option(
        0.99, "Columns of two views that are more alike than this never appear together.", gt=0, le=1
    )
    missing: Missing = option("where", MISSING_HELP)

    max_patterns: int = option(50, "The most redescriptions in a set.", ge=1, le=2000)
    max_overlap: float = option(
        0.8, "The Jaccard index of two supports in a set stays below this.", gt=0, le=1
    )
    selection: Literal["score", "grsc"] = option(
        "score", "Choose by the reported score, or by the paper's rule."
    )
    weights: Annotated[list[list[float]], BeforeValidator(as_rows)] = option(
        [[0.2] * MEASURES],
        "Of accuracy, p-value, column overlap, row overlap and complexity. Several rows give several sets.",
        min_length=1,
    )

    algorithm: Literal["polished", "framework", "naive"] = option(
        "polished", "The paper's framework with polishing, the framework alone, or the naive join."
    )
    starts: int | None = option(
        None,
        "Random starts for polishing. 25 a pattern, or if more 100 a column up to 2,000.",
        ge=0,
        le=10**6,
    )
    iterations: int = option(5, "Rounds of trees for each pair of views.", ge=1)
    restarts: int = option(2, "Runs of the framework, each from new artificial examples.", ge=1, le=1000)
    view_pairs: int = option(6, "The most pairs of views that a restart mines, drawn at random.", ge=1)
    depth: int = option(8, "The depth of the trees.", ge=1, le=30)
    generator: Literal["trees", "extra_trees"] = option("trees", "The model whose rules steer the search.")
    trees: int = option(
        1, "How many trees that model has. More than one helps only extra trees.", ge=1, le=1000
    )
    forest: Literal["none", "subspaces", "extra_trees", "output_selections"] = option(
        "none", "A supplementing forest, whose rules are used once and steer nothing."
    )
    forest_trees: int = option(20, "How many trees that forest has.", ge=1, le=1000)
    max_targets: int = option(200, "The most rules or redescriptions that one round of trees learns.", ge=1)
    refinement_jaccard: float | None = option(
        None, "The least Jaccard index that is worth refining. 0.8 of min_jaccard if absent.", gt=0, le=1
    )
    work_set_size: int = option(1000, "Past this many redescriptions, those of two views are let go.", ge=1)
    max_stored: int = option(4000, "The most redescriptions that a restart holds.", ge=1)
    max_bins: int = option(128, "The most ranges that a column is cut into.", ge=2, le=4096)
    search_rows: int = option(
        10_000, "A larger table is searched on a sample of this size.", ge=100, le=2 * 10**6
    )

    @model_validator(mode="after")
    def check_together(self) -> Self:
        for row in self.weights:
            if len(row) != MEASURES or min(row) < 0 or not any(row):
                raise ValueError(
                    f"weights needs {MEASURES} numbers a row, none negative and not all 0: {row}."
                )
        if self.work_set_size > self.max_stored:
            raise ValueError(f"work_set_size ({self.work_set_size}) exceeds max_stored ({self.max_stored}).")
        return self


class ScoreOptions(Options):
    positional: ClassVar[tuple[str, ...]] = ("queries", "source")

    queries: list[str] = option(REQUIRED, "Two or more SQL predicates, one for each view.", min_length=2)
    source: Any = option(None, "The rows: one table, file or data frame, or several to join on `id`.")
    run: str | None = option(None, "A run that lends its rows and holdout, its `id` and its `missing`.")
    id: str | None = option(None, "The column that names the rows.")
    missing: Missing | None = option(None, MISSING_HELP)


class ValidationOptions(NewRowsOptions):
    source: Any = option(REQUIRED, "New rows: one table, file or data frame, or several to join on `id`.")
