"""What every confined process may read: the system's libraries, Python and installed packages."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path

from arena.catalogue.locations import library_folders, location
from arena.catalogue.registry import registry
from arena.entrants.submission import MAIN

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
)


@cache
def public_paths() -> tuple[str, ...]:
    """The real paths, of which none lies within another."""
    named = [*map(Path, _SYSTEM), Path(sys.base_prefix, "lib"), *library_folders()]
    named += filter(None, map(location, registry().distributions))
    named += _linked_packages()
    for folder, modules in python_path_modules().items():
        named += [Path(folder)] if _is_installation(Path(folder)) else map(Path, modules.values())
    paths = {Path(os.path.realpath(path)) for path in named if os.path.exists(path)}  # noqa: PTH110
    return tuple(sorted(str(path) for path in paths if paths.isdisjoint(path.parents)))


@cache
def python_path_modules() -> dict[str, dict[str, str]]:
    """For each folder on PYTHONPATH, the paths of its public modules and packages by name.

    People put their working folder there, with submissions and results in it. So loose modules
    are not public in the working folder or above it, and nor is a package that looks like a
    submission.
    """
    found: dict[str, dict[str, str]] = {}
    for entry in filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)):
        folder = Path(os.path.abspath(entry))  # noqa: PTH100
        modules = found[str(folder)] = {}
        with suppress(OSError):
            for path in sorted(folder.iterdir(), key=Path.is_dir):
                if path.is_dir():
                    is_library = (path / "__init__.py").exists() and not (path / MAIN).exists()
                    is_public = is_library and not _holds_work(path)
                else:
                    is_module = path.name.endswith(tuple(all_suffixes()))
                    is_public = is_module and not _holds_work(folder)
                if is_public:
                    modules[path.name.partition(".")[0]] = str(path)
    return found


def _is_installation(folder: Path) -> bool:
    """Whether an installer has put packages here, as `pip install --target` does."""
    return any(folder.glob("*.dist-info")) and not _holds_work(folder)


def _linked_packages() -> Iterator[Path]:
    """Where the packages really are, if an installer has only linked their files."""
    for folder in library_folders():
        for metadata in folder.glob("*.dist-info/METADATA"):
            if metadata.is_symlink() or metadata.parent.is_symlink():
                unpacked = metadata.resolve().parent.parent
                if not _holds_work(unpacked):
                    yield unpacked


def _holds_work(folder: Path) -> bool:
    """Whether the working folder is this one or lies within it."""
    try:
        return Path.cwd().is_relative_to(folder.resolve())
    except OSError:
        return False
