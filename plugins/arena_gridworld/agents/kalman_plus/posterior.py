"""The filter of `kalman-plus`: Algorithm 2 with a noise model that is learnt.

Algorithm 2 predicts that the noise b will repeat its last value. But a crowd that walks in loops
makes noise with a rhythm, so here b is an autoregression, b(t) = -Σ φ(k) b(t - k) + e(t). With
φ(0) = 1, equation 3.1 becomes

    Σ φ(k) g(t - k)  =  Σ φ(k) r(s(t - k))  +  e(t),

which is linear in the rewards r and has white noise e. The report's filter has φ = (1, -1).
Ours is kept in information form, so that it can take a block of steps at once, and so that
its prior need not be normal.
"""

from math import exp, sqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from arena.arrays import Floats
from arena.kernels import kernel
from arena_gridworld.rules import STATES

LAGS = 12
"""How far back the noise model looks."""


class Block(NamedTuple):
    """What a block of global rewards says, whichever states a walker went through.

    Let Φ be the banded matrix that applies φ and scales e to variance 1.
    """

    couplings: Floats
    """By step and lag, the band of ΦᵀΦ, with its diagonal halved."""
    surprises: Floats
    """Φᵀ Φ g, with g less its mean."""
    levels: Floats
    """Φᵀ applied to a constant of length 1."""


def whiten(rewards: Floats, floor: float) -> Block:
    """Fit φ to a block of global rewards by least squares, and add `floor` to e's variance.

    No walker's state enters, so this is done once for all of them.
    """
    windows = sliding_window_view(rewards, LAGS + 1)
    windows = windows - windows.mean(axis=0)
    moments = windows.T @ windows
    # A pure rhythm, or silence, would make the moments singular.
    ridge = (1e-2 * len(windows) + 1e-12 * moments[0, 0]) * np.eye(LAGS)
    phi = np.append(-np.linalg.solve(moments[:-1, :-1] + ridge, moments[:-1, -1]), 1)
    surprises = windows @ phi
    spread = np.sqrt(floor + surprises @ surprises / (len(windows) - LAGS - 1))
    phi, ones = phi / spread, np.ones(len(windows))
    couplings = np.zeros((len(rewards), LAGS + 1))
    for lag in range(LAGS + 1):
        couplings[lag:, lag] = np.convolve(ones, phi[lag:] * phi[: LAGS + 1 - lag])
    couplings[:, 0] /= 2
    levels = np.convolve(ones, phi) / np.sqrt(len(windows))
    return Block(couplings, np.convolve(surprises / spread, phi), levels)


@kernel(
    "void(float64[:, ::1], float64[::1], uint8[::1], float64[:, ::1], float64[::1], float64[::1])"
)
def absorb(
    information: Floats,
    evidence: Floats,
    path: NDArray[np.uint8],
    couplings: Floats,
    surprises: Floats,
    levels: Floats,
) -> None:
    """Add a block to the filter of a walker that went through the states in `path`."""
    half, level = np.zeros((STATES, STATES)), np.zeros(STATES)
    for step in range(len(surprises)):
        state = path[step]
        evidence[state] += surprises[step]
        level[state] += levels[step]
        for lag in range(min(step, LAGS) + 1):
            half[state, path[step - lag]] += couplings[step, lag]
    # The last term is what an unknown level of the noise, new in each block, takes away.
    for i in range(STATES):
        for j in range(STATES):
            information[i, j] += half[i, j] + half[j, i] - level[i] * level[j]


@kernel(
    "void(float64[:, :, ::1], float64[:, ::1], float64, float64, float64[:, :, ::1],"
    " float64[:, :, ::1], float64[:, ::1], float64[:, ::1])",
    fastmath={"contract", "reassoc"},
    error_model="numpy",
)
def sample(
    information: Floats,
    evidence: Floats,
    density: float,
    covariance: float,
    uniforms: Floats,
    normals: Floats,
    draws: Floats,
    means: Floats,
) -> None:
    """Advance each walker's draw from its posterior by Gibbs sampling, and estimate the mean.

    A priori a state's reward is normal with probability `density`, and is otherwise 0. The random
    numbers are by walker, sweep and state.
    """
    sweeps = uniforms.shape[1]
    means[:] = 0
    for walker in range(len(draws)):
        for sweep in range(sweeps):
            for state in range(STATES):
                draws[walker, state] = 0
                unexplained = evidence[walker, state]
                for other in range(STATES):
                    unexplained -= information[walker, state, other] * draws[walker, other]
                variance = 1 / (information[walker, state, state] + 1 / covariance)
                mean = unexplained * variance
                against = sqrt(covariance / variance) * exp(-mean * unexplained / 2)
                pays = density / (density + (1 - density) * against)
                means[walker, state] += pays * mean / sweeps
                if uniforms[walker, sweep, state] < pays:
                    draws[walker, state] = mean + sqrt(variance) * normals[walker, sweep, state]
