"""A progress bar for long calls, on a terminal or in a notebook and nowhere else."""

import sys
import time
from typing import Any, Self

QUIET_SECONDS = 0.5


class Progress:
    def __init__(self) -> None:
        self._visible = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._since = time.monotonic()
        self._stage = ""
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def begin(self, stage: str) -> None:
        self._stage = stage.replace("_", " ")
        self.update(0, 1)

    def update(self, done: int, total: int) -> None:
        if not self._visible or time.monotonic() - self._since < QUIET_SECONDS:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(leave=False, bar_format="{desc}")
        self._bar.n, self._bar.total = done, total
        self._bar.bar_format = "{desc} |{bar:20}| {n}/{total} {elapsed}" if total > 1 else "{desc} {elapsed}"
        self._bar.set_description_str(f"sqlmine: {self._stage}")
