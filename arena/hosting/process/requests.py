"""What the fork server is asked. Nothing secret goes to it, since its children share its memory."""

from typing import Any

from msgspec import Struct

from arena.hosting.sandbox.policy import Policy

ROOT_VARIABLE = "ARENA_FORK_SERVER_ROOT"
"""It names the server's folder, which may not exist yet. On a command line, other users could read
the name and make the folder first."""


class Fork(Struct, tag=True):
    """Start a Python agent, whose stream and output come as descriptors.

    It is answered with a pid, or with why nothing can be confined.
    """

    policy: Policy | None
    """None leaves it unconfined."""
    folder: str | None
    arena: str
    own_modules: list[str]
    """Arena's own modules that it will import. The fork server imports these itself."""
    libraries: list[str]
    """The other modules that it seems to import, each after its parents."""
    task_rules: dict[str, Any] | None
    """The public rules, if it will want the arena's task."""
    arena_code: bytes | None = None
    """The code of an unpackaged arena, which the fork server loads."""


class Execute(Struct, tag=True):
    """Start a program or a build, whose input, output and errors come as descriptors.

    It is answered as `Fork` is. The process then waits for a `Command` on its input.
    """

    policy: Policy | None
    folder: str
    is_build: bool = False


class End(Struct, tag=True):
    """Kill a child. It is answered with how the child ended."""

    pid: int
    keep: str | None = None
    """Where to move its scratch folder, which is otherwise erased."""


class Command(Struct):
    """What a process is to execute. It goes straight to that process, so it may hold a seed."""

    words: list[str]
    environment: dict[str, str]
    """Variables to add to the few that every child has."""
