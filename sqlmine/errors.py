"""The one error that users see, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from typing import Any


class SqlmineError(ValueError):
    """Something is wrong with a call's input. The message is one line and names the cause."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists the first few."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    if nearest := get_close_matches(name.lower(), by_lower, n=1):
        return f" Did you mean {by_lower[nearest[0]]!r}?"
    shown = [repr(candidate) for candidate in by_lower.values()]
    return f" There are: {', '.join(shown[:8])}{', ...' if len(shown) > 8 else '.'}" if shown else ""


def import_extra(module: str, extra: str) -> Any:
    """Import a library that only one of sqlmine's extras installs."""
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise SqlmineError(
            f"This needs {library}: install it, or sqlmine with its extra '{extra}'."
        ) from None
