"""Ctrl-C. During a search, the first one asks for the best result so far; otherwise it interrupts."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING

import duckdb

if TYPE_CHECKING:
    from sqlmine.udfs.job import Job

SEARCHES: list["Job"] = []
CANCELLERS: list[Callable[[], None]] = []


@contextmanager
def searching(job: "Job") -> Iterator[None]:
    SEARCHES.append(job)
    try:
        yield
    finally:
        SEARCHES.remove(job)
        job.finish()


@contextmanager
def cancelled_by(cancel: Callable[[], None]) -> Iterator[None]:
    """Call `cancel` on a Ctrl-C that interrupts. Python raises that in the main thread alone."""
    CANCELLERS.append(cancel)
    try:
        yield
    finally:
        CANCELLERS.remove(cancel)


def halt_searches() -> bool:
    """Ask each search to stop, and return whether any had not been asked. If none, cancel the calls."""
    any_running = any(not job.stop[0] for job in SEARCHES)
    for job in SEARCHES.copy():
        job.interrupt()
    if not any_running:
        for cancel in CANCELLERS.copy():
            cancel()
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
    ours, pressed = heed_interrupts(), threading.Event()
    try:
        with cancelled_by(pressed.set):
            yield
    except (RuntimeError, duckdb.Error):  # DuckDB's forms of an interrupt.
        if pressed.is_set():
            raise KeyboardInterrupt from None
        raise
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
