"""Making ordinary Python work in a confined process. None of this grants any right."""

import multiprocessing.context
import os
import sys
import threading
from collections.abc import Callable, Mapping
from functools import wraps
from importlib import machinery, util
from pathlib import Path
from typing import Any

from arena.hosting import faults
from arena.hosting.sandbox.advice import advise
from arena.hosting.sandbox.public import public_paths, python_path_modules


def adapt_python(scratch: Path) -> None:
    """Call this in a process that has been confined, before it imports anything else."""
    faults.advisers[:] = [advise]
    # shutil.copy and its kin set modes and times, which Landlock cannot confine to one folder.
    os.chmod = _skipped_within(scratch, os.chmod)
    os.utime = _skipped_within(scratch, os.utime)
    # ThreadPool takes a lock between processes, which would lie in /dev/shm. It has only threads.
    context: Any = multiprocessing.context.BaseContext
    context.Lock = staticmethod(threading.Lock)
    for folder, modules in python_path_modules().items():
        if os.path.realpath(folder) not in public_paths():
            sys.path_importer_cache[folder] = _ListedModules(modules)


def _skipped_within(scratch: Path, function: Callable[..., None]) -> Callable[..., None]:
    @wraps(function)
    def skipping(path: Any, *arguments: Any, **keywords: Any) -> None:
        try:
            function(path, *arguments, **keywords)
        except PermissionError:
            if isinstance(path, int):
                return
            if not Path(os.path.abspath(os.fsdecode(path))).is_relative_to(scratch):  # noqa: PTH100
                raise

    return skipping


class _ListedModules:
    """Finds modules in a folder that this process may not list."""

    def __init__(self, modules: Mapping[str, str]) -> None:
        self._modules = modules

    def find_spec(self, name: str, target: object = None) -> machinery.ModuleSpec | None:
        if name not in self._modules:
            return None
        path = Path(self._modules[name])
        return util.spec_from_file_location(name, path / "__init__.py" if path.is_dir() else path)
