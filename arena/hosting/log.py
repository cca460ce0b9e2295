"""What an agent prints, kept within the limit."""

import os
import re

from arena import limits

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SHORTEST_SECRET = 8


def without_keys(text: str) -> str:
    """Replace the keys of this environment, which an unconfined agent may print, by their names."""
    if text:
        for name, value in os.environ.items():
            if len(value) >= _SHORTEST_SECRET and _SECRET_NAME.search(name):
                text = text.replace(value, f"[{name}]")
    return text


class Log:
    """An agent's output. Past the limit it keeps the start and the end, where a traceback is."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._dropped = 0
        self.may_hold_keys = False

    def write(self, data: bytes) -> None:
        self._data += data
        if (excess := len(self._data) - limits.LOG) > 0:
            del self._data[limits.LOG // 2 : limits.LOG // 2 + excess]
            self._dropped += excess

    def text(self) -> str:
        data = self._data
        if self._dropped:
            gap = f"\n[{self._dropped:,} bytes left out]\n".encode()
            data = data[: limits.LOG // 2] + gap + data[limits.LOG // 2 :]
        text = data.decode(errors="replace")
        return without_keys(text) if self.may_hold_keys else text
