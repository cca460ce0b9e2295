"""The errors that Arena raises on purpose."""

import difflib
import errno
from collections.abc import Iterable


class InputError(Exception):
    """Something that the user gave is wrong. The message names it and the remedy."""


class StoppedError(Exception):
    """The input was fine, but the job could not be done. The message says why."""


class MachineError(StoppedError):
    """The machine failed, through no fault of an agent's. The same work may succeed later."""


_SHORTAGES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.ENOMEM: "the machine has too little memory left",
    errno.EAGAIN: "no more processes can be started. Raise `ulimit -u`, or use fewer workers",
    errno.EMFILE: "too many files are open. Raise `ulimit -n`, or use fewer seats",
    errno.ENFILE: "the machine has too many files open",
}


def machine_failure(error: BaseException) -> MachineError | None:
    """The failure of the machine that an exception in Arena's own code stands for, if any."""
    if isinstance(error, MachineError):
        return error
    if isinstance(error, MemoryError):
        return MachineError(f"{_SHORTAGES[errno.ENOMEM]}: {error}".removesuffix(": "))
    if isinstance(error, OSError) and error.errno in _SHORTAGES:
        place = f" ({error.filename})" if error.filename else ""
        return MachineError(_SHORTAGES[error.errno] + place)
    return None


class IllegalActionError(Exception):
    """The rules do not allow an action. The message names the value and what is allowed."""


class UnknownNameError(InputError):
    """A name is not among those that are known. `kind` says what it should have named."""

    def __init__(self, message: str, kind: str = "", name: str = "") -> None:
        super().__init__(message)
        self.kind, self.name = kind, name


def unknown(kind: str, name: str, known: Iterable[str]) -> UnknownNameError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = sorted(known)
    folded = {candidate.casefold(): candidate for candidate in names}
    nearest = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.5)
    guess = f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    choices = f" Choose from: {listed}." if names else " There are none."
    return UnknownNameError(f"unknown {kind} {name!r}.{guess}{choices}", kind, name)


class MismatchError(Exception):
    """A record is not what its plan and the rules give."""
