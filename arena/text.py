"""Keeping other people's text from acting on a terminal."""


def printable(text: str, keep: str = "") -> str:
    """`text` with every control character but those in `keep` written out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in keep else char.encode("unicode_escape").decode()
        for char in text
    )


def one_line(text: str, most: int) -> str:
    """A printable line of at most `most` characters."""
    line = printable(text[: most + 1])
    return line if len(line) <= most else line[: most - 1] + "…"
