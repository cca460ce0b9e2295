"""Watching and ending the processes of agents and builds, however they were launched."""

import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.hosting.sandbox.confine import prepare
from arena.hosting.sandbox.ending import Ending, Exit
from arena.hosting.sandbox.overuse import Holdings
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.scratch import disk_is_full, erase, make_scratch, was_used

WATCH_SECONDS = 0.05


def reap(pid: int) -> Exit:
    """Wait for a child of this process."""
    _, status, usage = os.wait4(pid, 0)
    return Exit(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, _peak(usage))


def _peak(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss if sys.platform == "darwin" else usage.ru_maxrss * 1024


@dataclass
class _Child:
    scratch: Path
    holdings: Holdings | None
    reap: Callable[[int], Exit]
    overuse: str | None = None
    met_full_disk: bool = False


class Children:
    """The living children, each with a scratch folder under `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._children: dict[int, _Child] = {}
        self._next_look = 0.0
        self._disk_was_full = False

    def new_scratch(self, policy: Policy | None) -> Path:
        """Make a scratch folder for a child that is about to be forked, and prepare its policy."""
        if policy:
            prepare(policy)
        self._disk_was_full = disk_is_full(self._root)
        return make_scratch(self._root)

    def add(
        self, pid: int, scratch: Path, policy: Policy | None, reap: Callable[[int], Exit] = reap
    ) -> None:
        """Watch a new process, which is unconfined if it has no policy.

        It must lead a process group. If another process is its parent, `reap` has that one wait.
        """
        holdings = Holdings(pid, scratch, policy) if policy else None
        self._children[pid] = _Child(scratch, holdings, reap, met_full_disk=self._disk_was_full)

    def end(self, pid: int, keep_scratch: bool = False) -> Ending:
        """Kill a process with its group. Its scratch folder is erased, unless a build wants it."""
        child = self._children.pop(pid)
        ended_before = _is_ending(pid)
        _kill(pid)
        try:
            ended = child.reap(pid)
            used_disk = was_used(child.scratch)
            full = child.met_full_disk or disk_is_full(self._root)
            if used_disk and child.holdings and not child.overuse:
                child.overuse = child.holdings.overuse_of_disk([])
        finally:
            if not keep_scratch:
                erase(child.scratch)
        if child.overuse:
            return Ending(ended, child.overuse, overused=True)
        ending = Ending(ended, _describe(ended.status, confined=child.holdings is not None))
        # A confined process cannot send itself these signals.
        if child.holdings and ended_before and -ended.status in (signal.SIGKILL, signal.SIGTERM):
            ending.machine_failure = "its process was killed from outside, as when memory runs out"
        elif full:
            ending.machine_failure = f"the disk that holds {self._root.parent} is full"
        return ending

    def watch(self) -> float | None:
        """Kill those that hold too much. Gives the seconds until this should be called again."""
        if not self._children:
            return None
        if (early := self._next_look - time.monotonic()) > 0:
            return early
        full = disk_is_full(self._root)
        for pid, child in self._children.items():
            child.met_full_disk |= full
            if child.holdings and not child.overuse and (cause := child.holdings.overuse()):
                child.overuse = cause
                _kill(pid)
        self._next_look = time.monotonic() + WATCH_SECONDS
        return WATCH_SECONDS

    def end_all(self) -> None:
        """End every child, the youngest first, and erase the root folder."""
        for pid in reversed(list(self._children)):
            self.end(pid)
        erase(self._root)


def _kill(pid: int) -> None:
    """Killing a process that is already ending does not change its status."""
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def _is_ending(pid: int) -> bool:
    """Whether a process has begun to exit. Its streams close before it can be waited for."""
    exiting = 0x4  # This is the kernel's PF_EXITING.
    try:
        with open(f"/proc/{pid}/stat", "rb", 0) as file:  # noqa: PTH123
            return bool(int(file.read().rpartition(b")")[2].split()[6]) & exiting)
    except OSError:
        return True


def _describe(status: int, confined: bool) -> str:
    if status >= 0:
        return f"its process ended with status {status}"
    if confined and -status == signal.SIGSYS:
        return "it sent a signal to kill or stop a process, which confinement forbids"
    return f"its process was ended by a signal: {signal.strsignal(-status)}"
