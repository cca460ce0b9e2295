"""Explaining to an author an exception that confinement has caused."""

import errno
import socket

_WAY_OUT = "Whoever runs it can lift confinement with --trust LABEL or --host process."
_FILES = (
    "Confinement lets an agent read only its own submission and installed libraries, and write "
    "only in its working folder, which is erased after the match. Hand in the files that it "
    f"reads, and write to a plain name such as 'notes.txt'. {_WAY_OUT}"
)
_CALLS = (
    "Confinement forbids the network, sockets, new processes and signals to others. Compute in "
    f"the agent's own process, with threads if need be. {_WAY_OUT}"
)
_MEMORY = "Confinement limits an agent's memory. Whoever runs it can raise the limit with --memory."
_SHARED = (
    "Confinement limits an agent's memory, and each shared mapping to a 32nd of it. Give mmap "
    "flags=mmap.MAP_PRIVATE. Whoever runs it can raise the limit with --memory."
)
_DISK = "Confinement limits an agent's files. Whoever runs it can raise the limit with --scratch."


def advise(error: BaseException) -> str | None:
    """The cause and the remedy, if this exception or one that led to it comes from confinement."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and not any(link is each for each in chain):
        chain.append(link)
        link = link.__cause__ or link.__context__
    return next(filter(None, map(_advice_on, chain)), None)


def _advice_on(error: BaseException) -> str | None:
    if isinstance(error, MemoryError):
        return _MEMORY
    if isinstance(error, socket.gaierror):
        return _CALLS
    if not isinstance(error, OSError):
        return None
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return _FILES if error.filename else _CALLS
    return {errno.ENOMEM: _SHARED, errno.EFBIG: _DISK}.get(error.errno or 0)
