"""From a recipe's words to the command that this machine executes, and the files that it needs."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from arena import limits
from arena.hosting.faults import FaultError
from arena.hosting.process.requests import Command
from arena.hosting.programs.toolchains import COMPILERS, SYSTEM_FOLDERS, Tool, find_tool, look_for

HEAP_SHARE = 0.75
"""The part of the limit on memory that a runtime's heap may fill before it collects garbage."""

_LONGEST_FIRST_LINE = 256
_SHELLS = ("sh", "bash", "dash")
_RUNTIMES = ("java", "node", "python3")
# A JVM that sees one processor starts few threads. Its statistics would be written to /tmp.
_JVM = ("-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-Djava.io.tmpdir=.")
# Node stops if it cannot read the system's settings for OpenSSL.
_CONFINED = {"LANG": "C.UTF-8", "OPENSSL_CONF": os.devnull}


@dataclass(frozen=True)
class Invocation:
    """A command line. Without a `tool`, its first word is a file of the submission."""

    tool: Tool | None
    words: list[str]

    def tools(self) -> list[Tool]:
        """Give what the process may execute. A shell script may replace itself by a runtime."""
        if self.tool is None:
            return []
        runtimes = _RUNTIMES if Path(self.tool.path).name in _SHELLS else ()
        return [self.tool, *filter(None, map(look_for, runtimes))]

    def command(
        self, memory: int, confined: bool, seed: int = 0, called: Sequence[Tool] = ()
    ) -> Command:
        """Give the command, with the options that fit a runtime to its limit and its seed.

        `called` are the tools that a build may call, which must be on its PATH.
        """
        heap = int(HEAP_SHARE * memory) // limits.MIB
        options = {
            "java": [*_JVM, f"-Xmx{heap}m"],
            "javac": [f"-J{option}" for option in (*_JVM, "-XX:TieredStopAtLevel=1")],
            "node": [f"--max-old-space-size={heap}", f"--random-seed={seed % (2**31 - 1) + 1}"],
        }.get(Path(self.tool.path).name if self.tool else "", [])
        environment = {"PYTHONHASHSEED": "0"}
        if confined:
            # The system's folders come last, since they may hold other versions of these tools.
            found = (str(Path(tool.path).parent) for tool in (*called, *self.tools()))
            own = [folder for folder in found if folder not in SYSTEM_FOLDERS]
            folders = dict.fromkeys([*own, *SYSTEM_FOLDERS])
            environment |= _CONFINED | {"PATH": os.pathsep.join(folders)}
        return Command([self.words[0], *options, *self.words[1:]], environment)


def invocation_of(words: list[str], folder: Path) -> Invocation:
    """Find what a command line starts. A tool that is missing is a `MissingToolError`."""
    first = PurePosixPath(words[0])
    own = folder / first
    if first.is_absolute() or ("/" not in words[0] and not os.path.isfile(own)):  # noqa: PTH113
        tool = find_tool(words[0])
        return Invocation(tool, [tool.path, *words[1:]])
    if ".." in first.parts:
        raise FaultError("crash", f"the command {words[0]} lies outside the submission")
    local = [f"./{first}", *words[1:]]
    # The kernel would start a script's interpreter, but confinement must first know which it is.
    if interpreter := _interpreter(own):
        tool = find_tool(interpreter[0])
        return Invocation(tool, [tool.path, *interpreter[1:], *local])
    return Invocation(None, local)


def _interpreter(script: Path) -> list[str]:
    try:
        with script.open("rb") as file:
            line = file.readline(_LONGEST_FIRST_LINE)
    except OSError:  # The build may yet make it.
        return []
    words = line[2:].decode(errors="replace").split() if line.startswith(b"#!") else []
    if words and PurePosixPath(words[0]).name == "env":
        words = words[2:] if words[1:2] == ["-S"] else words[1:]
    return [] if b"\0" in line else words


def build_tools(invocation: Invocation, names: list[str] | None) -> list[Tool]:
    """Give the tools that a build may call: those named or, with None, every known compiler."""
    if names is None:
        tools = list(filter(None, map(look_for, (*COMPILERS, "python3"))))
    else:
        tools = list(map(find_tool, names))
    return [invocation.tool, *tools] if invocation.tool else tools
