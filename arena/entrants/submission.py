"""A submission's files, packed so that the same content always has the same hash."""

import hashlib
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec
import zstandard

from arena import limits
from arena.entrants.programs import MANIFEST, find_program, is_executable, language_of
from arena.errors import InputError

Files = dict[str, bytes]
"""Contents by relative path, with `/` between folders."""

MAIN = "agent.py"
LITTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
"""What tools leave beside people's work."""


class BrokenSubmissionError(InputError):
    """The submission exists, but holds nothing that could be loaded."""


def read_submission(path: Path) -> Files:
    """The files of a `.py` file, a folder or a zip, without caches and hidden files."""
    try:
        if path.is_dir():
            return _collect(path.name, _folder_entries(path))
        if path.suffix.lower() != ".zip":
            return _collect(path.name, iter([(path.name, path.stat().st_size, path.read_bytes)]))
        _check_packed(path.name, path.stat().st_size)
        with zipfile.ZipFile(path) as archive:
            return _collect(path.name, _zip_entries(archive))
    except OSError as error:
        raise BrokenSubmissionError(f"cannot read {path.name}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BrokenSubmissionError(f"{path.name} is not a readable zip: {error}") from None


def find_main(name: str, files: Files) -> tuple[str, Files]:
    """The file to import, and all the files out of any single folders that wrap them.

    That is `agent.py`, in any letter case, or else the only Python file that there is.
    """
    while len(tops := {path.partition("/")[0] for path in files}) == 1 and tops != files.keys():
        files = {path.partition("/")[2]: data for path, data in files.items()}
    if program := find_program(files):
        return program, files
    code = [path for path in files if path.lower().endswith(".py")]
    if not code and any(map(language_of, files)):
        raise BrokenSubmissionError(
            f"{name} holds no main source file at its top. Call that file main, or add an "
            f"{MANIFEST} that says how to build and run it."
        )
    found = [MAIN] if MAIN in files else [path for path in code if path.lower() == MAIN] or code
    if len(found) != 1 or "/" in found[0]:
        hint = " at its top. Give the main file that name or, if they are separate agents, enter "
        raise BrokenSubmissionError(f"{name} holds no {MAIN}" + f"{hint}FOLDER/*" * bool(code))
    return found[0], files


def pack(name: str, files: Files) -> tuple[str, bytes]:
    """The content's hash, and the bytes that stores and networks carry."""
    content = msgspec.msgpack.encode(files, order="sorted")
    packed = zstandard.compress(content)
    _check_packed(name, len(packed))
    return hashlib.sha256(content).hexdigest(), packed


def unpack(packed: bytes) -> Files:
    """The files of packed bytes, which may come from a stranger."""
    _check_packed("the submission", len(packed))
    try:
        size = zstandard.frame_content_size(packed)
        if not 0 <= size <= limits.SUBMISSION_UNPACKED + limits.MIB:
            raise _too_large("the submission")
        files = msgspec.msgpack.decode(zstandard.decompress(packed), type=Files)
    except (zstandard.ZstdError, ValueError) as error:
        raise BrokenSubmissionError(f"the submission is damaged: {error}") from None
    entries = ((path, len(data), partial(bytes, data)) for path, data in files.items())
    return _collect("the submission", entries)


def write_files(files: Files, folder: Path) -> None:
    """Lay the files out under `folder`."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        if is_executable(data):
            (folder / name).chmod(0o755)


_Entry = tuple[str, int, Callable[[], bytes]]


def _collect(name: str, entries: Iterator[_Entry]) -> Files:
    readers, total = {}, 0
    for path, size, read in entries:
        parts = path.split("/")
        if {"", ".", ".."} & set(parts) or "\0" in path:
            raise BrokenSubmissionError(f"{name} holds {path!r}, which is outside its folder")
        if len(os.fsencode(path)) > 255 or not path.isprintable():
            raise BrokenSubmissionError(f"{name} holds a path that is too long or not text")
        readers[path], total = read, total + size
        if len(readers) > limits.SUBMISSION_FILES:
            raise InputError(f"{name} has over {limits.SUBMISSION_FILES:,} files, the limit")
        if total > limits.SUBMISSION_UNPACKED:
            raise _too_large(name)
    for path in readers:
        if any(str(parent) in readers for parent in PurePosixPath(path).parents):
            raise BrokenSubmissionError(f"{name} holds {path!r} inside a file")
    return {path: read() for path, read in readers.items()}


def _is_clutter(name: str) -> bool:
    return name in LITTER or (name.startswith(".") and name != "..")


def _folder_entries(root: Path) -> Iterator[_Entry]:
    for folder, folders, names in os.walk(root):
        folders[:] = [
            name
            for name in folders
            if not _is_clutter(name) and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        for name in folders + [name for name in names if not _is_clutter(name)]:
            path = Path(folder, name)
            relative = path.relative_to(root).as_posix()
            # A link could carry a rival's source, or any of the organiser's files, inside.
            if path.is_symlink() and not path.resolve().is_relative_to(root.resolve()):
                raise BrokenSubmissionError(f"{relative} is a link to outside {root.name}")
            if path.is_file():
                yield relative, path.stat().st_size, path.read_bytes


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        # Only deflate is inflated piece by piece, which keeps a false size from filling memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it needs the usual compression, deflate")
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)

    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        path = PurePosixPath(name)
        if not name.endswith("/") and not any(map(_is_clutter, path.parts)):
            yield str(path), entry.file_size, partial(read, entry)


def _check_packed(name: str, size: int) -> None:
    if size > limits.SUBMISSION_PACKED:
        raise InputError(
            f"{name} is over {limits.in_mib(limits.SUBMISSION_PACKED)} packed, the limit"
        )


def _too_large(name: str) -> InputError:
    limit = limits.in_mib(limits.SUBMISSION_UNPACKED)
    return InputError(f"{name} is over {limit} unpacked, the limit")
