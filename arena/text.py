"""Showing values and other people's text safely: short, and unable to act on a terminal."""

import os
import reprlib

import numpy as np


def printable(text: str, keep: str = "") -> str:
    """`text` with every control character but those in `keep` written out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in keep else char.encode("unicode_escape").decode()
        for char in text
    )


def name_as_text(name: str) -> str:
    """A file's name read as UTF-8 in every locale. Bytes that are not UTF-8 become U+FFFD."""
    return os.fsencode(name).decode(errors="replace")


def one_line(text: str, most: int) -> str:
    """A printable line of at most `most` characters."""
    line = printable(text[: most + 1])
    return line if len(line) <= most else line[: most - 1] + "…"


def show(value: object) -> str:
    """A short text for a value, the same whether or not it crossed a socket."""
    plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return reprlib.repr(list(plain) if isinstance(plain, tuple) else plain)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
