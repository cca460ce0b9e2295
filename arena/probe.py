"""Trying out another library's game in a child process, before this one risks it."""

import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from arena.errors import InputError

MEMORY_MIB = 256
CPU_SECONDS = 3
WALL_SECONDS = 120
"""Only a child that hangs without computing meets this limit."""

_REFUSED, _TOO_LARGE = 3, 4


def try_out(build: Callable[[], object], what: str) -> None:
    """Raise `InputError` if `build` does, or if it crashes or needs too much memory or time.

    A library's options have no stated ranges, and a product of modest ones can be huge, so only a
    trial can tell. `what` names the game and its options. Where this process cannot fork, as in a
    confined agent, nothing is tried.
    """
    if sys.platform == "win32":
        return
    reading, writing = os.pipe()
    with os.fdopen(reading, encoding="utf-8", errors="replace") as pipe:
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                child = os.fork()
            if child == 0:
                _build_and_exit(build, writing)
        except OSError:
            return
        finally:
            os.close(writing)
        refusal = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == _REFUSED:
        raise InputError(refusal)
    if status in (_TOO_LARGE, -signal.SIGXCPU, -signal.SIGALRM):
        raise InputError(
            f"{what} is too large: setting it up takes over {MEMORY_MIB} MiB or {CPU_SECONDS} s, "
            "the limits. Choose smaller options."
        )
    if status != 0:
        raise InputError(f"{what} crashes while it is set up. Choose other options.")


def _build_and_exit(build: Callable[[], object], pipe: int) -> NoReturn:
    status = 1
    try:
        _limit_this_process()
        build()
        status = 0
    except MemoryError:
        status = _TOO_LARGE
    except InputError as error:
        os.write(pipe, str(error).encode(errors="replace"))
        status = _REFUSED
    finally:
        os._exit(status)


def _limit_this_process() -> None:
    """Set the limits, and silence what the library prints."""
    import faulthandler
    import resource

    faulthandler.disable()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(WALL_SECONDS)
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: CPU_SECONDS}
    with suppress(FileNotFoundError):  # only Linux tells, and only Linux enforces this limit
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        limits[resource.RLIMIT_AS] = pages * resource.getpagesize() + (MEMORY_MIB << 20)
    for kind, limit in limits.items():
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))
