"""Testing that confinement really works on this machine."""

import os
import resource
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from arena.hosting.sandbox.confine import confine, obstacle, prepare
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.scratch import erase, make_scratch


def self_test(root: Path) -> str | None:
    """Confine a child, and have it try what must fail. Gives what went wrong, if anything."""
    if reason := obstacle():
        return reason
    prepare(Policy())
    scratch, parent = make_scratch(root), os.getpid()
    with tempfile.NamedTemporaryFile(dir=root) as secret:
        attempts: dict[str, Callable[[], object]] = {
            "read other files": Path(secret.name).read_bytes,
            "write outside its folder": (root / "escaped").touch,
            "open a socket": lambda: socket.socket(socket.AF_UNIX),
            "start a process": lambda: os.fork() or os._exit(0),
            "signal its parent": lambda: os.kill(parent, 0),
            "raise its limits": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1)),
        }
        report, into_report = os.pipe()
        if (pid := os.fork()) == 0:
            try:
                os.write(into_report, _try_confined(scratch, attempts).encode())
            finally:
                os._exit(0)
        os.close(into_report)
        with os.fdopen(report) as pipe:
            verdict = pipe.read()
        os.waitpid(pid, 0)
    erase(scratch)
    return None if verdict == "confined" else verdict or "the test process died"


def _try_confined(scratch: Path, attempts: dict[str, Callable[[], object]]) -> str:
    try:
        confine(scratch, Policy())
        (scratch / "note").write_bytes(Path(__file__).read_bytes())
    except (OSError, ValueError) as error:
        return f"the kernel refused: {error}"
    for name, attempt in attempts.items():
        try:
            attempt()
        except (PermissionError, ValueError):
            continue
        return f"a confined process could still {name}"
    return "confined"
