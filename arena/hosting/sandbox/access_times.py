"""Keeping files' access times still, since an agent could note things in them for a later match."""

import os
import struct
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.hosting.sandbox.kernel.libc import call
from arena.hosting.sandbox.public import public_paths

_NEW_MOUNTS, _NEW_USER = 0x20000, 0x10000000
_BIND, _RECURSIVE, _SLAVE = 0x1000, 0x4000, 0x80000
_MOUNT_SETATTR, _WORKING_FOLDER, _WITH_SUBMOUNTS = 442, -100, 0x8000
_READ_ONLY, _NO_ACCESS_TIMES, _ANY_ACCESS_TIMES = 0x1, 0x10, 0x70
_TOOLS = ("usr/bin", "usr/share", "usr/local/bin", "usr/local/share", "etc/java*")
"""What a running program may read of the system, besides the public paths."""

_entered = False


def forget_reads(folder: str) -> None:
    """Make Arena's own copy of some files look unread again, if reading can have marked them."""
    if len(namespaces()) == 1:  # Without a user namespace, the view keeps no access times at all.
        return
    for parent, _, names in os.walk(folder, topdown=False):
        for path in (*(Path(parent, name) for name in names), Path(parent)):
            with suppress(OSError):
                written = path.lstat().st_mtime_ns
                os.utime(path, ns=(written, written), follow_symlinks=False)


def read_without_trace(path: str) -> bytes:
    """Read a file that this user owns, and leave its access time alone."""
    with os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_NOATIME", 0)), "rb") as file:
        return file.read()


@cache
def namespaces() -> tuple[str, ...]:
    """Make a view of the files in which reading changes nothing, for `enter`.

    It takes root, or a machine that lets ordinary users make namespaces. Elsewhere there is none.
    """
    report, into_report = os.pipe()
    done, into_done = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.close(into_done)
            os.write(into_report, _make_namespaces().encode())
            os.read(done, 1)
        finally:
            os._exit(0)
    os.close(into_report)
    os.close(done)
    try:
        # This process keeps them open for as long as it lives. Its children reach them by path.
        kinds = os.read(report, 64).decode().split()
        held = [os.open(f"/proc/{pid}/ns/{kind}", os.O_RDONLY) for kind in kinds]
    except OSError:
        held = []
    finally:
        os.close(report)
        os.close(into_done)
        os.waitpid(pid, 0)
    return tuple(f"/proc/{os.getpid()}/fd/{descriptor}" for descriptor in held)


def enter() -> None:
    """Move this process, which must have one thread, into that view."""
    global _entered
    if _entered or not namespaces():
        return
    _entered, folder = True, Path.cwd()
    for descriptor in [os.open(path, os.O_RDONLY) for path in namespaces()]:
        call("setns", descriptor, 0)
        os.close(descriptor)
    os.chdir(folder)


def _make_namespaces() -> str:
    """Gives the kinds of namespace that were made, or raises."""
    with suppress(PermissionError):
        call("unshare", _NEW_MOUNTS)
        call("mount", None, b"/", None, _RECURSIVE | _SLAVE, None)
        _set_flags("/", _NO_ACCESS_TIMES, clear=_ANY_ACCESS_TIMES)
        return "mnt"
    # An ordinary user may not turn access times off, but a read-only mount keeps none either.
    user, group = os.geteuid(), os.getegid()
    readable = [path for path in public_paths() if not path.startswith(("/dev", "/proc", "/sys"))]
    readable += [str(path) for pattern in _TOOLS for path in Path("/").glob(pattern)]
    call("unshare", _NEW_USER | _NEW_MOUNTS)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    call("mount", None, b"/", None, _RECURSIVE | _SLAVE, None)
    for path in readable:
        call("mount", os.fsencode(path), os.fsencode(path), None, _BIND | _RECURSIVE, None)
        _set_flags(path, _READ_ONLY)
    return "user mnt"


def _set_flags(mount: str, flags: int, clear: int = 0) -> None:
    change = struct.pack("QQQQ", flags, clear, 0, 0)
    where = _WORKING_FOLDER, os.fsencode(mount), _WITH_SUBMOUNTS
    call("syscall", _MOUNT_SETATTR, *where, change, len(change))
