"""The few calls of Linux's C library that Python does not offer."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

_CLOSE_RANGE = 436


@cache
def _functions() -> dict[str, Any]:
    """They are found together, so that a parent's first call finds them for all its children."""
    library = ctypes.CDLL(None, use_errno=True)
    names = ("capset", "mount", "prctl", "sched_getcpu", "setns", "syscall", "unshare")
    return {name: library[name] for name in names}


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call one, and raise its error."""
    values = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = _functions()[function](*values)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def cpu_clock(pid: int) -> int:
    """The clock that counts the CPU time of all a process's threads, as clock_getcpuclockid."""
    return (~pid << 3) | 2


def close_from(first: int) -> None:
    """Close every descriptor from `first` up, however high the limit on descriptors is.

    A Python that was built without close_range tries each number in turn.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # The call came with Linux 5.9.
            call("syscall", _CLOSE_RANGE, first, 0xFFFFFFFF, 0)
            return
    os.closerange(first, max(map(int, os.listdir("/dev/fd"))) + 1)  # noqa: PTH208
