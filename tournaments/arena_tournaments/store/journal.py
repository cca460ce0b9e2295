"""Choosing how SQLite guards a results file against a kill, from the kind of disk that it is on."""

from pathlib import Path

_LOCAL = {"bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}
_MOUNTS = Path("/proc/self/mounts")


def journal_mode(path: Path) -> str:
    """A write-ahead log lets viewers read without delaying the run, but needs shared memory.

    That breaks on a network folder, so only Linux's local file systems get one.
    """
    try:
        mounts = _MOUNTS.read_text(errors="surrogateescape").splitlines()
    except OSError:
        return "DELETE"
    kinds = {Path(line.split()[1].replace("\\040", " ")): line.split()[2] for line in mounts}
    kind = next((kinds[folder] for folder in path.resolve().parents if folder in kinds), None)
    return "WAL" if kind in _LOCAL else "DELETE"
