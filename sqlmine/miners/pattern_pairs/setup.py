"""What mining and evaluation both settle before a search: classes, defaults and memory."""

from sqlmine.core.columns import Column
from sqlmine.core.entities import read_classes
from sqlmine.core.sources import Source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, suggestion
from sqlmine.miners.pattern_pairs.options import ALGORITHM_DEFAULTS, PATTERNS_A_CLASS, ModelOptions

MOST_CLASSES = 200
FITS_AT_ONCE = 4


def read_target(work: Workspace, source: Source, options: ModelOptions) -> list[str]:
    """The classes. Fills in the defaults that depend on them or on the algorithm.

    Later stages can read `weighted_classes`: class_index, class, size, weight.
    """
    classes = read_classes(work, source, options.target)
    if len(classes) == 1:
        raise SqlmineError(
            f"The target column {options.target!r} has only one class, {classes[0]!r}; it needs two or more."
        )
    if len(classes) > MOST_CLASSES:
        raise SqlmineError(
            f"The target column {options.target!r} has {len(classes):,} different values, and the limit is "
            f"{MOST_CLASSES} classes. Group them first."
        )
    for name in options.class_weights if isinstance(options.class_weights, dict) else ():
        class_index(name, classes, "class_weights")
    defaults = {"max_patterns": PATTERNS_A_CLASS * len(classes), **ALGORITHM_DEFAULTS[options.algorithm]}
    work.options.update(
        {name: value for name, value in defaults.items() if work.options.get(name, 0) is None}
    )
    work.define("weighted_classes")
    return classes


def class_index(name: str, classes: list[str], option: str) -> int:
    if name not in classes:
        raise SqlmineError(f"There is no class {name!r}, which {option} names.{suggestion(name, classes)}")
    return classes.index(name)


def monotone_classes(
    source: Source, columns: list[Column], classes: list[str], options: ModelOptions
) -> list[int]:
    """For each column, the class that its higher values favour, or -1."""
    favoured = {
        source.column(name, "monotone"): class_index(label, classes, "monotone")
        for name, label in (options.monotone or {}).items()
    }
    for column in columns:
        if column.name in favoured and column.read_as == "categorical":
            raise SqlmineError(
                f"The column {column.name!r} cannot be monotone: its categories have no order."
            )
    return [favoured.get(column.name, -1) for column in columns]


def require_search_memory(work: Workspace, n_classes: int) -> None:
    options, table = work.options, work.job.table
    n_columns, n_rows = table.codes.shape
    cuts = table.last_code.clip(max=options["max_cuts"])
    literals = int((cuts + table.ordered * cuts + ~table.ordered * table.last_code).sum())
    base_rows = min(n_rows, n_classes * options["base_rows"])
    terms = 2 * options["max_patterns"] if options["algorithm"] == "boosted" else 3 * base_rows
    one_fit = n_rows * (4 * n_columns + 10 * n_classes + 40 + (literals + terms) / 8) + terms * literals
    advice = "Mine a sample of the rows, lower max_cuts, max_patterns or base_rows"
    work.require_memory(FITS_AT_ONCE * one_fit, advice)
