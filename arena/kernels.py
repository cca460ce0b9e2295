"""Compiling with numba. Importing this is slow, so only modules that hold kernels do."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(signature: Any = None, **options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached on disk wherever there is a folder to write to.

    Give a signature to every kernel that Python calls. It is then compiled when its module is
    imported, before a host forks and confines the agents that use it, and outside their time.
    """

    def compile_(function: F) -> F:
        # numba checks only the kernel's own file, so it would go on running the old code of a
        # callee or a constant from another. It names the cache after the function.
        function.__qualname__ += f"_{_fingerprint(function.__module__.partition('.')[0])}"
        try:
            return cast(F, numba.njit(signature, cache=True, **options)(function))
        except RuntimeError:  # numba found no writable folder
            return cast(F, numba.njit(signature, **options)(function))

    return compile_


@cache
def _fingerprint(package: str) -> str:
    """A hash of all that a package's kernels can call: its own source, and `arena.task`."""
    files = [Path(__file__).with_name("task.py")]
    if package != "arena":
        for folder in getattr(sys.modules.get(package), "__path__", ()):
            files += sorted(Path(folder).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
