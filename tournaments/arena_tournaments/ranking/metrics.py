"""Each entrant's mean of each metric."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from arena import limits
from arena_tournaments.ranking.scores import Scores


class MetricMeans:
    """Each entrant's mean of each of `Reader.metrics`, exact and so the same in any order."""

    def __init__(self, seats: Iterable[tuple[int, int, Mapping[str, float]]] = ()) -> None:
        self._values: dict[int, dict[str, array[float]]] = defaultdict(
            lambda: defaultdict(lambda: array("d"))
        )
        self._seats: Counter[int] = Counter()
        for _, entrant, metrics in seats:
            self._seats[entrant] += 1
            own = self._values[entrant]
            for name, value in metrics.items():
                own[name].append(value)

    def names(self, entrant: int) -> list[str]:
        """Those that it has in every match, and the commonest of the rest, in order.

        An agent that noted new names in each match would otherwise add columns without end.
        """
        counts = {name: len(values) for name, values in sorted(self._values[entrant].items())}
        always = [name for name, count in counts.items() if count == self._seats[entrant]]
        others = [name for name, count in counts.items() if count < self._seats[entrant]]
        others.sort(key=counts.__getitem__, reverse=True)
        return sorted(always + others[: limits.NOTE_NAMES])

    def of(self, entrant: int) -> dict[str, float]:
        own = self._values[entrant]
        # A power of two scales without rounding, and keeps a sum of huge notes finite.
        return {
            name: math.fsum((np.array(own[name]) * 2.0**-40).tolist()) / len(own[name]) * 2.0**40
            for name in self.names(entrant)
        }


Metrics = Callable[[Scores], MetricMeans]
"""Reads the metrics of the seats in these rows."""


def no_metrics(scores: Scores) -> MetricMeans:
    """For a caller that shows none, since reading them takes longer than ranking does."""
    return MetricMeans()
