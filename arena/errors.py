"""The errors that Arena raises on purpose."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Something that the user gave is wrong. The message names it and the remedy."""


class StoppedError(Exception):
    """The input was fine, but the job could not be done. The message says why."""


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
