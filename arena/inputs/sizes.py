"""Reading a size in bytes as people write it."""

import re

from arena import limits
from arena.errors import InputError
from arena.text import show

Size = int | float | str
"""A number of MiB, or text such as `4GiB` or `500 MB`."""

_SIZE = re.compile(r"(\d+\.?\d*)\s*(?:([kmgt])(?:i?b)?)?", re.IGNORECASE)
_POWERS = {"k": 1, "m": 2, "g": 3, "t": 4}


def read_size(size: Size, name: str, least: int, most: int) -> int:
    """The bytes of the option called `name`. Every unit counts in powers of 1,024."""
    found = _SIZE.fullmatch(str(size).strip())
    if found is None:
        raise InputError(f"option {name}: {show(size)} is not a size, such as 512MiB or 4GiB")
    count = float(found[1]) * 1024.0 ** _POWERS[(found[2] or "m").lower()]
    if not least <= count <= most:
        unit = "" if found[2] else " MiB"
        raise InputError(
            f"option {name}: {size}{unit} is not from {limits.in_mib(least)} to "
            f"{limits.in_mib(most)}"
        )
    return int(count)
