"""Listing the files of a folder or an archive with their sizes, before any of them is read."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.errors import InputError
from arena.text import name_as_text

LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
"""What tools leave beside people's work."""
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
"""What reading a damaged or encrypted archive raises."""


class BrokenSubmissionError(InputError):
    """The submission exists, but holds nothing that could be loaded."""


class Listed(NamedTuple):
    """One file. Its path is relative, with `/` between folders."""

    path: str
    size: int
    read: Callable[[], bytes]


def is_archive(path: str) -> bool:
    return path.lower().endswith(ARCHIVES)


def list_folder(root: Path) -> Iterator[Listed]:
    """List a folder without its caches, hidden files and virtual environments."""
    for folder, folders, names in os.walk(root):
        folders[:] = [
            name
            for name in folders
            if not is_clutter(name) and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        for name in folders + [name for name in names if not is_clutter(name)]:
            path = Path(folder, name)
            relative = name_as_text(path.relative_to(root).as_posix())
            # A link could carry a rival's source, or any of the organiser's files, inside.
            if path.is_symlink() and not path.resolve().is_relative_to(root.resolve()):
                raise BrokenSubmissionError(f"{relative} is a link to outside {root.name}")
            if path.is_file():
                yield Listed(relative, path.stat().st_size, path.read_bytes)


def list_zip(archive: zipfile.ZipFile) -> Iterator[Listed]:
    """List a zip as `list_folder` would list it unpacked."""

    def read(entry: zipfile.ZipInfo) -> bytes:
        # Only deflate is inflated piece by piece, which keeps a false size from filling memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it needs the usual compression, deflate")
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)

    return _without_clutter(
        Listed(entry.filename.replace("\\", "/"), entry.file_size, partial(read, entry))
        for entry in archive.infolist()
    )


def list_archive(name: str, content: bytes, most: int) -> Iterator[Listed]:
    """List a zip or a tar. A tar of over `most` bytes is listed as one file, too large to read."""
    if name.lower().endswith(".zip"):
        return list_zip(zipfile.ZipFile(io.BytesIO(content)))
    import gzip
    import tarfile

    def read(member: tarfile.TarInfo) -> bytes:
        return content[member.offset_data : member.offset_data + member.size]

    try:
        if not name.lower().endswith(".tar"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most + 1)
        if len(content) > most:
            return iter([Listed(name, len(content), lambda: content)])
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            members = [member for member in archive if member.isfile() and not member.issparse()]
    except (tarfile.TarError, gzip.BadGzipFile) as error:
        raise ValueError(error) from None
    return _without_clutter(Listed(each.name, each.size, partial(read, each)) for each in members)


def is_clutter(name: str) -> bool:
    """Tell whether a file or folder of this name is hidden, or is a tool's litter."""
    return name in LITTER or (name.startswith(".") and name != "..")


def _without_clutter(listed: Iterable[Listed]) -> Iterator[Listed]:
    files = [(PurePosixPath(each.path), each) for each in listed if not each.path.endswith("/")]
    environments = {path.parent for path, _ in files if path.name == "pyvenv.cfg"}
    # An environment at the very top is the work's own folder.
    tops = {path.parts[:1] for path, _ in files if not any(map(is_clutter, path.parts))}
    environments -= {PurePosixPath(), *(PurePosixPath(*top) for top in tops if len(tops) == 1)}
    for path, each in files:
        if not any(map(is_clutter, path.parts)) and environments.isdisjoint(path.parents):
            yield each._replace(path=str(path))
