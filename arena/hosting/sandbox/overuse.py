"""Measuring from outside what a confined process holds, for the limits that the kernel lacks."""

import itertools
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import limits
from arena.hosting.sandbox.kernel.libc import cpu_clock
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.scratch import was_used

MAP_LOOKS, MAP_CPU_SECONDS = 40, 0.1
"""A process's map is slow to read. It is read when its files or shared memory seem to change,
and otherwise after this many looks or this much of the process's CPU time."""

_ENDED = (ProcessLookupError, FileNotFoundError, PermissionError)
_FORKED_BUT_NOT_EXECUTED = 0x40
_NAMES = b"RssAnon", b"VmSwap", b"VmPTE", b"VmSize", b"VmData", b"Threads"
_FIELD = re.compile(
    rb"\n(RssAnon|RssFile|RssShmem|VmSwap|VmPTE|VmSize|VmData|VmHWM|Threads):\s+(\d+)"
)


class Status(NamedTuple):
    """What the kernel says of one process. Sizes are in bytes."""

    held: int
    """Its private memory, resident or swapped out, and its page tables."""
    mapped: int
    """Its mappings of files and shared memory, and the address space that it only reserves."""
    threads: int
    peak: int = 0
    """The most that it has had resident, less the files and shared memory that are so now."""


def read_status(pid: int) -> Status:
    """A process that has ended has nothing."""
    fields = _read_fields(pid)
    anonymous, swapped, tables, size, data, threads = (int(fields.get(n, 0)) for n in _NAMES)
    peak, files, shared = (int(fields.get(n, 0)) for n in (b"VmHWM", b"RssFile", b"RssShmem"))
    held, mapped = anonymous + swapped + tables, size - data
    return Status(1024 * held, 1024 * mapped, threads, 1024 * (peak - files - shared))


def peak_memory(pid: int) -> int | None:
    """The peak of a living process since it last executed a program."""
    return 1024 * int(_read_fields(pid).get(b"VmHWM", 0)) or None


def read_stat(pid: int) -> list[bytes]:
    """The fields of a process's stat file from its state on, or none if it has gone."""
    with suppress(OSError), open(f"/proc/{pid}/stat", "rb", 0) as file:  # noqa: PTH123
        return file.read().rpartition(b")")[2].split()
    return []


def _read_fields(pid: int) -> dict[bytes, bytes]:
    with suppress(*_ENDED), open(f"/proc/{pid}/status", "rb", 0) as file:  # noqa: PTH123
        return dict(_FIELD.findall(file.read()))
    return {}


