"""Ctrl-C. During a search, the first one asks for the best result so far; otherwise it interrupts."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlmine.udfs.job import Job

SEARCHES: list["Job"] = []


@contextmanager
def searching(job: "Job") -> Iterator[None]:
    SEARCHES.append(job)
    try:
        yield
    finally:
        SEARCHES.remove(job)
        job.finish()


def halt_searches() -> bool:
    """Ask each search to stop, and return whether any had not been asked before."""
    any_running = any(not job.stop[0] for job in SEARCHES)
    for job in SEARCHES.copy():
        job.interrupt()
    return any_running


def on_interrupt(_signal: int, _frame: FrameType | None) -> None:
    if not halt_searches():
        raise KeyboardInterrupt


def heed_interrupts() -> bool:
    """Take over Ctrl-C, and say so, unless this is not the main thread or the program handles it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return False
    signal.signal(signal.SIGINT, on_interrupt)
    return True


@contextmanager
def graceful_interrupts() -> Iterator[None]:
    """Heed Ctrl-C inside the block."""
    ours = heed_interrupts()
    try:
        yield
    except RuntimeError as failure:  # DuckDB's form of an interrupt.
        if isinstance(failure.__cause__ or failure.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
