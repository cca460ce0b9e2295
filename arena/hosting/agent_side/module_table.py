"""Making `import` find a submission's modules just as it would under `python agent.py`."""

import os
import sys
from importlib import machinery
from pathlib import Path
from types import ModuleType

_hidden: dict[str, ModuleType] = {}
"""The modules that a submission's own have replaced, until it is unloaded."""
_roots: set[str] = set()
"""The folders from whose submissions this process may have imported."""


def put_first(folder: str, main: str) -> None:
    """Let the modules in `folder` win over libraries of the same name, even imported ones.

    The `main` file does not count, so one that is called random.py can import `random`.
    """
    paths = list(Path(folder).iterdir())
    if [path.name for path in paths] == [main]:
        return
    sys.path.insert(0, folder)
    files = {path.stem for path in paths if path.suffix == ".py" and path.name != main}
    packages = {path.name for path in paths if (path / "__init__.py").is_file()}
    if own := {name for name in files | packages if name in sys.modules and _can_hide(name)}:
        for name in [name for name in sys.modules if name.partition(".")[0] in own]:
            _hidden[name] = sys.modules.pop(name)


def _can_hide(name: str) -> bool:
    """Python finds its built-in and frozen modules before any file. Arena must stay itself."""
    built_in = name in sys.builtin_module_names or machinery.FrozenImporter.find_spec(name)
    return not built_in and name not in ("__main__", "encodings", "arena", "arena_protocols")


def stand_for_main(module: ModuleType) -> None:
    """Let `pickle` find the classes that this file saved when it ran as a script."""
    if "__main__" in sys.modules:
        _hidden.setdefault("__main__", sys.modules["__main__"])
    sys.modules["__main__"] = module


def forget_submissions(folder: str) -> None:
    """Drop the modules of this submission and those beside it, so that each has its own helpers."""
    root = f"{Path(folder).parent}{os.sep}"
    # A fresh fork has nothing to forget, and would copy a page for each module that it touched.
    is_first = not _roots
    _roots.add(root)
    if is_first:
        return
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(root):
            del sys.modules[name]
    sys.modules.update(_hidden)
    _hidden.clear()
