"""Banks of Kalman filters for bodies that move in the plane.

A place or velocity is the complex number x + iy, so that a turn is a multiplication. Noise is the
same in every direction, which leaves three numbers of the 4 x 4 covariance matrix.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.arrays import Floats

Complexes = NDArray[np.complex128]

ROUNDING = 1 / 12
"""The variance that rounding to a cell adds to a real place."""


class Motion(NamedTuple):
    """Models of motion. Each array has a row per model and a column per step ahead, from 1."""

    lead: Complexes
    """The displacement so far, per unit of the first velocity."""
    spin: Complexes
    """The velocity, per unit of the first."""
    shake: Floats
    """The variance of each step's random acceleration, in one column."""


def motion(rates: ArrayLike, shakes: ArrayLike, steps: int, keep: float = 1.0) -> Motion:
    """Turns at constant `rates`, in radians per step, that `keep` a share of their speed."""
    turn = np.asarray(rates, dtype=np.float64)[:, None]
    spins = (keep * np.exp(1j * turn)) ** np.arange(steps + 1)
    chord = np.sinc(turn / (2 * np.pi)) * np.exp(0.5j * turn)
    lead = chord * spins[:, :-1].cumsum(axis=1)
    return Motion(lead, spins[:, 1:], np.square(shakes, dtype=np.float64)[:, None])


class Filters(NamedTuple):
    """One filter per element. Variances are per axis."""

    model: NDArray[np.int64]
    """The row of its `Motion`."""
    place: Complexes
    velocity: Complexes
    place_variance: Floats
    covariance: Complexes
    """Of the place with the velocity's conjugate."""
    velocity_variance: Floats

    def take(self, index: NDArray[Any]) -> "Filters":
        """Some of the filters."""
        return Filters._make(column[index] for column in self)

    def join(self, others: "Filters") -> "Filters":
        """These filters and then the others."""
        return Filters._make(map(np.concatenate, zip(self, others, strict=True)))

    def predict(self, motions: Motion) -> "Filters":
        """The estimates a step later. An acceleration a adds a/2 to place and a to velocity."""
        lead, spin = motions.lead[self.model, 0], motions.spin[self.model, 0]
        shake = motions.shake[self.model, 0]
        carried = lead * self.velocity_variance
        return Filters(
            self.model,
            self.place + lead * self.velocity,
            spin * self.velocity,
            self.place_variance + (lead.conj() * (2 * self.covariance + carried)).real + shake / 4,
            (self.covariance + carried) * spin.conj() + shake / 2,
            self.velocity_variance * np.abs(spin) ** 2 + shake,
        )

    def correct(self, reading: complex | Complexes, variance: float) -> tuple["Filters", Floats]:
        """The estimates after a reading, and its log-likelihood under each, up to a constant."""
        error, total = reading - self.place, self.place_variance + variance
        pull, rest = error / total, variance / total
        corrected = Filters(
            self.model,
            self.place + self.place_variance * pull,
            self.velocity + self.covariance.conj() * pull,
            self.place_variance * rest,
            self.covariance * rest,
            self.velocity_variance - np.abs(self.covariance) ** 2 / total,
        )
        return corrected, -0.5 * (error.conj() * pull).real - np.log(total)

    def forecast(self, motions: Motion, steps: int) -> tuple[Complexes, Floats]:
        """The place and its variance, by filter and step ahead.

        The random accelerations' share is that of a straight flight, which bounds a turn's.
        """
        lead, ahead = motions.lead[self.model, :steps], np.arange(1, steps + 1)
        spread = 2 * self.covariance[:, None] + lead * self.velocity_variance[:, None]
        shaken = motions.shake[self.model] * (ahead**3 / 3 - ahead / 12)
        return (
            self.place[:, None] + lead * self.velocity[:, None],
            self.place_variance[:, None] + (lead.conj() * spread).real + shaken,
        )


def at_rest(
    model: NDArray[np.int64],
    place: complex | Complexes,
    place_variance: float | Floats,
    velocity_variance: float | Floats,
) -> Filters:
    """Filters that know nothing of the direction of travel."""
    zeros = np.zeros(len(model))
    still = zeros.astype(np.complex128)
    return Filters(
        model, still + place, still, zeros + place_variance, still, zeros + velocity_variance
    )
