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

from arena import limits
from arena.hosting.memory import available_memory
from arena.hosting.sandbox.access_times import forget_reads
from arena.hosting.sandbox.confine import prepare
from arena.hosting.sandbox.ending import Ending, Exit
from arena.hosting.sandbox.overuse import Holdings, read_stat
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.scratch import disk_is_full, erase, make_scratch, was_used

_EXIT_CODE = 49
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM)

WATCH_SECONDS = 0.05
SPARE_MEMORY = 256 * limits.MIB
"""Children that hold more than this must leave the machine as much."""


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
    machine_failure: str | None = None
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
            for path in (*policy.readable, *policy.executable):
                if path.startswith(f"{self._root}/"):
                    forget_reads(path)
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
        killed = _is_killed(pid)
        peak = child.holdings.peak_so_far() if child.holdings else None
        if child.holdings and not child.overuse:  # The match may be shorter than the watch's pace.
            child.overuse = child.holdings.overuse()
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
        if child.holdings:
            ended.memory = peak or child.holdings.own_part(ended.memory)
        if child.overuse:
            return Ending(ended, child.overuse, overused=True)
        ending = Ending(ended, _describe(ended.status, confined=child.holdings is not None))
        ending.killed = killed
        if full:
            ending.full_disk = f"the disk that holds {self._root.parent} is full"
        if child.machine_failure:
            ending.machine_failure = child.machine_failure
        elif killed and child.holdings:
            ending.machine_failure = "an agent was killed from outside, as when memory runs out"
        elif used_disk:
            ending.machine_failure = ending.full_disk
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
        self._spare_the_machine()
        self._next_look = time.monotonic() + WATCH_SECONDS
        return WATCH_SECONDS

    def end_all(self) -> None:
        """End every child, the youngest first, and erase the root folder."""
        for pid in reversed(list(self._children)):
            self.end(pid)
        erase(self._root)

    def _spare_the_machine(self) -> None:
        """Give up this match before the kernel, out of memory, kills whatever it likes."""
        living = {pid: child for pid, child in self._children.items() if child.holdings}
        held = sum(child.holdings.held for child in living.values() if child.holdings)
        if held > SPARE_MEMORY and available_memory() < SPARE_MEMORY:
            for pid, child in living.items():
                child.machine_failure = child.machine_failure or (
                    f"the machine ran out of memory when the agents of one match held "
                    f"{limits.in_mib(held)}. Use fewer seats, a lower --memory or a larger machine"
                )
                _kill(pid)


def _kill(pid: int) -> None:
    """Killing a process that is already ending does not change its status."""
    for kill in (os.killpg, os.kill):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def _is_killed(pid: int) -> bool:
    """Whether SIGKILL or SIGTERM has ended a process. Its streams close before it can be reaped."""
    fields = read_stat(pid)
    return len(fields) > _EXIT_CODE and int(fields[_EXIT_CODE]) in _FROM_OUTSIDE


def _describe(status: int, confined: bool) -> str:
    if status >= 0:
        return f"its process ended with status {status}"
    if confined and -status == signal.SIGSYS:
        return "it sent a signal to kill or stop a process, which confinement forbids"
    return f"its process was ended by a signal: {signal.strsignal(-status)}"
