"""What an agent prints, kept within the limit."""

from arena import limits


class Log:
    """An agent's output. Past the limit it keeps the start and the end, where a traceback is."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._dropped = 0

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
        return data.decode(errors="replace")
