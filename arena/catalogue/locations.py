"""Where Python and its installed packages are. These are public: a confined agent may read them."""

import os
import site
import sysconfig
from functools import cache
from importlib import util
from pathlib import Path


def location(package: str) -> Path | None:
    """The folder or file of a top-level module, found without importing it."""
    try:
        spec = util.find_spec(package)
    except (ImportError, ValueError):
        return None
    if spec is None or spec.origin is None or not spec.has_location:
        return None
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


@cache
def library_folders() -> tuple[Path, ...]:
    """The standard library, the site folders and Arena's core, but never a whole checkout."""
    folders = [sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")]
    folders += site.getsitepackages()
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    packages = map(location, ("arena", "arena_protocols", "msgspec", "numpy", "scipy"))
    return tuple({Path(folder).resolve(): None for folder in (*folders, *packages) if folder})


def is_installed(path: Path) -> bool:
    """Whether `path` lies in one of the library folders."""
    whole = f"{path.resolve()}{os.sep}"
    return any(whole.startswith(f"{folder}{os.sep}") for folder in library_folders())
