"""The paper's two learners. They train on the scenario in `start`, alone even before a duel."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena import Agent
from arena.arrays import Flags, Ints
from arena_uav.agents.actor_critic.advice import advise, make_planner, plan_value
from arena_uav.agents.actor_critic.tables import empty_table
from arena_uav.agents.actor_critic.training import Settings, decide, rehearse
from arena_uav.agents.cbba.agent import Bidder, build_network
from arena_uav.rules import Observation

Rate = Annotated[float, Meta(gt=0, le=1, description="The first learning rate, α0")]
Patience = Annotated[float, Meta(ge=0, le=1e12, description="N0: the higher, the slower α falls")]

CHECKPOINTS = 20
TRIAL_STEPS = 1000
"""About how many steps of greedy flight measure a point of the learning curve."""
FINAL_TRIALS = 30
"""How many such measurements decide whether iCCA has improved on its planner."""


@dataclass
class ActorCritic(Agent):
    """A Gibbs actor with a Sarsa critic, over whole states and joint actions."""

    steps: Annotated[int, Meta(ge=0, le=5_000_000, description="Steps of training")] = 100_000
    alpha0: Rate = 1.0
    n0: Patience = 1e6
    temperature: Annotated[float, Meta(gt=0, le=1e9, description="τ, in training")] = 1.0

    def start(self) -> None:
        self._prepare(build_network("full", len(self.seat.setup.fuel)))
        self._train()

    def _prepare(self, links: Flags, override: bool = False, virtual_reward: float = 0.0) -> None:
        self.chart = self.seat.setup.chart
        self.planner = make_planner(self.chart, links)
        # A step touches the action that was flown, and perhaps one that was refused.
        self.table = empty_table(2 * self.steps + self.chart.horizon, len(self.chart.fuel))
        self.learning = Settings(
            float(self.alpha0), float(self.n0), float(self.temperature), override, virtual_reward
        )
        self.greedy = self.learning._replace(alpha0=0.0, temperature=0.0)

    def _train(self) -> None:
        horizon, rng = self.chart.horizon, self.seat.rng
        # Whole missions between checkpoints, or a short training would never see one end.
        marks = {
            self.steps * point // CHECKPOINTS // horizon * horizon for point in range(CHECKPOINTS)
        }
        counts = np.zeros(3, np.int64)
        for before, done in pairwise([0, *sorted(marks | {self.steps})]):
            counts += rehearse(
                self.chart, self.table, self.learning, self.planner, done - before, counts[0], rng
            )[:3]
            self.note(training_steps=done, greedy_return=self._try_greedy())
            self.note(training_crashes=counts[1])
            if self.learning.override:
                self.note(training_overrides=counts[2])

    def _try_greedy(self) -> float:
        """Fly some simulated missions without learning, and give their mean return."""
        missions, _, _, total = rehearse(
            self.chart, self.table, self.greedy, self.planner, TRIAL_STEPS, 0, self.seat.rng
        )
        return total / missions

    def act(self, observation: Observation) -> Ints:
        state = observation.time, observation.nodes, observation.fuel, observation.collected
        action = np.empty_like(observation.nodes)
        decide(self.chart, self.table, self.greedy, self.planner, *state, self.seat.rng, action)
        return action


@dataclass
class Icca(Bidder, ActorCritic):
    """The actor-critic, with CBBA's advice, its override of unsafe actions and a virtual reward.

    The paper does not say what the greedy policy does where it has learnt nothing. Ours follows
    the planner there, and everywhere unless what it has learnt proves better than the plan.
    """

    alpha0: Rate = 0.01
    n0: Patience = 100.0
    advice: Annotated[
        float, Meta(ge=0, le=1e9, description="The first preference for CBBA's actions")
    ] = 100.0
    override: Annotated[bool, Meta(description="Whether CBBA replaces unsafe actions")] = True
    virtual_reward: Annotated[
        float, Meta(ge=-1e9, le=0, description="Added to the preference for a replaced action")
    ] = -100.0

    def start(self) -> None:
        super().start()
        self._prepare(self.links, self.override, float(self.virtual_reward))
        advise(self.chart, self.table, self.planner, self.advice)
        self.greedy = self.greedy._replace(defer=self.advice > 0)
        self._train()
        if self.greedy.defer:
            improved = self._beats_the_plan()
            self.note(improved=float(improved))
            if not improved:
                self.table = empty_table(1, len(self.chart.fuel))

    def _beats_the_plan(self) -> bool:
        """Whether the greedy policy's return is three standard errors above the opening plan's."""
        returns = np.array([self._try_greedy() for _ in range(FINAL_TRIALS)])
        error = returns.std(ddof=1) / np.sqrt(FINAL_TRIALS)
        return bool(returns.mean() - 3 * error > plan_value(self.chart, self.planner) + 1e-9)
