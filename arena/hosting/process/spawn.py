"""Starting Arena's own helper processes, each with a socket to its parent."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from arena.hosting.sandbox.kernel import libc

ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)
"""Matches run side by side, so a library's own threads would only fight for the cores."""

_PR_SET_PDEATHSIG = 1
_DESCRIPTORS = 65_536


def spawn(
    module: str, environment: Mapping[str, str], *arguments: str
) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Call a module's `main` with its end of the socket pair and the arguments.

    It has its own session, so Ctrl-C reaches only the parent. -P keeps the working folder, where
    submissions lie, off its import path. What it prints goes to standard error.
    """
    ours, theirs = socket.socketpair()
    code = (
        f"import socket, sys; from {module} import main; "
        f"main(socket.socket(fileno={theirs.fileno()}), *sys.argv[1:])"
    )
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", code, *arguments],
            env={**environment, **ONE_THREAD},
            stdin=subprocess.DEVNULL,
            stdout=2,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    return process, ours


def allow_many_descriptors() -> None:
    """Raise this process's limit on open files as far as it may, since each seat takes three."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def die_with_parent(parent: int) -> None:
    """On Linux, have the kernel kill this process when the thread that started it ends."""
    if sys.platform == "linux":
        libc.call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
