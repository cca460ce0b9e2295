"""How much of the server one ticket may use."""

import math
import time


class TokenBucket:
    """A token bucket. A job may start while any is left, and its true cost can come afterwards."""

    def __init__(self, most: float, per_second: float) -> None:
        self._most, self._per_second = most, per_second
        self._left, self._time = most, time.monotonic()

    def wait(self) -> int:
        """The whole seconds until the next job may start."""
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._time) * self._per_second)
        self._time = now
        return max(0, math.ceil((1 - self._left) / self._per_second))

    def spend(self, cost: float) -> None:
        self._left -= cost
