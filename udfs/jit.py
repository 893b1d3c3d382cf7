"""The Numba decorators, declared once, and the cache behind them.

`kernel` is for functions that Python calls. `helper` and `lean` are for functions that kernels call:
they compile faster, and stay plain Python functions when a test calls them.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import intrinsic, overload, register_jitable

from sqlmine.udfs.arrays import Stop

Function = TypeVar("Function", bound=Callable[..., Any])

SHARED_FOLDER = Path(__file__).parent
FLAGS = {"error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def cache_folder(source_folder: Path) -> str | None:
    """Where a folder's kernels are cached, or None if nowhere is writable.

    Numba notices edits to a kernel's own file only, so the name is a hash of all that it can call.
    """
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    shared = (path for path in SHARED_FOLDER.glob("*.py") if b"sqlmine.udfs.jit" in path.read_bytes())
    for path in sorted({Path(__file__), *shared, *source_folder.glob("*.py")}):
        digest.update(path.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("sqlmine"))
    folder = root / f"{source_folder.name}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return str(folder) if os.access(folder, os.W_OK) else None


def kernel(function: Function) -> Function:
    """Compile at first use and cache. The kernel is serial and releases the GIL."""
    folder = cache_folder(Path(str(sys.modules[function.__module__].__file__)).parent)
    # Numba reads this setting while decorating; other users of Numba must keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        return cast(Function, numba.njit(nogil=True, cache=folder is not None, **FLAGS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def helper(function: Function) -> Function:
    """Let kernels call this function."""
    return cast(Function, register_jitable(**FLAGS)(function))


def lean(function: Function) -> Function:
    """A helper without reference counting, for hot loops. It can neither allocate nor return an array."""
    return cast(Function, register_jitable(_nrt=False, **FLAGS)(function))


def inlined(function: Function) -> Function:
    """A lean helper that is compiled into its callers, for short work on large tuples of arrays."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True, **FLAGS)(function))


def vectorised(function: Function) -> Function:
    """A lean helper whose sums of floats may be taken in any order, which lets them use SIMD."""
    return cast(Function, register_jitable(_nrt=False, fastmath={"reassoc"}, **FLAGS)(function))


def instruction(signature: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """In kernels, replace a function of one argument by the LLVM code that `emit` writes."""

    def decorate(function: Function) -> Function:
        native = intrinsic(lambda _context, _value: (signature, emit))
        overload(function, strict=False, jit_options={"_nrt": False})(lambda _: lambda value: native(value))
        return function

    return decorate


def emit_atomic_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.trunc(
        builder.load_atomic(array.data, "monotonic", 1), context.get_value_type(numba.boolean)
    )


@instruction(numba.boolean(numba.uint8[::1]), emit_atomic_load)
def stopped(stop: Stop) -> bool:
    """Whether to end the search now. The load is atomic, or the compiler could hoist it out of a loop."""
    return bool(stop[0])
