"""The agent's own view of its time, which is what `seat.time_left()` reads."""

from time import perf_counter, process_time


class Clock:
    """Counts down the time for one answer.

    It errs on the safe side. It counts a wait for a core, which the referee does not charge.
    """

    def __init__(self) -> None:
        self.begin(0.0)

    def begin(self, seconds: float) -> None:
        """Start on an answer that may take this long."""
        self._deadline = perf_counter() + seconds
        self._cpu_deadline: float | None = None

    def left(self) -> float:
        """Give the seconds that remain. Several busy threads use them up faster."""
        left = self._deadline - perf_counter()
        # The CPU clock takes a system call, so only an agent that asks pays for reading it.
        cpu = process_time()
        if self._cpu_deadline is None:
            self._cpu_deadline = cpu + left
        return max(0.0, min(left, self._cpu_deadline - cpu))
