"""What a freshly forked process does to become a Python agent, a program or a build."""

import fcntl
import gc
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from arena.hosting.agent_side.responder import serve
from arena.hosting.process.requests import Command, Execute, Fork
from arena.hosting.process.spawn import ONE_THREAD, die_with_parent
from arena.hosting.process.working_folder import show_files
from arena.hosting.sandbox.confine import confine
from arena.hosting.sandbox.kernel.libc import close_from
from arena.hosting.sandbox.policy import Policy
from arena_protocols.codec import Decoder
from arena_protocols.framing import Pipes

CANNOT_EXECUTE = 127
"""The exit status of a process whose command did not start, as in a shell."""

_decode_command = Decoder(Command)


def fork_child(
    scratch: Path, confined: bool, descriptors: dict[int, int], become: Callable[[], object]
) -> int:
    """Fork a process that calls `become` in its scratch folder, and give its pid.

    It keeps only `descriptors`, each under the number that is its key.
    """
    parent = os.getpid()
    gc.freeze()  # Otherwise a child's collections would copy its parent's pages.
    if pid := os.fork():
        return pid
    try:
        os.setsid()
        die_with_parent(parent)
        # One may have the number that another is to get, so they first move out of the way.
        free = max(descriptors) + 1
        moved = {key: fcntl.fcntl(each, fcntl.F_DUPFD, free) for key, each in descriptors.items()}
        for target, source in moved.items():
            os.dup2(source, target)
        close_from(free)
        sys.stdout = sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
        _move_into(scratch, confined)
        become()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    finally:
        os._exit(0)


def start(request: Fork | Execute, scratch: Path, descriptors: Sequence[int]) -> int:
    """Fork the child that a request asks for, and give its pid."""
    confined = request.policy is not None
    if isinstance(request, Fork):
        questions, answers, output = descriptors
        numbered = {1: output, 2: output, 3: answers, 4: questions}
        return fork_child(scratch, confined, numbered, lambda: _be_agent(request, scratch))
    become = _be_build if request.is_build else _be_program
    numbered = dict(enumerate(descriptors))
    return fork_child(scratch, confined, numbered, lambda: become(request, scratch))


def _move_into(scratch: Path, confined: bool) -> None:
    """Make the scratch folder the working folder. An unconfined child keeps its environment."""
    os.chdir(scratch)
    if confined:
        for name in [name for name in os.environ if name not in ONE_THREAD]:
            del os.environ[name]
        os.environ["HOME"] = str(scratch)
    for name in ("TMPDIR", "NUMBA_CACHE_DIR", "PWD"):
        os.environ[name] = str(scratch)
    tempfile.tempdir, sys.dont_write_bytecode = str(scratch), True
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _confine(scratch: Path, policy: Policy | None) -> None:
    if policy:
        confine(scratch, policy)


def _be_agent(request: Fork, scratch: Path) -> None:
    if request.folder:
        show_files(Path(request.folder), scratch, with_python=False)
    _confine(scratch, request.policy)
    serve(Pipes(4, 3))


def _be_program(request: Execute, scratch: Path) -> None:
    show_files(Path(request.folder), scratch, with_python=True)
    _confine(scratch, request.policy)
    if command := _read_command():
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it.
        try:
            os.execve(command.words[0], command.words, os.environ | command.environment)
        except OSError as error:
            _give_up(command, error)


def _be_build(request: Execute, scratch: Path) -> None:
    """Wait for the build, so that this process's output closes exactly when the build ends."""
    shutil.copytree(request.folder, scratch, dirs_exist_ok=True, copy_function=shutil.copy)
    _confine(scratch, request.policy)
    if command := _read_command():
        environment = os.environ | command.environment
        try:
            status = subprocess.call(
                command.words, env=environment, stdin=subprocess.DEVNULL, stdout=2
            )
        except OSError as error:
            _give_up(command, error)
        os._exit(status if status >= 0 else 128 - status)


def _read_command() -> Command | None:
    """Read one frame and no more, since the program reads what follows."""

    def read(size: int) -> bytes:
        data = b""
        while len(data) < size and (more := os.read(0, size - len(data))):
            data += more
        return data

    payload = read(int.from_bytes(read(4)))
    return _decode_command(payload) if payload else None


def _give_up(command: Command, error: OSError) -> NoReturn:
    print(f"Cannot start {Path(command.words[0]).name}: {error.strerror}.")
    os._exit(CANNOT_EXECUTE)
