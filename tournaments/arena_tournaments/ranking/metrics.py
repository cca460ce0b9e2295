"""Each entrant's mean of each metric."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from arena_tournaments.ranking.scores import Scores


class MetricMeans:
    """Each entrant's mean of each of `Reader.metrics`, exact and so the same in any order."""

    def __init__(self, seats: Iterable[tuple[int, int, Mapping[str, float]]] = ()) -> None:
        self._values: dict[int, dict[str, array[float]]] = defaultdict(
            lambda: defaultdict(lambda: array("d"))
        )
        for _, entrant, metrics in seats:
            own = self._values[entrant]
            for name, value in metrics.items():
                own[name].append(value)

    def of(self, entrant: int) -> dict[str, float]:
        # A power of two scales without rounding, and keeps a sum of huge notes finite.
        return {
            name: math.fsum((np.array(values) * 2.0**-40).tolist()) / len(values) * 2.0**40
            for name, values in sorted(self._values[entrant].items())
        }


Metrics = Callable[[Scores], MetricMeans]
"""Reads the metrics of the seats in these rows."""


def no_metrics(scores: Scores) -> MetricMeans:
    """For a caller that shows none, since reading them takes longer than ranking does."""
    return MetricMeans()
