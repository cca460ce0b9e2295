"""Reading the text, TOML and JSON files that users write."""

import json
import tomllib
from pathlib import Path
from typing import Any

from arena import limits
from arena.errors import InputError

SUFFIXES = (".toml", ".json")


def read_text(path: Path) -> str:
    """The text of a UTF-8 file that is within the limit on documents."""
    try:
        if path.stat().st_size > limits.DOCUMENT:
            raise InputError(f"{path} is over the limit of {limits.in_mib(limits.DOCUMENT)}")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_document(path: Path) -> dict[str, Any]:
    """The table in a UTF-8 file, which is JSON if its name says so and otherwise TOML."""
    language = "JSON" if path.suffix.lower() == ".json" else "TOML"
    text = read_text(path)
    try:
        if language == "JSON":
            table = json.loads(text, object_pairs_hook=_without_repeats)
        else:
            table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid {language}: {error}") from None
    if not isinstance(table, dict):
        raise InputError(f"{path} must hold an object with named keys")
    return table


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and table[key] != value:
            raise ValueError(f"key {key!r} is given twice")
        table[key] = value
    return table
