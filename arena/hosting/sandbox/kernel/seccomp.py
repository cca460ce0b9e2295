"""A seccomp filter that allows only the system calls that computing and plain files need.

It closes what Landlock leaves open: sockets, new processes, signals, ptrace, io_uring, chmod.
"""

import ctypes
import errno
import os
import platform
import struct
from collections.abc import Iterable, Iterator
from functools import cache

from arena.hosting.sandbox.kernel import bpf, landlock, syscalls
from arena.hosting.sandbox.kernel.bpf import ALLOW, KILL, AtLeast, Is, fail
from arena.hosting.sandbox.kernel.libc import call, cpu_clock
from arena.hosting.sandbox.policy import Policy

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""The column in the tables of `syscalls`, and the kernel's name for the architecture."""

Rule = tuple[str, list[Is | AtLeast], int]
"""A call, tests on its arguments, and the action if they all hold. The first such rule decides."""

_PRETEND = fail(0)
_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
_CLONE3 = 435
_THREAD = 0x10000 | 0x400  # CLONE_THREAD and CLONE_FILES
_NAMESPACES_OR_PARENT = 0x7E028000
_TRUNCATE, _UNNAMED = 0o1000, 0o20000000  # O_TRUNC and O_TMPFILE
_SHARED_ANONYMOUS = 0x21
_FROM_OUTSIDE = (9, 15, 19)  # SIGKILL, SIGTERM and SIGSTOP
_CLOCK_CALLS = ("clock_gettime", "clock_getres", "clock_nanosleep")


def _file_rules() -> Iterator[Rule]:
    # Before Landlock 3, opening a file to read it could truncate it. An unnamed file would be
    # missed by the watch on the scratch folder.
    modes = (0, 1, 2, _TRUNCATE | 1, _TRUNCATE | 2), _TRUNCATE | _UNNAMED | 3
    yield "open", [Is(1, *modes)], ALLOW
    yield "openat", [Is(2, *modes)], ALLOW
    # Duplicating and flags are allowed. F_SETOWN is not, since it aims a signal at any process.
    yield "fcntl", [Is(1, (0, 1, 2, 3, 4, 5, 1030))], ALLOW
    # A real lock on a public file could be seen by a rival. No other process shares the scratch
    # folder, and nothing in it needs to reach the disk.
    yield "fcntl", [Is(1, (6, 7))], _PRETEND
    for name in ("flock", "fsync", "fdatasync", "fchmod"):
        yield name, [], _PRETEND
    for name in ("fallocate", "getxattr", "lgetxattr", "listxattr", "llistxattr", "flistxattr"):
        yield name, [], fail(errno.EOPNOTSUPP)
    # These are TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    yield "ioctl", [Is(1, (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451))], ALLOW
    # A connected pair of Unix sockets, as asyncio makes, reaches nobody else. Datagrams could.
    yield "socketpair", [Is(0, (1,)), Is(1, (1, 5), 0xF)], ALLOW


def _process_rules(policy: Policy) -> Iterator[Rule]:
    yield "clone", [Is(0, (_THREAD,), _THREAD)], ALLOW
    yield "prctl", [Is(0, (15, 16))], ALLOW  # These set and get a thread's name.
    # Nobody can measure a shared mapping from outside, so each is counted at this size.
    too_large = AtLeast(1, policy.resources.shared_mapping + 1)
    yield "mmap", [Is(3, (_SHARED_ANONYMOUS,), _SHARED_ANONYMOUS), too_large], fail(errno.ENOMEM)
    yield "mmap", [], ALLOW
    for name in _CLOCK_CALLS:
        yield name, [Is(0, (0,), 0x80000000)], ALLOW  # The system's clocks are not negative.
        yield name, [Is(0, (4,), 4)], ALLOW  # The kernel gives only its own threads' clocks.
    # What looks like a kill or a pause from outside must never be the agent's own doing. A limit
    # on its own CPU time, which is resource 0, would end in SIGKILL too.
    yield "prlimit64", [Is(1, (0,)), AtLeast(2, 1)], fail(errno.EPERM)
    yield "prlimit64", [Is(0, (0,))], ALLOW
    if policy.confines_children:
        yield "prctl", [], ALLOW
        # The pids of its children are not known yet.
        for name in _CLOCK_CALLS:
            yield name, [], ALLOW
    if policy.processes or policy.confines_children:
        yield "clone", [Is(0, (0,), _NAMESPACES_OR_PARENT)], ALLOW
    if policy.processes:
        for name in ("chmod", "fchmodat", "utimensat"):
            yield name, [], _PRETEND
        # make sets its ids to what they already are, before each command that it starts.
        for name in ("setresuid", "setresgid"):
            yield name, [], _PRETEND
    for name, argument in (("kill", 1), ("tgkill", 2)):
        yield name, [Is(argument, _FROM_OUTSIDE)], KILL
        if policy.confines_children or (policy.processes and landlock.scopes_signals()):
            yield name, [], ALLOW


def _own_rules(pid: int) -> Iterator[Rule]:
    """The calls that a process may aim only at itself."""
    for name in ("kill", "tgkill"):
        yield name, [Is(0, (pid,))], ALLOW
    clocks = cpu_clock(0) & bpf.WORD, cpu_clock(pid) & bpf.WORD
    for name in _CLOCK_CALLS:
        yield name, [Is(0, clocks)], ALLOW


@cache
def _numbers() -> dict[str, int]:
    column = MACHINES[platform.machine()][0]
    rows = syscalls.FOR_ALL | syscalls.NEVER_MADE
    rows |= syscalls.TO_EXECUTE | syscalls.TO_START_PROCESSES | syscalls.TO_CONFINE_CHILDREN
    return {name: number for name, row in rows.items() if (number := row[column]) is not None}


def _assemble(rules: Iterable[Rule]) -> bytes:
    numbers = _numbers()
    return b"".join(
        bpf.for_call(numbers[name], tests, action)
        for name, tests, action in rules
        if name in numbers
    )


@cache
def common_part(policy: Policy) -> bytes:
    """The start of the filter, which does not depend on the process's pid."""
    allowed = dict(syscalls.FOR_ALL)
    if policy.executable:
        allowed |= syscalls.TO_EXECUTE
    if policy.processes or policy.confines_children:
        allowed |= syscalls.TO_START_PROCESSES
    if policy.confines_children:
        allowed |= syscalls.TO_CONFINE_CHILDREN
    rules = [*_file_rules(), *_process_rules(policy)]
    ruled = {name for name, _, _ in (*rules, *_own_rules(0))}
    free = [number for name, number in _numbers().items() if name in allowed.keys() - ruled]
    architecture = bpf.check_architecture(MACHINES[platform.machine()][1])
    return architecture + bpf.for_any(free, ALLOW) + _assemble(rules)


def restrict(policy: Policy) -> None:
    """Apply the filter to this thread, and so to every thread and process that it starts."""
    # The C library falls back from a newer call to an older one only on ENOSYS.
    ending = bpf.for_the_rest(_CLONE3, fail(errno.EPERM), fail(errno.ENOSYS))
    program = common_part(policy) + _assemble(_own_rules(os.getpid())) + ending
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    header = struct.pack("HP", bpf.length(program), address)
    call("prctl", _PR_SET_SECCOMP, _FILTER_MODE, header, 0, 0)
