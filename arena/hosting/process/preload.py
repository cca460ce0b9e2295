"""Choosing the libraries that the fork server imports once, for all its children."""

import re

from arena.catalogue.registry import registry
from arena.entrants.source import Source
from arena.entrants.submission import Files

_SCIPY = "integrate|interpolate|linalg|optimize|signal|sparse|spatial|special|stats"
_SLOW_IMPORT = re.compile(
    rf"(?:import|from) (numba\b|arena\.(?:task|kernels)\b|arena_[\w.]+)"
    rf"|scipy(?:\.| import )({_SCIPY})\b"
)


def slow_imports(files: Files) -> list[str]:
    """The trusted libraries that a submission seems to use, which the template can import once."""
    code = b"\n".join(data for name, data in files.items() if name.endswith(".py"))
    found = _SLOW_IMPORT.findall(code.decode("ascii", "ignore"))
    modules = sorted({module or f"scipy.{part}" for module, part in found})
    return [module for module in modules if module[:6] != "arena_" or _in_own_plugin(module)]


def _in_own_plugin(module: str) -> bool:
    plugin = module.partition(".")[0] in registry().distributions
    return plugin and Source("installed", f"{module}:").is_own
