"""Compiling with numba. Importing this is slow, so only modules that hold kernels do."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(signature: Any = None, **options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached on disk wherever there is a folder to write to.

    Give a signature to every kernel that Python calls. It is then compiled when its module is
    imported, before a host forks and confines the agents that use it, and outside their time.
    """

    def compile_(function: F) -> F:
        try:
            return cast(F, numba.njit(signature, cache=True, **options)(function))
        except RuntimeError:  # numba found no writable folder
            return cast(F, numba.njit(signature, **options)(function))

    return compile_
