"""Watches Numba compile, to tell the user why a first call is slow and to stop the clock meanwhile."""

import sys
import time
from typing import Any

from numba.core import event


class CompilerWatch(event.Listener):  # type: ignore[misc]
    """Numba compiles under one lock, so these events nest and never interleave."""

    def __init__(self) -> None:
        self._depth = 0
        self._since = self._seconds = 0.0
        self._announced: set[str] = set()

    def on_start(self, started: Any) -> None:
        if self._depth == 0:
            self._since = time.monotonic()
            self._announce(started.data["dispatcher"].py_func.__module__)
        self._depth += 1

    def on_end(self, _ended: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._seconds += time.monotonic() - self._since

    @property
    def is_busy(self) -> bool:
        return self._depth > 0

    def seconds(self) -> float:
        """All the time that this process has spent compiling."""
        return self._seconds + (time.monotonic() - self._since if self._depth else 0.0)

    def _announce(self, module: str) -> None:
        match module.split("."):
            case ["sqlmine", "udfs", miner, _] if miner not in self._announced:
                self._announced.add(miner)
                name = miner.replace("_", " ")
                print(f"sqlmine: compiling the {name} kernels; later runs use the cache.", file=sys.stderr)


class CompilerBrake(event.Listener):  # type: ignore[misc]
    """Ctrl-C reaches only the main thread, so this ends compiling in the others, at the next pass."""

    applied = False

    def on_start(self, _started: Any) -> None:
        if self.applied:
            raise KeyboardInterrupt

    def on_end(self, _ended: Any) -> None:
        pass


COMPILER, BRAKE = CompilerWatch(), CompilerBrake()
event.register("numba:compile", COMPILER)
event.register("numba:run_pass", BRAKE)
