"""Algorithm 2 of Wright and others, Agents Technology Research: a Kalman filter for each walker.

Equation 3.1 takes the global reward to be g = r(state) + b, where the noise b, which is what
everyone else earns, follows a random walk. A filter estimates b and each r.

Slot 0 of a filter is b, and each state takes the next slot when it is first met. The covariance
is a lower triangle, stored row after row, so it grows by a row at its end and no work is spent on
states that were never seen. Slot 0's row and column are the report's PG_noise and PG.
"""

import numpy as np
from numba import from_dtype, types
from numpy.typing import NDArray

from arena.kernels import kernel
from arena_gridworld.rules import STATES

_NOISE = 0
_SLOTS = STATES + 1
_FILTER = np.dtype(
    [
        ("E", np.float64, _SLOTS),
        ("P", np.float64, _SLOTS * (_SLOTS + 1) // 2),
        ("CP", np.float64, _SLOTS),
        ("slots", np.int64, STATES),  # by state; 0 until it is met
        ("met", np.int64),
        ("KV", np.float64),
        ("R", np.float64),
        ("covariance", np.float64),
        ("first_visit", np.bool_),
    ],
    align=True,
)


@kernel(inline="always")
def _at(i: int, j: int) -> np.uint64:
    """Where the triangle holds P[i][j], for i >= j. Unsigned indices let a row be vectorised."""
    return np.uint64((i * (i + 1) >> 1) + j)


@kernel(fastmath={"contract"}, error_model="numpy", inline="always")
def _kalman_learner(own: np.void, state: int, g: float) -> float:
    """Algorithm 2, with its line numbers. Its observation variance R is 0."""
    e, p, cp = own["E"], own["P"], own["CP"]
    if own["slots"][state] == 0:  # lines 6 to 14
        own["met"] += 1
        new = own["slots"][state] = own["met"]
        p[_at(new, new)] = own["covariance"]
        if own["first_visit"]:
            e[new] = g - e[_NOISE]
        elif new == 1:
            e[_NOISE] = g
    s, size = own["slots"][state], own["met"] + 1

    p[_NOISE] += own["KV"]  # line 15
    residual = g - e[s] - e[_NOISE]
    for i in range(size):  # lines 17 to 20
        cp[i] = p[_at(max(i, s), min(i, s))] + p[_at(i, _NOISE)]
    weight = 1 / (cp[s] + cp[_NOISE] + own["R"])
    for i in range(size):  # lines 22 to 36; line 30 lacks its assignment in the report
        gain = cp[i] * weight
        e[i] += gain * residual
        for j in range(i + 1):
            p[_at(i, j)] -= gain * cp[j]
    return float(e[s])


@kernel(
    types.void(from_dtype(_FILTER)[::1], types.int64[::1], types.float64, types.float64[::1]),
    fastmath={"contract"},
    error_model="numpy",
)
def _update(
    filters: NDArray[np.void], states: NDArray[np.int64], g: float, local: NDArray[np.float64]
) -> None:
    for walker in range(len(filters)):
        local[walker] = _kalman_learner(filters[walker], states[walker], g)


@kernel(
    types.void(
        from_dtype(_FILTER)[::1],
        types.int64[::1],
        types.float64,
        types.float64[::1],
        types.int64[::1],
        types.boolean,
    ),
    fastmath={"contract"},
    error_model="numpy",
)
def _exchange(
    filters: NDArray[np.void],
    states: NDArray[np.int64],
    g: float,
    local: NDArray[np.float64],
    partners: NDArray[np.int64],
    replace: bool,
) -> None:
    """Section 5.2: each walker makes a second update, with its partner's state and the same g."""
    answers = local.copy()
    for walker, partner in enumerate(partners):
        if partner != walker:
            answers[partner] = _kalman_learner(filters[walker], states[partner], g)
    for walker in range(len(filters)):
        own = filters[walker]
        slot = own["slots"][states[walker]]
        if replace:
            own["E"][slot] = answers[walker]
        local[walker] = own["E"][slot]


class Filters:
    """A separate filter for each walker. The `Kalman` agent describes the parameters."""

    def __init__(
        self,
        walkers: int,
        *,
        variance: float,
        covariance: float,
        noise_covariance: float,
        observation_variance: float,
        first_visit: bool,
    ) -> None:
        self._filters = np.zeros(walkers, _FILTER)
        self._filters["KV"], self._filters["R"] = variance, observation_variance
        self._filters["covariance"], self._filters["first_visit"] = covariance, first_visit
        self._filters["P"][:, _NOISE] = noise_covariance
        self._local = np.zeros(walkers)

    def update(self, states: NDArray[np.int64], g: float) -> NDArray[np.float64]:
        """Each walker's estimate of what its state pays, in an array that the next call reuses."""
        _update(self._filters, states, g, self._local)
        return self._local

    def exchange(
        self, states: NDArray[np.int64], g: float, partners: NDArray[np.int64], replace: bool
    ) -> NDArray[np.float64]:
        """The estimates once partners have swapped states, which follows `update` in each step.

        With `replace`, a walker then takes its partner's estimate of its state for its own.
        """
        _exchange(self._filters, states, g, self._local, partners, replace)
        return self._local

    def noise(self) -> NDArray[np.float64]:
        """Each walker's estimate of b."""
        return self._filters["E"][:, _NOISE].copy()

    def rewards(self) -> NDArray[np.float64]:
        """Each walker's estimate of what every state pays: NaN for one that it has not met."""
        slots = self._filters["slots"]
        return np.where(slots > 0, np.take_along_axis(self._filters["E"], slots, axis=1), np.nan)
