"""How a process ended, as the process that watched it tells the referee."""

from msgspec import Struct


class Exit(Struct):
    """What a parent learns by waiting for its child."""

    status: int
    """The exit status, or minus the signal that ended it."""
    cpu: float
    memory: int
    """Its peak resident memory, in bytes."""


class Ending(Struct):
    """How a process ended, and what it used."""

    exit: Exit
    cause: str
    overused: bool = False
    """Whether it passed a limit, which `cause` then names."""
    machine_failure: str | None = None
    """What the machine did to it, if its play cannot count."""
    full_disk: str | None = None
    """Says so, if the disk was full in its time. Then a fault of its own cannot count either."""
    killed: bool = False
    """Whether it was killed before it was ended. Only an unconfined process can do that itself."""
