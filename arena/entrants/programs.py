"""Recognising a program: an agent that is started as a process, in any language."""

from collections.abc import Collection
from pathlib import PurePosixPath

MANIFEST = "agent.toml"
LANGUAGES = {
    ".js": "JavaScript",
    ".mjs": "JavaScript",
    ".cjs": "JavaScript",
    ".java": "Java",
    ".c": "C",
    ".cpp": "C++",
    ".cc": "C++",
    ".cxx": "C++",
    ".rs": "Rust",
}
"""The languages in which a source file needs no manifest, by suffix."""

_MAIN_STEMS = ("agent", "main", "index")
# A script, ELF, and Mach-O for one processor or several.
_EXECUTABLE_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def language_of(path: str) -> str | None:
    """Give the language of a source file, if it is a known one other than Python."""
    return LANGUAGES.get(PurePosixPath(path).suffix.lower())


def is_program(main: str) -> bool:
    """Tell whether a submission with this main file is a program."""
    return main.lower() == MANIFEST or language_of(main) is not None


def find_program(paths: Collection[str]) -> str | None:
    """Give a submission's manifest or main source file, or None if it is not a program.

    A manifest always decides. Beside Python files, a source file counts only if it alone is
    called `agent`. Otherwise it must be the only one, or be called `agent`, `main` or `index`.
    """
    top = sorted(path for path in paths if "/" not in path)
    names = {path.lower(): path for path in top}
    if MANIFEST in names:
        return names[MANIFEST]
    if "agent.py" in names:
        return None
    sources = [path for path in top if language_of(path)]
    has_python = any(name.endswith((".py", ".ipynb")) for name in names)
    for stem in _MAIN_STEMS[:1] if has_python else _MAIN_STEMS:
        named = [path for path in sources if PurePosixPath(path).stem.lower() == stem]
        if len(named) == 1:
            return named[0]
    return sources[0] if len(sources) == 1 and not has_python else None


def is_executable(content: bytes) -> bool:
    """Tell from its start whether a file gets the run bit, which zips and uploads do not carry."""
    return content.startswith(_EXECUTABLE_STARTS)
