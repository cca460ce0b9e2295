"""`ace`: exact where that is possible, and otherwise a planner that predicts its rivals."""

import contextlib
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena import Agent
from arena.arrays import Floats, Ints
from arena_uav.agents.ace.route_search import improve, survival
from arena_uav.exact import Solution, TooLargeError
from arena_uav.rules import Observation

WORK_OF_A_SHAKE = 100_000
"""On large scenarios the search stops by this count of work, before it has made all its shakes."""
OPENING = 20
"""How many times harder the first plan is sought. Every mission starts from it."""


@dataclass
class Ace(Agent):
    """Replans the whole team's routes at every step, retries and joint attempts included."""

    effort: Annotated[int, Meta(ge=0, le=10_000, description="Shakes of the plan per move")] = 8
    exact: Annotated[bool, Meta(description="Solve small solo missions exactly")] = True

    def start(self) -> None:
        self.solution = None
        if self.exact and self.seat.count == 1:
            with contextlib.suppress(TooLargeError):
                self.solution = Solution(self.seat.setup)
                return
        self.chart = chart = self.seat.setup.chart
        times = np.arange(chart.horizon + 1)[:, None]
        self.worth: Floats = ((chart.opens <= times) & (times <= chart.closes)) * chart.reward
        home = np.full_like(chart.fuel, chart.base)
        blank = np.zeros((len(home), len(times)), np.int64)
        self.solo = self._plan(0, home, chart.fuel, self.worth, blank, OPENING * self.effort)
        self.opening = self.routes = self.solo

    def act(self, observation: Observation) -> Ints | list[int]:
        if self.solution:
            return self.solution.action(observation)
        now, nodes, fuel = observation.time, observation.nodes, observation.fuel
        if now == 0:
            self.routes = self.opening
            self.guesses = [[self.solo, self.solo] for _ in observation.rival_nodes]
        worth = self.worth * ~observation.collected
        if not observation.rival_crashed.all():
            worth *= _share(self._left_by_rivals(observation, worth))
        self.routes = self._plan(now, nodes, fuel, worth, self.routes, self.effort)
        if now == 0:
            self.opening = self.routes
        return self.routes[:, now + 1].copy()

    def _left_by_rivals(self, observation: Observation, worth: Floats) -> Floats:
        """By time and target, the chance that no rival has won it.

        Each rival is taken to fly as if alone, or to answer our last plan, with equal chances.
        """
        now = observation.time
        outlooks = worth, worth * _share(survival(self.chart, now, self.routes))
        there = np.ones_like(worth)
        for rival in np.flatnonzero(~observation.rival_crashed):
            nodes, fuel = observation.rival_nodes[rival], observation.rival_fuel[rival]
            self.guesses[rival] = guesses = [
                self._plan(now, nodes, fuel, outlook, routes, self.effort // 4)
                for outlook, routes in zip(outlooks, self.guesses[rival], strict=True)
            ]
            there *= sum(survival(self.chart, now, routes) for routes in guesses) / len(guesses)
        return there

    def _plan(
        self, now: int, nodes: Ints, fuel: Ints, worth: Floats, routes: Ints, shakes: int
    ) -> Ints:
        work = (shakes + 4) * WORK_OF_A_SHAKE
        return improve(self.chart, now, nodes, fuel, worth, routes, shakes, work, self.seat.rng)


def _share(there: Floats) -> Floats:
    """The part of a reward that others leave to a success at each time. A tie pays half."""
    share = there.copy()
    share[1:] += there[:-1]
    share[1:] /= 2
    return share
