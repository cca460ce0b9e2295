"""Making a submission ready to run as a program."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from arena import limits
from arena.entrants.programs import language_of
from arena.entrants.submission import pack, read_submission, size_limit, unpack
from arena.errors import InputError, MachineError
from arena.hosting.faults import FaultError
from arena.hosting.log import Log
from arena.hosting.process.fork_client import ForkClient
from arena.hosting.process.requests import Command, Execute
from arena.hosting.process.waiting import wait_for
from arena.hosting.programs.build_cache import Build, build_once
from arena.hosting.programs.commands import Invocation, build_tools, invocation_of
from arena.hosting.programs.recipes import recipe_for
from arena.hosting.programs.toolchains import SYSTEM_FOLDERS
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.scratch import erase
from arena.hosting.submissions import Submissions
from arena_protocols.codec import encode
from arena_protocols.framing import CHUNK, frame

START_TIMES = 2
"""A build may take this many times the limit on an agent's start."""


class BuildError(FaultError):
    """A build failed. `log` has what it printed."""

    def __init__(self, reason: str, log: str) -> None:
        super().__init__("crash", reason)
        self.log = log


@dataclass(frozen=True)
class Program:
    """A folder, and what to start in it."""

    folder: Path
    invocation: Invocation

    def policy(self, resources: limits.Resources) -> Policy:
        files = (file for tool in self.invocation.tools() for file in tool.files)
        executable = (str(self.folder), *files)
        return Policy(executable=executable, resources=resources)


class Project:
    """A program's source, with its recipe and the tools for it.

    Making one raises `MissingToolError` for the organiser, or `FaultError` for the entrant.
    """

    def __init__(self, main: str, folder: Path) -> None:
        self._folder, self._recipe = folder, recipe_for(main, folder)
        self._run = invocation_of(self._recipe.run, folder)
        self._build = None
        if self._recipe.build:
            self._build = invocation_of(self._recipe.build, folder)
            self._tools = build_tools(
                self._build, self._recipe.needs if language_of(main) else None
            )

    def make(
        self,
        content: str,
        submissions: Submissions,
        client: ForkClient,
        resources: limits.Resources,
        start_seconds: float,
    ) -> Program:
        """Build it, if it needs that. `content` is the submission's hash."""
        folder = self._folder
        if self._recipe.copies:
            with size_limit(resources.submission):
                folder = submissions.write(read_submission(folder) | self._recipe.copies)
        if self._build:
            command = self._build.command(resources.memory, client.confines, called=self._tools)
            policy = self._build_policy(resources) if client.confines else None
            versions = [Path(tool.path).stat().st_mtime_ns for tool in self._tools]
            key = hashlib.sha256(
                encode((content, command, client.confines, versions, resources))
            ).hexdigest()
            request = Execute(policy, str(folder), is_build=True)
            seconds = START_TIMES * start_seconds
            with size_limit(resources.submission):
                build = build_once(key, lambda: _run_build(client, request, command, seconds))
            if build.failure:
                raise BuildError(build.failure, build.log)
            folder = submissions.write(unpack(build.packed))
        return Program(folder, self._checked(folder))

    def _build_policy(self, resources: limits.Resources) -> Policy:
        """A build's scratch folder holds a copy of the submission, which gets room of its own."""
        source = sum(file.stat().st_size for file in self._folder.rglob("*") if file.is_file())
        files = [file for tool in self._tools for file in tool.files]
        # Only a known compiler brings its neighbours, since the entrant names the other tools.
        folders = [tool.folder for tool in self._tools if tool.is_compiler]
        system = [*SYSTEM_FOLDERS, "/usr/include", "/usr/libexec", "/usr/share"]
        return Policy(
            executable=(*files, *folders, *system),
            processes=True,
            resources=structs.replace(resources, scratch=resources.scratch + source),
        )

    def _checked(self, folder: Path) -> Invocation:
        run = invocation_of(self._recipe.run, folder)
        if run.tool is None:
            file = folder / run.words[0]
            if not os.path.isfile(file):  # noqa: PTH113 (it never raises)
                when = " after its build" if self._build else ""
                raise FaultError("crash", f"there is no file {run.words[0]} to run{when}")
            if not file.stat().st_mode & 0o100:
                reason = "is neither a compiled program nor a script that starts with #!"
                raise FaultError("crash", f"{run.words[0]} {reason}")
        return run


def _run_build(client: ForkClient, request: Execute, command: Command, seconds: float) -> Build:
    log, kept = Log(), Path(request.folder).with_name("built")
    incoming, outgoing, child = client.execute(request)

    def read_output() -> None:
        with suppress(BlockingIOError):
            log.write(os.read(child.output, CHUNK))

    try:
        with suppress(BrokenPipeError):
            os.write(outgoing, frame(encode(command)))
        in_time = wait_for(incoming, seconds, read_output)
    finally:
        try:
            ending = child.end(keep=kept)
            read_output()
        finally:
            for descriptor in (incoming, outgoing, child.output):
                os.close(descriptor)
    try:
        if failure := ending.machine_failure or (ending.exit.status and ending.full_disk):
            raise MachineError(failure)
        if not in_time:
            return Build(failure=f"its build took over {seconds:g} s", log=log.text())
        if ending.overused or ending.exit.status:
            cause = ending.cause if ending.overused else _first_error(log.text()) or ending.cause
            return Build(failure=f"its build failed: {cause}", log=log.text())
        try:
            return Build(pack("what it built", read_submission(kept))[1])
        except InputError as error:
            return Build(failure=f"its build failed: {error}", log=log.text())
    finally:
        erase(kept)


def _first_error(log: str) -> str | None:
    """Give the compiler's line that best stands for the failure. The log has them all."""
    lines = log.splitlines()
    return next((line for line in lines if "error" in line.lower()), lines[-1] if lines else None)
