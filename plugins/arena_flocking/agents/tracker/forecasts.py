"""Where the tracker expects the leader and the other members to be.

Nothing here knows the arena's paths. The leader is taken to stay on the grid, to hold some course,
straight or curved, for a while, and then to set out on any other. That is Bayesian change-point
detection, with a Kalman filter for each guess at the course and at when it began.
"""

from typing import NamedTuple

import numpy as np

from arena.arrays import Floats
from arena_flocking.agents.tracker.kalman import ROUNDING, Complexes, at_rest, motion
from arena_flocking.rules import LEADER, Observation, PublicRules

HAZARD = 0.08
"""The chance per step that the leader changes course."""
GUESSES = 200
"""How many old guesses survive a step."""
SAMPLES = 16
"""How many guesses stand for all of them in a forecast."""
FIRST_VELOCITY_VARIANCE = 1.5**2
MEMBER_STEPS = 3
"""Other members react to this one, so forecasts of them are worth little beyond a few steps."""

_TURNS = np.delete(np.linspace(-1, 1, 51), 25)
_TURN_ODDS = 1 / (1 + _TURNS**2)
_RATES, _SHAKES, _PRIOR = np.array(
    [
        # Turn in radians per step, standard deviation of the acceleration, prior probability.
        (0, 0, 0.05),  # resting
        (0, 0.03, 0.35),  # straight
        (0, 0.5, 0.02),  # erratic
        *zip(_TURNS, np.full(len(_TURNS), 0.02), 0.58 * _TURN_ODDS / _TURN_ODDS.sum(), strict=True),
    ]
).T
_COURSES = np.arange(len(_PRIOR))
_MOVING = (_COURSES > 0).astype(np.float64)


class Forecast(NamedTuple):
    """A mixture of round Gaussians. Each array has a row per component and a column per step."""

    places: Complexes
    variances: Floats
    weights: Floats


class LeaderTrack:
    """Weighted guesses at the leader's course."""

    def __init__(self, rules: PublicRules, horizon: int) -> None:
        self.rules = rules
        self.motions = motion(_RATES, _SHAKES, horizon)
        # A place that is uniform over the grid has this mean and variance.
        self.middle, self.vague = (rules.size - 1) / 2 * (1 + 1j), rules.size**2 / 12
        self._forget()

    def _forget(self) -> None:
        self.lost = True
        self.guesses = at_rest(_COURSES, self.middle, self.vague, FIRST_VELOCITY_VARIANCE * _MOVING)
        self.weights = _PRIOR

    def update(self, observation: Observation) -> None:
        """Move on by a step, and weigh the guesses by what was seen, or not seen."""
        if not self.lost:
            self._advance()
        if (reading := observation.leader) is not None:
            variance = observation.noise**2 + ROUNDING
            self.guesses, fit = self.guesses.correct(complex(*reading), variance)
            self._weigh(np.exp(fit - fit.max()))
            self.lost = False
        elif not self.lost:
            offsets = self.guesses.place - complex(*observation.position)
            seen = _chance_within(offsets, self.guesses.place_variance, self.rules.view + 0.5)
            self._weigh(1.001 - seen)
            if self.weights @ self.guesses.place_variance > self.vague:
                self._forget()

    def forecast(self, steps: int) -> Forecast:
        """A component for each sampled course that holds, and one for a change at each step."""
        quantiles = (np.arange(SAMPLES) + 0.5) / SAMPLES
        sample = self.guesses.take(self.weights.cumsum().searchsorted(quantiles))
        places, variances = sample.forecast(self.motions, steps)

        # A course ends by chance, or at the latest when it runs off the grid.
        ahead = np.arange(1, steps + 1)
        on_grid = _chance_within(places - self.middle, variances + ROUNDING, self.middle.real + 1)
        held = np.minimum.accumulate(on_grid, axis=1) * (1 - HAZARD) ** ahead / SAMPLES
        ended = -np.diff(held, axis=1, prepend=1 / SAMPLES) + 1e-12
        origins, doubts = _merge(
            ended,
            np.hstack((sample.place[:, None], places[:, :-1])),
            np.hstack((sample.place_variance[:, None], variances[:, :-1])),
        )
        since = np.maximum(ahead - ahead[:, None] + 1, 0)
        return Forecast(
            np.vstack((places, origins[:, None].repeat(steps, axis=1))),
            np.vstack((variances, doubts[:, None] + since**2 * self._new_velocity_variance())),
            np.vstack((held, ended.sum(axis=0)[:, None] * (since > 0))),
        )

    def _advance(self) -> None:
        guesses = self.guesses
        place, variance = _merge(self.weights, guesses.place, guesses.place_variance)
        new = at_rest(_COURSES, place, variance, self._new_velocity_variance() * _MOVING)
        kept = self.weights.argsort()[-GUESSES:]
        weights = self.weights[kept]
        self.guesses = guesses.take(kept).join(new).predict(self.motions)
        self.weights = np.concatenate(((1 - HAZARD) / weights.sum() * weights, HAZARD * _PRIOR))

    def _new_velocity_variance(self) -> float:
        """A new course has any direction, and about the speed of the old one."""
        squares = np.abs(self.guesses.velocity) ** 2 / 2 + self.guesses.velocity_variance
        return float(self.weights @ squares) + 0.1

    def _weigh(self, likelihoods: Floats) -> None:
        weights = self.weights * likelihoods + 1e-300
        self.weights = weights / weights.sum()


class MemberTracks:
    """A filter for each other member in view. Speed is costly, so members tend to slow down."""

    def __init__(self, seats: int) -> None:
        self.motions = motion([0], [0.7], MEMBER_STEPS, keep=0.7)
        self.unknown = at_rest(np.zeros(seats, np.int64), 0j, 1e9, 0.25)
        self.filters = self.unknown
        self.visible = np.zeros(seats, np.bool_)

    def update(self, observation: Observation) -> None:
        """Correct each filter by its reading. A member that was out of view starts afresh."""
        seats = len(self.visible)
        either = self.filters.predict(self.motions).join(self.unknown)
        priors = either.take(np.arange(seats) + seats * ~self.visible)
        x, y = observation.readings[LEADER + 1 :].T
        self.filters, _ = priors.correct(x + 1j * y, observation.noise**2 + ROUNDING)
        self.visible = observation.visible[LEADER + 1 :]

    def forecast(self, steps: int) -> Forecast:
        """A component of weight 1 for each member in view."""
        seen = self.filters.take(self.visible)
        places, variances = seen.forecast(self.motions, min(steps, MEMBER_STEPS))
        return Forecast(places, variances, np.ones(places.shape))


def _merge(weights: Floats, places: Complexes, variances: Floats) -> tuple[Complexes, Floats]:
    """The mean and variance of a mixture whose components run along the first axis."""
    shares = weights / weights.sum(axis=0)
    mean = (shares * places).sum(axis=0)
    return mean, (shares * (variances + np.abs(places - mean) ** 2 / 2)).sum(axis=0)


def _chance_within(offsets: Complexes, variances: Floats, reach: float) -> Floats:
    """Roughly, the chance of being in a square: a logistic curve across its nearest side."""
    room = reach - np.maximum(np.abs(offsets.real), np.abs(offsets.imag))
    return np.asarray(0.5 + 0.5 * np.tanh(0.85 * room / np.sqrt(variances)))
