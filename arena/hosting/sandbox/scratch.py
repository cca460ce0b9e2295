"""An agent's scratch folder, and the limits that the kernel cannot enforce for us."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena import limits


def make_scratch(root: Path) -> Path:
    """An empty folder. Its time is set to 0, so that one stat tells whether it was ever used."""
    scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=root))
    os.utime(scratch, (0, 0))
    return scratch


def overuse(pid: int, scratch: Path) -> str | None:
    """What a confined process has too much of, if anything."""
    threads = Path(f"/proc/{pid}/task").stat().st_nlink - 2
    if threads > limits.THREADS:
        return f"it started over {limits.THREADS} threads, the limit"
    if scratch.stat().st_mtime == 0:
        return None
    try:
        sizes = list(itertools.islice(_sizes(pid, scratch, threads), limits.SCRATCH_FILES + 1))
    except OSError as error:
        return f"its scratch folder cannot be measured: {error.strerror}"
    if len(sizes) > limits.SCRATCH_FILES:
        return f"it made over {limits.SCRATCH_FILES:,} files, the limit"
    if sum(sizes) > limits.SCRATCH:
        return f"it wrote over {limits.in_mib(limits.SCRATCH)} to disk, the limit"
    return None


def _sizes(pid: int, scratch: Path, threads: int) -> Iterator[int]:
    folders = [str(scratch)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)

    # A deleted file takes its room for as long as it is open or mapped.
    held = {}
    maps = b""
    with suppress(ProcessLookupError, FileNotFoundError, PermissionError):  # it has just ended
        maps = Path(f"/proc/{pid}/maps").read_bytes()
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                if (status := descriptor.stat()).st_nlink == 0:
                    held[status.st_ino] = status.st_size
    if not maps and threads > 1:
        raise OSError(0, "its main thread has ended")
    for line in maps.splitlines():
        if line.endswith(b"(deleted)") and bytes(scratch) in line:
            held.setdefault(int(line.split()[4]), limits.SCRATCH // 2)  # its size is hidden
    yield from held.values()


def erase(folder: Path) -> None:
    """Remove a folder without recursion, however deep or locked an agent has made it."""
    with suppress(OSError):
        folder.rmdir()  # most are never used
        return
    names = (f".erased-{os.getpid()}-{number}" for number in itertools.count())
    with suppress(OSError):
        while paths := list(folder.iterdir()):
            for path in paths:
                if path.is_symlink() or not path.is_dir():
                    path.unlink()
                    continue
                path.chmod(0o700)
                for inner in path.iterdir():
                    if inner.is_dir() and not inner.is_symlink():
                        inner.chmod(0o700)
                    inner.rename(folder / next(n for n in names if not (folder / n).exists()))
                path.rmdir()
        folder.rmdir()
