"""An agent's scratch folder, and the disk under it."""

import itertools
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from arena import limits


def make_scratch(root: Path) -> Path:
    """An empty folder. Its time is set to 0, so that one stat tells whether it was ever used."""
    scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=root))
    os.utime(scratch, (0, 0))
    return scratch


def was_used(scratch: Path) -> bool:
    """Whether anything was ever made in a scratch folder. An unconfined agent may remove it."""
    try:
        return scratch.stat().st_mtime != 0
    except OSError:
        return True


def disk_is_full(folder: Path) -> bool:
    """Whether the disk under a folder is so nearly full that an ordinary write may have failed."""
    try:
        disk = os.statvfs(folder)
    except OSError:
        return False
    margin = min(4 * limits.MIB, disk.f_blocks * disk.f_frsize // 20)
    return disk.f_bavail * disk.f_frsize < margin or (disk.f_files > 0 and disk.f_favail == 0)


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
