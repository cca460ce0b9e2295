"""Seeding the global generators of an agent's process, so that an agent that uses them repeats."""

import random
import sys
from collections.abc import Callable, Sequence
from importlib import util
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from arena.seeds import derive


def seed_generators(seed: int) -> None:
    """Seed `random`, `numpy.random` and torch, which need not have been imported yet."""
    random.seed(derive(seed, "random"))
    np.random.seed(derive(seed, "numpy") % 2**32)
    _on_import("torch", lambda torch: torch.manual_seed(derive(seed, "torch")))


def _on_import(name: str, prepare: Callable[[Any], object]) -> None:
    sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, _Watcher)]
    if name in sys.modules:
        prepare(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watcher(name, prepare))


class _Watcher:
    """A finder that lets the others find a module, and calls `prepare` once it has been run."""

    def __init__(self, name: str, prepare: Callable[[Any], object]) -> None:
        self._name, self._prepare = name, prepare
        self._searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self._name or self._searching:
            return None
        self._searching = True
        try:
            spec = util.find_spec(name)
        finally:
            self._searching = False
        if spec and spec.loader and spec.submodule_search_locations:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_prepare(module: ModuleType) -> None:
                execute(module)
                self._prepare(module)

            loader.exec_module = execute_and_prepare
        return spec
