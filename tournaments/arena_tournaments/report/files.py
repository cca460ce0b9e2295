"""Writing a report or a figure, without ever replacing somebody's own file."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from arena.errors import InputError


def write_own(path: Path, data: bytes, kind: str, is_ours: Callable[[BinaryIO], bool]) -> None:
    """`is_ours` says whether a file that is there already is an earlier one of this `kind`."""
    try:
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as old:
                if not is_ours(old):
                    raise InputError(
                        f"{path} exists, and is not a {kind} of Arena's. Give another --out."
                    )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
