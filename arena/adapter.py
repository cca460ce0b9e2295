"""How a learner sees a seat: rows of features, and a choice for each row."""

from abc import ABC, abstractmethod
from typing import Any

from numpy.typing import ArrayLike

from arena.arrays import Ints


class Adapter(ABC):
    """Turns one seat's observations into rows of features, and choices into its actions.

    Each match has a new one, which sees only what its seat sees. It may remember all of that.
    """

    features: int
    """The numbers in a row. Scale each to about -1 and 1."""
    actions: int
    """Each row gets an index below this."""

    @abstractmethod
    def to_features(self, observation: Any) -> ArrayLike:
        """A row for each decision in this observation, or no rows if it needs none."""

    @abstractmethod
    def to_action(self, indices: Ints) -> Any:
        """The answer to the last observation, from an index for each of its rows."""
