"""What a confined process may do, however it was launched."""

from msgspec import Struct

from arena.limits import Resources


class Policy(Struct, frozen=True):
    """What a process may use besides the public paths and its own scratch folder."""

    readable: tuple[str, ...] = ()
    """Files and folders that it may read."""
    executable: tuple[str, ...] = ()
    """Files and folders that it may read and execute. With none, it can execute nothing."""
    writable: tuple[str, ...] = ()
    """Folders that it may write. The limit on scratch space does not cover them."""
    processes: bool = False
    """Whether it may start processes, as a build does. They share its limits and end with it."""
    confines_children: bool = False
    """Whether it forks agents that call `confine` themselves, as an importer of libraries does.

    They can be given only what this policy has. No submission's code may run with this right.
    """
    resources: Resources = Resources()
