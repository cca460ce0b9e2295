"""How much more memory this process and its children can have."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_GROUPS = Path("/sys/fs/cgroup")
_VERSION_2 = "memory.max", "memory.current", "inactive_file", "active_file"
_VERSION_1 = (
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    "total_inactive_file",
    "total_active_file",
)


def available_memory() -> int:
    """The bytes that are free or can be freed, in the machine and in any container around it.

    Where the system does not say, there is no bound.
    """
    try:
        machine = 1024 * _field(Path("/proc/meminfo"), "MemAvailable:")
    except (OSError, ValueError):
        return sys.maxsize
    return min([machine, *_room_in_control_groups()])


def _room_in_control_groups() -> Iterator[int]:
    lines = []
    with suppress(OSError):
        lines = Path("/proc/self/cgroup").read_text(errors="replace").splitlines()
    for line in lines:
        _, controllers, name = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        limit, usage, *caches = _VERSION_1 if controllers else _VERSION_2
        group = Path(name.lstrip("/"))
        for folder in (_GROUPS / controllers / each for each in (group, *group.parents)):
            with suppress(OSError, ValueError):  # A group without a limit has no number.
                room = int((folder / limit).read_bytes()) - int((folder / usage).read_bytes())
                yield room + sum(_field(folder / "memory.stat", cache) for cache in caches)


def _field(path: Path, name: str) -> int:
    found = re.search(rf"^{name}\s+(\d+)", path.read_text(), re.MULTILINE)
    if found is None:
        raise ValueError(f"{path} has no {name}")
    return int(found[1])
