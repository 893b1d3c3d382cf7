"""The options of mine_code_table."""

from typing import Literal, Self

from pydantic import model_validator

from sqlmine.core.matrices import MatrixOptions
from sqlmine.core.options import TableOptions, option, same_as

OWNERS = {"candidates": "krimp", "max_candidates": "krimp", "starts": "slim"}


class CodeTableOptions(TableOptions):
    item: str | None = same_as(MatrixOptions, "item")
    target: str | None = option(None, "A column of classes. Each class gets a code table of its own.")
    algorithm: Literal["slim", "krimp"] = option(
        "slim", "Slim merges the table's itemsets; Krimp tries all frequent ones."
    )
    candidates: Literal["all", "closed"] = option("closed", "The frequent itemsets that Krimp tries.")
    encoding: Literal["two_part", "prequential"] = option(
        "two_part", "The code that measures a description's length."
    )
    min_support: float = option(
        1, "The fewest entities that hold a pattern; under 1, a share of its table's.", gt=0
    )
    max_length: int | None = option(None, "The most items in a pattern.", ge=2, lt=2**31)
    max_patterns: int | None = option(
        None, "The most patterns in a table. By default, as many as have bitmaps of 256 MB.", ge=1, lt=2**31
    )
    max_candidates: int = option(5_000_000, "Krimp stops after this many candidates.", ge=1, lt=2**62)
    starts: int | None = option(
        None,
        "Slim's searches, of which the best is kept. By default 8 on small data, down to 1.",
        ge=1,
        le=10_000,
    )
    binning: Literal["mdl", "equal_frequency"] | None = option(
        None, "How numbers and dates are cut into items. By default 'mdl', and with a target the other."
    )
    max_bins: int = option(6, "The most items that one column of numbers or dates becomes.", ge=2, le=100)
    false_items: bool | None = option(
        None,
        "Whether false in a Boolean column is an item. By default it is, unless all columns are Boolean.",
    )

    @model_validator(mode="after")
    def check_algorithm(self) -> Self:
        for name, owner in OWNERS.items():
            if self.algorithm != owner and getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"{name} needs algorithm := '{owner}'.")
        return self
