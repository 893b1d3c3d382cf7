"""The options of mine_segments."""

from typing import Literal, Self

from pydantic import model_validator

from sqlmine.core.options import MineOptions, option


class SegmentOptions(MineOptions):
    event: str | None = option(None, "The column of events, or of lists of them. Give this or value.")
    value: str | None = option(None, "The column of numbers to describe in constant pieces.")
    order_by: str | None = option(None, "The column of times; each value is a step. Else each row is one.")
    empty_steps: bool = option(True, "Count times with no events as steps, where times lie on an even grid.")
    noise: Literal["normal", "histogram"] | None = option(
        None, "The code for the errors of values. By default both are tried, and the shorter is kept."
    )
    algorithm: Literal["exact", "greedy"] | None = option(
        None, "The search. By default exact up to 300 steps of events or 2,000 of values, then greedy."
    )

    @model_validator(mode="after")
    def check_kind(self) -> Self:
        if (self.event is None) == (self.value is None):
            raise ValueError("Give either event, for an event sequence, or value, for a numeric series.")
        if self.event and self.noise:
            raise ValueError("noise is for a numeric series, and does not go with event.")
        return self
