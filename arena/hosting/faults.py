"""Turning an agent's exception into a fault. Both the referee's side and the agent's do this."""

import bdb
import os
import traceback
from collections.abc import Callable
from pathlib import Path

from arena.errors import IllegalActionError, StoppedError
from arena.records.results import FaultKind

_OUR_FRAMES = (str(Path(__file__).parents[1]) + os.sep, "<frozen ")

advisers: list[Callable[[BaseException], str | None]] = []
"""Each may know why this process raises an exception, and what its author can do about it."""


class FaultError(Exception):
    """A fault whose kind and reason are already known."""

    refuses_parameters = False

    def __init__(self, kind: FaultKind, reason: str) -> None:
        super().__init__(reason)
        self.kind: FaultKind = kind


class ParameterError(FaultError):
    """The agent does not take the parameters that it was given."""

    refuses_parameters = True

    def __init__(self, reason: str) -> None:
        super().__init__("crash", reason)


NOT_THE_AGENTS = (KeyboardInterrupt, bdb.BdbQuit, StoppedError)
"""These end the run, and are nobody's fault."""


def diagnose(error: BaseException, folder: str | None = None) -> tuple[FaultError, str]:
    """The fault that an exception stands for, and its traceback within the agent's own code."""
    if isinstance(error, FaultError):
        return error, ""
    if isinstance(error, IllegalActionError):
        return FaultError("illegal", str(error)), ""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith(_OUR_FRAMES)
    ]
    text = "".join(report.format())
    advice = [line for adviser in advisers if (line := adviser(error))]
    text += "".join(f"{line}\n" for line in advice)
    if isinstance(error, SystemExit):
        fault = FaultError(
            "exit", f"it called sys.exit({'' if error.code is None else error.code})"
        )
    else:
        fault = FaultError("crash", f"{type(error).__name__}: {report}".removesuffix(": "))
    return fault, text.replace(folder + os.sep, "") if folder else text
