"""What a search gets besides its data: options, the parallel map, and the signal to stop."""

import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar, get_type_hints

import numpy as np

from sqlmine.udfs.arrays import Stop
from sqlmine.udfs.cluster import Cluster
from sqlmine.udfs.compiling import BRAKE, COMPILER
from sqlmine.udfs.table import Table

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
Settings = TypeVar("Settings", bound=tuple[Any, ...])

POLL_SECONDS = 0.05


class Job:
    """One call's search. Kernels run on worker threads, so the caller's thread can watch the clock."""

    table: Table  # Set by the stage that encodes a wide table.

    def __init__(
        self,
        options: Mapping[str, Any],
        threads: int = 1,
        client: Any = None,
        started: float | None = None,
    ) -> None:
        self.options = options
        self.status = "complete"
        self.stop: Stop = np.zeros(1, np.uint8)
        self.on_progress: Callable[[int, int], None] = lambda done, total: None
        self._threads = threads
        self._cluster = None if client is None else Cluster(client)
        self._started = (started or time.monotonic()) - COMPILER.seconds()

    def settings(self, kind: type[Settings], **computed: Any) -> Settings:
        """A kernel's named tuple of settings, filled by name from `computed`, else from the options."""
        values = {**self.options, **computed}
        # One type a field, or Numba would compile again for 1 in place of 1.0.
        return kind(
            *(
                hint(values[name]) if hint in (int, float, bool) else values[name]
                for name, hint in get_type_hints(kind).items()
            )
        )

    def halt(self, status: str) -> None:
        """Ask every kernel to return the best that it has."""
        if not self.stop[0]:
            self.status, self.stop[0] = status, 1

    def interrupt(self) -> None:
        """Halt, for Ctrl-C. A search that is still being compiled is given up, as compiling is slow."""
        self.halt("interrupted")
        BRAKE.applied |= COMPILER.is_busy

    def finish(self) -> None:
        BRAKE.applied = False

    def should_stop(self) -> bool:
        """For loops in Python. Time spent compiling does not count against the limit."""
        limit = self.options.get("time_limit")
        if limit is not None and time.monotonic() - COMPILER.seconds() - self._started > limit:
            self.halt("time_limit")
        return bool(self.stop[0])

    def map(
        self, function: Callable[[Shared, Task, Stop], Result], shared: Shared, tasks: Iterable[Task]
    ) -> list[Result]:
        """The results of `function(shared, task, stop)`, in the tasks' order.

        Tasks may run in other processes: `function` is a module's own, and does not write to `shared`.
        Every task runs, even after the signal to stop, when it should return at once.
        """
        tasks = list(tasks)
        if self._cluster and len(tasks) > 1 and not self.should_stop():
            return self._gather(self._cluster.submit(function, shared, tasks))
        return self._on_threads([(function, shared, task, self.stop) for task in tasks])

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """One long kernel, in this process. Pass it `job.stop` if it can end early."""
        result: Result = self._on_threads([(function, *arguments)])[0]
        return result

    def _on_threads(self, calls: list[tuple[Any, ...]]) -> list[Any]:
        with ThreadPoolExecutor(self._threads, "sqlmine") as pool:
            return self._gather([pool.submit(*call) for call in calls])

    def _gather(self, futures: list[Future[Result]]) -> list[Result]:
        try:
            while pending := wait(futures, POLL_SECONDS).not_done:
                if self.should_stop() and self._cluster:
                    self._cluster.halt()
                self.on_progress(len(futures) - len(pending), len(futures))
            return [future.result() for future in futures]
        except BaseException:
            self.halt("interrupted")
            if self._cluster:
                self._cluster.halt()
            raise
