"""What the standings need from a way of weighing scores."""

from typing import Protocol


class Estimator(Protocol):
    """It is made from the scores that count, and knows entrants by their numbers."""

    def mean(self, entrant: int) -> float:
        """The score by which the entrant is ranked."""

    def half_width(self, entrant: int) -> float | None:
        """Half of that score's 95% interval, or None if there is only one observation."""

    def separated(self, first: int, second: int) -> bool:
        """Whether the data put `first` above `second`."""
