"""What the game and the practice task need to know of a kind of body."""

from dataclasses import dataclass, replace

import numpy as np

from arena.arrays import Floats
from arena.task import Reset, Step

BASES = (2, 3, 5, 7)


def radical_inverse(number: int, base: int) -> float:
    """The digits of `number`, mirrored about the point: one coordinate of a Halton sequence."""
    mirrored, scale = 0, 1
    while number:
        number, digit = divmod(number, base)
        mirrored, scale = mirrored * base + digit, scale * base
    return mirrored / scale


@dataclass(frozen=True)
class Dynamics:
    """The kernels of a body, and what they read from their constants."""

    reset: Reset
    step: Step
    start_ranges: tuple[tuple[float, float], ...]
    """Of the first state variables. The others start at 0."""
    centre: tuple[float, ...]
    scale: tuple[float, ...]
    """A feature is a state variable less its centre, over its scale."""

    def raw(self) -> "Dynamics":
        """The same body, whose features are its state variables as they are."""
        return replace(self, centre=(0.0,) * len(self.centre), scale=(1.0,) * len(self.scale))

    def constants(self, starts: int = 0) -> Floats:
        """What the kernels read: the centre, the scale, and then so many fixed starts."""
        rows = self.fixed_starts(starts).ravel() if starts else ()
        return np.concatenate((self.centre, self.scale, rows))

    def fixed_starts(self, count: int) -> Floats:
        """The first points of the Halton sequence over the start ranges, a row each."""
        bases = BASES[: len(self.start_ranges)]
        points = [[radical_inverse(i, base) for base in bases] for i in range(1, count + 1)]
        return self._spread(np.array(points))

    def random_starts(self, count: int, rng: np.random.Generator) -> Floats:
        """Uniform draws from the start ranges, a row each."""
        return self._spread(rng.random((count, len(self.start_ranges))))

    def features(self, state: Floats) -> Floats:
        """What learners see of these rows of state."""
        return (state - self.centre) / self.scale

    def _spread(self, points: Floats) -> Floats:
        low, high = np.array(self.start_ranges).T
        starts = np.zeros((len(points), len(self.scale)))
        starts[:, : len(low)] = low + (high - low) * points
        return starts
