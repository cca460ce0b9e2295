"""Confining a freshly forked process."""

import os
import platform
import resource
import struct
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from arena import limits
from arena.catalogue.locations import library_folders, location
from arena.catalogue.registry import registry
from arena.hosting.sandbox import landlock, libc, seccomp

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
)
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITIES_3 = 0x20080522
_DAC_READ_SEARCH = 1 << 2


def obstacle() -> str | None:
    """Why this machine plainly cannot confine. `self_test` has the last word."""
    if sys.platform != "linux":
        return "it takes Linux"
    if platform.machine() not in seccomp.MACHINES or sys.maxsize < 2**32:
        return "it takes a 64-bit Python on x86-64 or arm64"
    if not landlock.version():
        return "the kernel has no Landlock, which came with Linux 5.13"
    return None


@cache
def public_paths() -> dict[Path, int]:
    plugins = filter(None, map(location, registry().distributions))
    readable = [*map(Path, _SYSTEM), Path(sys.base_prefix, "lib"), *library_folders(), *plugins]
    return dict.fromkeys(readable, landlock.READ) | {Path(os.devnull): landlock.WRITE}


def confine(scratch: Path, readable: Sequence[Path]) -> None:
    """Confine this process for good. It must have one thread: an earlier one would stay free."""
    size = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, size + limits.MEMORY),
        (resource.RLIMIT_FSIZE, limits.SCRATCH),
        (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))
    libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    own = dict.fromkeys(readable, landlock.READ) | {scratch: landlock.WRITE}
    landlock.restrict(public_paths() | own)
    _drop_capabilities()
    seccomp.restrict()


def _drop_capabilities() -> None:
    """Root could raise its limits again. It keeps only the right to read what Landlock allows."""
    header = struct.pack("Ii", _CAPABILITIES_3, 0)
    try:
        libc.call("capset", header, struct.pack("6I", *[_DAC_READ_SEARCH] * 2, 0, 0, 0, 0))
    except PermissionError:  # it never had that right
        libc.call("capset", header, bytes(24))
