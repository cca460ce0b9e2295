"""Confining a freshly forked process."""

import os
import platform
import resource
import struct
import sys
from functools import cache
from pathlib import Path

from arena import limits
from arena.hosting.sandbox import access_times
from arena.hosting.sandbox.adapt import adapt_python
from arena.hosting.sandbox.kernel import landlock, libc, seccomp
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.public import public_paths

_ABOUT_ITSELF = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")
_THREAD_STACK = 8 * limits.MIB
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITIES_3 = 0x20080522
_DAC_READ_SEARCH = 1 << 2


def obstacle() -> str | None:
    """Why this machine plainly cannot confine. `self_test` has the last word."""
    if sys.platform != "linux":
        return "it takes Linux"
    if platform.machine() not in seccomp.MACHINES or sys.maxsize < 2**32:
        return "it takes a 64-bit Python on x86-64 or arm64"
    if landlock.is_turned_off():
        return "Landlock is turned off. Add landlock to the kernel's lsm= boot parameter"
    if not landlock.version():
        return "the kernel has no Landlock, which came with Linux 5.13"
    return None


def prepare(policy: Policy) -> None:
    """Work out before a fork what `confine` needs, so that no child does it again."""
    _rights(policy)
    access_times.namespaces()
    seccomp.common_part(policy)


def confine(scratch: Path, policy: Policy) -> None:
    """Confine this process for good. It must have one thread: an earlier one would stay free.

    It leaves some descriptors open, which must stay so. Call it after closing the others.
    """
    access_times.enter()
    libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    own = landlock.WRITE | landlock.EXECUTE if policy.processes else landlock.WRITE
    rights = _rights(policy) | {str(scratch): own}
    if not policy.confines_children:  # Its limits would bind every agent that it forks.
        _set_limits(policy, descriptors=limits.OPEN_FILES + len(rights))
    landlock.restrict(rights)
    _drop_capabilities()
    seccomp.restrict(policy)
    if not policy.executable:
        adapt_python(scratch)


@cache
def _rights(policy: Policy) -> dict[str, int]:
    run = landlock.READ | landlock.EXECUTE
    # A program is started by the system's dynamic loader, which lies among the libraries.
    rights = dict.fromkeys(public_paths(), run if policy.executable else landlock.READ)
    about_processes = ("/proc",) if policy.confines_children else _ABOUT_ITSELF
    for paths, more in (
        ((*about_processes, *policy.readable), landlock.READ),
        (policy.executable, run),
        ((os.devnull, *policy.writable), landlock.WRITE),
    ):
        for path in paths:
            rights[path] = rights.get(path, 0) | more
    return rights


def _set_limits(policy: Policy, descriptors: int) -> None:
    wanted = {
        resource.RLIMIT_FSIZE: policy.resources.scratch,
        resource.RLIMIT_NOFILE: descriptors,
        resource.RLIMIT_CORE: 0,
    }
    # `Children` watches what is really held. This limit only gives a Python agent that asks for
    # far too much a MemoryError, with its traceback. Other runtimes ask for more than they use.
    if not policy.executable:
        with open("/proc/self/statm", "rb", 0) as file:  # noqa: PTH123
            inherited = int(file.read().split()[5]) * resource.getpagesize()
        stacks = limits.THREADS * max(_THREAD_STACK, resource.getrlimit(resource.RLIMIT_STACK)[0])
        wanted[resource.RLIMIT_DATA] = inherited + policy.resources.memory + stacks
    for kind, most in wanted.items():
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))


def _drop_capabilities() -> None:
    """Root could raise its limits again. It keeps only the right to read what Landlock allows."""
    header = struct.pack("Ii", _CAPABILITIES_3, 0)
    try:
        libc.call("capset", header, struct.pack("6I", *[_DAC_READ_SEARCH] * 2, 0, 0, 0, 0))
    except PermissionError:  # it never had that right
        libc.call("capset", header, bytes(24))
