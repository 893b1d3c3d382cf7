"""The parallel map on a Dask cluster."""

import hashlib
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

import numpy as np

WATCH_SECONDS = 0.1
LARGE_BYTES = 1 << 14


class Cluster:
    """One job's use of a Dask client. Each large array goes to a worker once, however many maps use it."""

    def __init__(self, client: Any) -> None:
        from distributed import Event

        self._client = client
        self._halted = Event(f"sqlmine-{uuid.uuid4().hex}", client)
        self._arrays: dict[bytes, Any] = {}

    def submit(self, function: Callable[..., Any], shared: Any, tasks: Sequence[Any]) -> list[Future[Any]]:
        arrays: list[Any] = []

        def keep_inline(buffer: pickle.PickleBuffer) -> bool:
            is_small = buffer.raw().nbytes < LARGE_BYTES
            if not is_small:
                arrays.append(self._send_once(buffer.raw()))
            return is_small

        # Dask would rebuild named tuples and search them for its own keys, so it only sees bytes.
        common = self._send(pickle.dumps((function, shared), 5, buffer_callback=keep_inline))
        executor = self._client.get_executor(pure=False)
        return [
            executor.submit(run_task, common, arrays, pickle.dumps(task), self._halted.name) for task in tasks
        ]

    def halt(self) -> None:
        self._halted.set()

    def _send_once(self, memory: memoryview) -> Any:
        digest = hashlib.sha256(memory).digest()
        if digest not in self._arrays:
            self._arrays[digest] = self._send(memory.tobytes())
        return self._arrays[digest]

    def _send(self, data: bytes) -> Any:
        # As a task's result, the data can be made again when a worker dies. Scattered data would be lost.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(writable, data, pure=False)


def writable(data: bytes) -> np.ndarray[Any, Any]:
    """Numba would compile again for read-only arrays."""
    return np.frombuffer(data, np.uint8).copy()


def run_task(common: Any, arrays: list[Any], task: bytes, halt_event: str) -> Any:
    """On a worker: run one task, and pass on the signal to stop."""
    from distributed import Event, get_client

    function, shared = pickle.loads(common, buffers=arrays)
    halted, finished = Event(halt_event, get_client()), threading.Event()
    stop = np.array([halted.is_set()], np.uint8)

    def watch() -> None:
        while not finished.wait(WATCH_SECONDS):
            stop[0] = halted.is_set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        return function(shared, pickle.loads(task), stop)
    finally:
        finished.set()
