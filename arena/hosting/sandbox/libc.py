"""The few calls of Linux's C library that Python does not offer."""

import ctypes
import os
from functools import cache
from typing import Any


@cache
def _functions() -> dict[str, Any]:
    """All at once, so that a template's first call finds them for all its children."""
    library = ctypes.CDLL(None, use_errno=True)
    return {name: library[name] for name in ("capset", "prctl", "syscall")}


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call one, and raise its error."""
    values = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = _functions()[function](*values)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
