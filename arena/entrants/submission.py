"""A submission's files, packed so that the same content always has the same hash."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec
import zstandard

from arena import limits
from arena.entrants.listing import (
    DAMAGE,
    BrokenSubmissionError,
    Listed,
    is_archive,
    list_archive,
    list_folder,
)
from arena.entrants.programs import is_executable
from arena.errors import InputError
from arena.text import name_as_text

Files = dict[str, bytes]
"""Contents by relative path, with `/` between folders."""

MAIN = "agent.py"
NOTEBOOK = ".ipynb"
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_RAISE_IT = "The organiser can raise it with --submission-size."

_most_packed = ContextVar("most_packed", default=limits.SUBMISSION_PACKED)


@contextmanager
def size_limit(packed: int) -> Iterator[None]:
    """Hold all that this block reads or packs to another limit than the default."""
    token = _most_packed.set(packed)
    try:
        yield
    finally:
        _most_packed.reset(token)


def read_submission(path: Path) -> Files:
    """Read a single file, a folder or an archive, without caches and hidden files."""
    try:
        if path.is_dir():
            return read_listed(path.name, list_folder(path))
        size = path.stat().st_size
        if not is_archive(path.name):
            return read_listed(path.name, [Listed(name_as_text(path.name), size, path.read_bytes)])
        _check_packed(path.name, size)
        return _read_archive(path.name, path.read_bytes())
    except OSError as error:
        raise BrokenSubmissionError(f"cannot read {path.name}: {error.strerror or error}") from None


class InnerArchives:
    """Opens the archives inside one submission. All that they hold shares its limits."""

    def __init__(self, name: str, files: Files) -> None:
        self._name = name
        self._opened = 0
        self._sizes = [len(data) for data in files.values()]

    def open(self, files: Files) -> Files:
        """Replace each archive by a folder of the same name, with the archive's files."""
        opened = {path: data for path, data in files.items() if not is_archive(path)}
        for path in filter(is_archive, files):
            self._opened += 1
            if self._opened > limits.INNER_ARCHIVES:
                raise BrokenSubmissionError(
                    f"{self._name} holds over {limits.INNER_ARCHIVES} archives, the limit"
                )
            try:
                own = _read_archive(path, files[path], len(self._sizes), sum(self._sizes))
            except InputError as error:
                raise BrokenSubmissionError(f"{self._name}: {error}") from None
            self._sizes += map(len, own.values())
            opened |= {f"{path}/{inner}": data for inner, data in own.items()}
        return opened


def pack(name: str, files: Files) -> tuple[str, bytes]:
    """The content's hash, and the bytes that stores and networks carry."""
    content = msgspec.msgpack.encode(files, order="sorted")
    packed = zstandard.compress(content)
    _check_packed(name, len(packed))
    return hashlib.sha256(content).hexdigest(), packed


def unpack(packed: bytes, size: int = limits.LARGEST_SUBMISSION) -> Files:
    """The files of packed bytes, which may come from a stranger.

    Give the organiser's `size` for a submission that has not yet been admitted.
    """
    with size_limit(size):
        _check_packed("the submission", len(packed))
        try:
            if not 0 <= zstandard.frame_content_size(packed) <= most_unpacked() + limits.MIB:
                raise _too_large("the submission")
            files = msgspec.msgpack.decode(zstandard.decompress(packed), type=Files)
        except (zstandard.ZstdError, ValueError) as error:
            raise BrokenSubmissionError(f"the submission is damaged: {error}") from None
        return checked("the submission", files)


def checked(name: str, files: Files) -> Files:
    """Give the files back, unless they pass a limit or could not be written to one folder."""
    return read_listed(name, (Listed(p, len(d), partial(bytes, d)) for p, d in files.items()))


def write_files(files: Files, folder: Path) -> None:
    """Lay the files out under `folder`."""
    for name, data in files.items():
        path = folder / os.fsdecode(name.encode())  # Its name is UTF-8 in every locale.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if is_executable(data):
            path.chmod(0o755)


def read_listed(name: str, listed: Iterable[Listed], count: int = 0, total: int = 0) -> Files:
    """Read files once they are known to fit the limits, beside `count` others of `total` bytes."""
    readers = {}
    for path, size, read in listed:
        parts = path.split("/")
        if {"", ".", ".."} & set(parts) or "\0" in path:
            raise BrokenSubmissionError(f"{name} holds {path!r}, which is outside its folder")
        if _NOT_TEXT.search(path) or len(path.encode()) > 255:
            raise BrokenSubmissionError(f"{name} holds a path that is too long or not text")
        readers[path], total = read, total + size
        if count + len(readers) > limits.SUBMISSION_FILES:
            raise InputError(f"{name} has over {limits.SUBMISSION_FILES:,} files, the limit")
        if total > most_unpacked():
            raise _too_large(name)
    for path in readers:
        if any(str(parent) in readers for parent in PurePosixPath(path).parents):
            raise BrokenSubmissionError(f"{name} holds {path!r} inside a file")
    return {path: read() for path, read in readers.items()}


def _read_archive(name: str, content: bytes, count: int = 0, total: int = 0) -> Files:
    try:
        listed = list_archive(name, content, most_unpacked() - total)
        return read_listed(name, listed, count, total)
    except DAMAGE as error:
        kind = "zip" if name.lower().endswith(".zip") else "tar"
        raise BrokenSubmissionError(f"{name} is not a readable {kind}: {error}") from None


def most_unpacked() -> int:
    """Give the bytes that a submission may unpack to, under the limit now in force."""
    return limits.SUBMISSION_UNPACKED * _most_packed.get() // limits.SUBMISSION_PACKED


def _check_packed(name: str, size: int) -> None:
    if size > (most := _most_packed.get()):
        raise InputError(f"{name} is over {limits.in_mib(most)} packed, the limit. {_RAISE_IT}")


def _too_large(name: str) -> InputError:
    limit = limits.in_mib(most_unpacked())
    return InputError(f"{name} is over {limit} unpacked, the limit. {_RAISE_IT}")