class Holdings:
    """The memory, threads and disk space of one confined process, and of any that it started."""

    def __init__(self, pid: int, scratch: Path, policy: Policy) -> None:
        self._pid, self._scratch, self._policy = pid, scratch, policy
        # A forked agent shares the memory of its parent, which depends on who else has played.
        start = read_status(pid)
        self._inherited, self._mapped = start.held, start.mapped
        self.held = 0
        """The bytes of memory at the last look."""
        self._looks = 0
        self._cpu = self._cpu_at_map = 0.0
        self._shared_mappings = 0
        self._mapped_files: set[int] = set()

    def overuse(self) -> str | None:
        """What it has too much of, if anything."""
        resources, cpu_before = self._policy.resources, self._cpu
        with suppress(OSError):
            self._cpu = time.clock_gettime(cpu_clock(self._pid))
        self._looks += 1
        if self._cpu == cpu_before and self._looks < MAP_LOOKS and not self._policy.processes:
            return None  # It has not run since the last look.
        self._notice_exec()
        pids = _group(self._pid) if self._policy.processes else [self._pid]
        statuses = [read_status(pid) for pid in pids]
        if any(status.threads > 1 and not status.mapped for status in statuses):
            # Such a process hides its memory and its files. It also looks so as it dies.
            pids = [_living_thread(pid) for pid in pids]
            statuses = [read_status(pid) for pid in pids]
        held, mapped, threads, _ = map(sum, zip(Status(0, 0, 0), *statuses, strict=True))
        if threads > limits.THREADS:
            return f"it started over {limits.THREADS} threads, the limit"
        is_due = self._looks >= MAP_LOOKS or self._cpu - self._cpu_at_map > MAP_CPU_SECONDS
        if is_due or mapped != self._mapped:
            self._mapped, self._looks, self._cpu_at_map = mapped, 0, self._cpu
            self._read_maps(pids)
        self.held = held - self._inherited
        # With the peak, it is no matter of luck whether a look falls on a brief excess.
        peak = max((status.peak for status in statuses), default=0) - self._inherited
        shared = self._shared_mappings * resources.shared_mapping
        if max(self.held + shared, peak) > resources.memory:
            return f"it held over {limits.in_mib(resources.memory)} of memory, the limit"
        return self.overuse_of_disk(pids) if was_used(self._scratch) else None

    def _notice_exec(self) -> None:
        """A program gives up the memory that it inherited when it is executed."""
        if self._inherited and self._policy.executable:
            fields = read_stat(self._pid)
            if fields and not int(fields[6]) & _FORKED_BUT_NOT_EXECUTED:
                self._inherited = 0

    def peak_so_far(self) -> int | None:
        """The peak memory of a living program. What its parent hears includes the time before."""
        if self._policy.executable and not self._policy.processes:
            return peak_memory(self._pid)
        return None

    def own_part(self, peak: int) -> int:
        """A peak of resident memory, less what the process inherited."""
        return max(0, peak - self._inherited)

    def overuse_of_disk(self, pids: list[int]) -> str | None:
        """What is too much in its scratch folder, and in deleted files that these pids hold."""
        most = self._policy.resources.scratch
        try:
            every = itertools.chain(_sizes_in(self._scratch), self._deleted_sizes(pids))
            sizes = list(itertools.islice(every, limits.SCRATCH_FILES + 1))
        except OSError as error:
            return f"its scratch folder cannot be measured: {error.strerror}"
        if len(sizes) > limits.SCRATCH_FILES:
            return f"it made over {limits.SCRATCH_FILES:,} files, the limit"
        if sum(sizes) > most:
            return f"it wrote over {limits.in_mib(most)} to disk, the limit"
        return None

    def _read_maps(self, pids: list[int]) -> None:
        """Find the mappings whose size is hidden: shared memory, and deleted files."""
        shared, self._mapped_files = set(), set()
        for pid in pids:
            maps = b""
            with suppress(*_ENDED):
                maps = Path(f"/proc/{pid}/maps").read_bytes()
            if b"(deleted)" not in maps:
                continue
            for line in maps.split(b"\n"):
                if line.endswith(b" /dev/zero (deleted)"):
                    shared.add(line.split()[4])
                elif line.endswith(b"(deleted)") and bytes(self._scratch) in line:
                    self._mapped_files.add(int(line.split()[4]))
        self._shared_mappings = len(shared)

    def _deleted_sizes(self, pids: list[int]) -> Iterator[int]:
        """A deleted file takes its room for as long as it is open or mapped."""
        sizes = {}
        for pid in pids:
            with suppress(*_ENDED):
                for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                    with suppress(FileNotFoundError):
                        if (status := descriptor.stat()).st_nlink == 0:
                            sizes[status.st_ino] = status.st_size
        if hidden := self._mapped_files - sizes.keys():
            # One that is only mapped may be as large as any file can be. It may also have been
            # closed and unmapped a moment ago, so look again.
            self._read_maps(pids)
            sizes |= dict.fromkeys(hidden & self._mapped_files, self._policy.resources.scratch)
        yield from sizes.values()


def _group(leader: int) -> list[int]:
    """The processes of a group. Confinement lets none of them leave it."""
    members = []
    for name in os.listdir("/proc"):  # noqa: PTH208
        with suppress(*_ENDED):
            if name.isdigit() and os.getpgid(int(name)) == leader:
                members.append(int(name))
    return members


def _living_thread(pid: int) -> int:
    """A thread through which /proc shows a process whose main thread has ended."""
    with suppress(*_ENDED):
        for task in Path(f"/proc/{pid}/task").iterdir():
            if read_status(int(task.name)).mapped:
                return int(task.name)
    return pid


def _sizes_in(scratch: Path) -> Iterator[int]:
    folders = [str(scratch)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_symlink():  # Only Arena can make one, to a submission's file.
                    continue
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
