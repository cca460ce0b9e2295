"""A seccomp filter that allows only the system calls that computing and plain files need.

It closes what Landlock leaves open: sockets, new processes, signals, ptrace, io_uring, chmod.
"""

import ctypes
import errno
import os
import platform
import struct
from functools import cache
from typing import NamedTuple

from arena.hosting.sandbox.libc import call
from arena.hosting.sandbox.syscalls import NUMBERS

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""The column in `NUMBERS`, and the kernel's name for the architecture."""

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
_CLONE3 = 435
_ALL = 0xFFFFFFFF
_THREAD = 0x10000 | 0x400  # CLONE_THREAD and CLONE_FILES
_TRUNCATE, _UNNAMED = 0o1000, 0o20000000  # O_TRUNC and O_TMPFILE


class Only(NamedTuple):
    """Allows a call only when one of its arguments, under a mask, has one of these values."""

    argument: int
    values: tuple[int, ...]
    mask: int = _ALL


def _conditions(pid: int) -> dict[str, Only]:
    # Before Landlock 3, opening a file to read it could truncate it. An unnamed file would be
    # missed by the watch on the scratch folder.
    modes = (0, 1, 2, _TRUNCATE | 1, _TRUNCATE | 2), _TRUNCATE | _UNNAMED | 3
    return {
        "open": Only(1, *modes),
        "openat": Only(2, *modes),
        "clone": Only(0, (_THREAD,), _THREAD),
        "kill": Only(0, (pid,)),
        "tgkill": Only(0, (pid,)),
        "prlimit64": Only(0, (0,)),
        "sched_getaffinity": Only(0, (0, pid)),
        # Duplicating, flags and locks; not F_SETOWN, which aims a signal at any process.
        "fcntl": Only(1, (0, 1, 2, 3, 4, 5, 6, 7, 1030)),
        # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
        "ioctl": Only(1, (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)),
    }


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _guarded(number: int, only: Only) -> bytes:
    count = len(only.values)
    return b"".join(
        [
            _op(_IF_EQUAL, number, 0, count + 4),
            _op(_LOAD, 16 + 8 * only.argument),
            _op(_AND, only.mask),
            *(_op(_IF_EQUAL, value, count - index) for index, value in enumerate(only.values)),
            _op(_RETURN, _FAIL | errno.EPERM),
            _op(_RETURN, _ALLOW),
        ]
    )


@cache
def _numbers() -> dict[str, int]:
    column = MACHINES[platform.machine()][0]
    return {name: number for name, row in NUMBERS.items() if (number := row[column]) is not None}


@cache
def unconditional() -> bytes:
    """The start of the filter, which is the same for every process."""
    guarded = _conditions(0)
    free = [number for name, number in _numbers().items() if name not in guarded]
    return b"".join(
        [
            _op(_LOAD, 4),
            _op(_IF_EQUAL, MACHINES[platform.machine()][1], 1),
            _op(_RETURN, _KILL),
            _op(_LOAD, 0),
            *(_op(_IF_EQUAL, number, len(free) - index) for index, number in enumerate(free)),
            _op(_IF_AT_LEAST, 0, 1, 1),
            _op(_RETURN, _ALLOW),
        ]
    )


def restrict() -> None:
    """Apply the filter to this thread, and so to every thread that it starts."""
    numbers, conditions = _numbers(), _conditions(os.getpid())
    program = b"".join(
        [
            unconditional(),
            *(_guarded(numbers[name], conditions[name]) for name in conditions if name in numbers),
            # The C library falls back from a newer call to an older one only on ENOSYS.
            _op(_IF_AT_LEAST, _CLONE3, 0, 1),
            _op(_RETURN, _FAIL | errno.ENOSYS),
            _op(_RETURN, _FAIL | errno.EPERM),
        ]
    )
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    header = struct.pack("HP", len(program) // 8, address)
    call("prctl", _PR_SET_SECCOMP, _FILTER_MODE, header, 0, 0)
