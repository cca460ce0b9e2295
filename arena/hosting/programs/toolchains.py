"""Finding the compilers and runtimes of this machine, and the files that each of them needs."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arena.errors import InputError

SYSTEM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
COMPILERS = ("cc", "c++", "javac", "node", "rustc")
"""Any build may call these, as well as the commands in the system's folders."""

_OTHER_NAMES = {"cc": ("gcc", "clang"), "c++": ("g++", "clang++"), "node": ("nodejs",)}
_PROVIDERS = {
    "cc": "a C compiler",
    "c++": "a C++ compiler",
    "java": "a Java Development Kit",
    "javac": "a Java Development Kit",
    "node": "Node.js",
    "rustc": "Rust",
}
_PARTS = ("lib", "lib64", "libexec", "include", "conf", "release", "pkg", "*-linux-*")
"""What a tool uses of the folder above its `bin`. The rest of that folder may be private."""


class MissingToolError(InputError):
    """This machine lacks a command that a program needs, which is for the organiser to mend."""


@dataclass(frozen=True)
class Tool:
    """An installed command."""

    path: str
    files: tuple[str, ...]
    """The files and folders that it reads or executes."""

    @property
    def is_compiler(self) -> bool:
        name = Path(self.path).name
        return any(name in (known, *_OTHER_NAMES.get(known, ())) for known in COMPILERS)

    @property
    def folder(self) -> str:
        """The folder that really holds it, with the commands that it calls."""
        return str(Path(self.path).resolve().parent)


def find_tool(word: str) -> Tool:
    """Give the command that a word names, or raise `MissingToolError`."""
    if tool := look_for(word):
        return tool
    name = Path(word).name
    if name in _PROVIDERS:
        remedy = f"Install {_PROVIDERS[name]}, or leave the entrant out."
    else:
        remedy = f"Install it, or leave the entrant out. A file of its own is written ./{name}."
    raise MissingToolError(f"it needs the command {name}, which is not on the PATH. {remedy}")


def look_for(word: str) -> Tool | None:
    """Give the command that a word names, if it is on the PATH.

    Of a whole path, only the last part counts, unless it lies in a folder of the system or of the
    PATH. Otherwise a submission could name a rival's program, or any other of the organiser's.
    """
    folders = tuple(folder for folder in os.get_exec_path() if Path(folder).is_absolute())
    path = Path(word)
    if str(path.parent) in (*folders, *SYSTEM_FOLDERS) and os.access(path, os.X_OK):
        folders = (str(path.parent), *folders)
    return _look_for(path.name, os.pathsep.join(folders))


@cache
def _look_for(name: str, folders: str) -> Tool | None:
    if name in ("python", "python3", Path(sys.executable).name):
        return _tool(Path(sys.executable), Path(sys.prefix, "pyvenv.cfg"))
    for each in (name, *_OTHER_NAMES.get(name, ())):
        if (found := shutil.which(each, path=folders)) and (path := _behind(name, Path(found))):
            return _tool(path)
    return None


def _behind(name: str, path: Path) -> Path | None:
    """Give the real command behind a version manager's, which could not run confined."""
    if name in ("rustc", "cargo"):
        root = _ask(path.with_name("rustc"), "--print", "sysroot")
        return root and root / "bin" / name
    if name == "node":
        return _ask(path, "--print", "process.execPath")
    return path


def _ask(*command: str | Path) -> Path | None:
    # From the root folder, so that no file beside the submissions chooses the version.
    try:
        done = subprocess.run(command, cwd="/", capture_output=True, check=True, input=b"")
    except (OSError, subprocess.CalledProcessError):
        return None
    return Path(os.fsdecode(done.stdout.strip()))


def _tool(path: Path, *more: Path) -> Tool:
    real = path.resolve()
    files = [real, *more]
    if real.parent.name == "bin":
        files += [found for part in _PARTS for found in real.parents[1].glob(part)]
    if str(real.parent) in SYSTEM_FOLDERS:
        files.append(real.parents[1] / "share")
    if real.name in ("java", "javac"):  # Linux distributions move a JDK's settings there.
        files += Path("/etc").glob("java*")
    return Tool(str(path), tuple(str(file) for file in files if file.exists()))
