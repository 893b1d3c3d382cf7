"""Options, each declared once. Signatures, SQL macros, checks and the reference all come from here."""

from collections.abc import Mapping
from copy import copy
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from sqlmine.errors import SqlmineError, suggestion

REQUIRED: Any = ...
LIMITS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
# In the shell, a macro takes `name = 'value'` for a comparison, and gives its result to the next option.
NAMING = "In SQL, write an option as name := value, not with =."

Kind = Literal["numeric", "categorical"]
# One name may stand for a list of one.
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


def option(default: Any, help: str, **limits: Any) -> Any:
    """Declare an option. The limits are `ge`, `gt`, `le` and `lt`."""
    return Field(default, description=help, **limits)


def same_as(options: type[BaseModel], name: str) -> Any:
    """Take over an option from a class that is not a base."""
    return copy(options.model_fields[name])


def allowed(field: FieldInfo) -> str:
    """An option's range or choices, in words."""
    bounds = [
        f"{words} {getattr(limit, key):,}"
        for limit in field.metadata
        for key, words in LIMITS.items()
        if hasattr(limit, key)
    ]
    return " and ".join(bounds) or ", ".join(map(repr, choices(field.annotation)))


def choices(annotation: Any) -> list[str]:
    return [
        choice
        for argument in get_args(annotation)
        for choice in ([argument] if isinstance(argument, str) else choices(argument))
    ]


class Options(BaseModel):
    """A call's arguments. None, or NULL in SQL, asks for the default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)
    positional: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def ordered_fields(cls) -> dict[str, FieldInfo]:
        """Positional options, then required ones, then the class's own before those that it inherits."""
        own_first = [name for base in cls.__mro__ for name in getattr(base, "__annotations__", ())]
        required = [name for name, field in cls.model_fields.items() if field.is_required()]
        names = (*cls.positional, *required, *own_first)
        return {name: cls.model_fields[name] for name in names if name in cls.model_fields}

    @classmethod
    def check(cls, arguments: Mapping[str, Any]) -> Self:
        if arguments.get("source") is False:
            raise SqlmineError(f"source cannot be false. {NAMING}")
        try:
            return cls(**{name: value for name, value in arguments.items() if value is not None})
        except ValidationError as failure:
            # A misspelt name also leaves a required option missing; the spelling is the cause.
            first = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
            raise SqlmineError(cls.explain(first)) from None

    @classmethod
    def explain(cls, error: ErrorDetails) -> str:
        if not error["loc"]:
            return str(error["ctx"]["error"])
        name, given = str(error["loc"][0]), error["input"]
        if name not in cls.model_fields:
            return f"There is no option {name!r}.{suggestion(name, cls.model_fields)}"
        field = cls.model_fields[name]
        if error["type"] == "missing":
            return f"The option {name} is required. {field.description}"
        if error["type"] == "too_short" and not len(given) and not field.is_required():
            return f"{name} cannot be empty. {field.description}"
        if given is False:
            return f"{name} cannot be false. {NAMING}"
        if error["type"] == "literal_error":
            return f"{name} cannot be {given!r}.{suggestion(str(given), choices(field.annotation))}"
        if error["type"].startswith(("greater_than", "less_than")) and allowed(field):
            return f"{name} must be {allowed(field)}, not {given!r}."
        problem = error["msg"].removeprefix("Value error, ").removesuffix(".")
        return f"{name} cannot be {' '.join(repr(given).split())[:60]}: {problem[0].lower()}{problem[1:]}."


class MineOptions(Options):
    """The options of every miner."""

    positional: ClassVar[tuple[str, ...]] = ("source",)

    source: Any = option(REQUIRED, "A table, view or file; in Python also a data frame or a relation.")
    run: str | None = option(None, "The name of the run. Generated if absent.", min_length=1)
    replace: bool = option(False, "Replace a run of the same name, once the new one is whole.")
    seed: int = option(0, "The seed of all random choices.", ge=0, lt=2**63)
    time_limit: float | None = option(None, "Seconds after which the best result so far is kept.", gt=0)


class HoldoutOptions(MineOptions):
    """The options of a miner that can set entities aside."""

    holdout: float = option(0.0, "The share of entities kept out of the search, to test on.", ge=0, lt=1)
    holdout_by: str | None = option(None, "A column whose groups, such as sites, are held out whole.")

    @model_validator(mode="after")
    def check_holdout(self) -> Self:
        if self.holdout_by and not self.holdout:
            raise ValueError("holdout_by needs a share to hold out, such as holdout := 0.3.")
        return self


class ColumnOptions(Options):
    """The options of a call that reads a wide table, with one row an entity."""

    id: str | None = option(None, "The column that names the entities. Else rows are numbered from 1.")
    columns: Names | None = option(
        None, "The columns to mine, as names or globs. All if absent.", min_length=1
    )
    exclude: Names | None = option(None, "Columns to leave out, as names or globs.")
    types: dict[str, Kind] | None = option(None, "How to read columns, such as {zip: 'categorical'}.")


class TableOptions(ColumnOptions, HoldoutOptions):
    """The options of a miner of wide tables."""

    positional: ClassVar[tuple[str, ...]] = ("source",)


class RunOptions(Options):
    """The options of a call on a stored run."""

    positional: ClassVar[tuple[str, ...]] = ("run",)

    run: str = option(REQUIRED, "The name of a run.")


class NewRowsOptions(RunOptions):
    """The options of a call that applies a run to rows."""

    positional: ClassVar[tuple[str, ...]] = ("run", "source")

    source: Any = option(None, "The rows: a table, view, file or data frame. The run's own if absent.")
    id: str | None = option(None, "The column that names the rows. The run's, if the source has it.")
