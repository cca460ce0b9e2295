"""The Kalman filter feeding CMAC, as section 5.2 of Agents Technology Research proposes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena_gridworld.agents.q_learning import Kalman
from arena_gridworld.rules import ACTIONS, Observation
from arena_gridworld.task import FEATURES
from arena_learners.online_cmac import OnlineCmac


@dataclass
class KalmanCmac(Kalman):
    """Each walker's filter estimates its reward, from which a CMAC of its own learns by Sarsa(λ).

    It does not practise. The features are the row and column that a state's number would have on
    the plain map, which after a shuffle say nothing about its neighbours. So the default tiles
    are fine enough to tell all states apart.
    """

    learning_rate: Annotated[float, Meta(gt=0, le=1, description="Shared among the tilings")] = 0.3
    tiles: Annotated[int, Meta(ge=1, le=10, description="N, along each feature")] = 4
    tilings: Annotated[int, Meta(ge=1, le=10, description="M")] = 2
    lam: Annotated[float, Meta(ge=0, le=1, description="Sarsa's λ")] = 0.0
    centring: Annotated[
        float, Meta(ge=0, le=1, description="How fast the mean that is taken off rewards moves")
    ] = 0.001

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.temperature or self.optimism:
            raise ValueError(
                "kalman-cmac explores by epsilon, and takes no temperature or optimism"
            )

    def start(self) -> None:
        super().start()
        self._mean = np.zeros(self.seat.rules.walkers)
        self._cmac = OnlineCmac(
            self.seat.rules.walkers,
            [(-1, 1), (-1, 1)],
            ACTIONS,
            self.seat.rng,
            tiles=self.tiles,
            tilings=self.tilings,
            alpha=self.learning_rate,
            gamma=self.discount,
            lam=self.lam,
            epsilon=self.epsilon,
        )

    def act(self, observation: Observation) -> NDArray[np.uint8]:
        states = observation.states
        rewards = self.rewards(observation) if observation.step else np.zeros(len(states))
        # A filter's estimates are all off by one drifting constant, which would swamp the values.
        centred = rewards - self._mean
        self._mean += self.centring * centred
        return self._cmac.act(FEATURES.T.take(states, axis=1), centred).astype(np.uint8)
