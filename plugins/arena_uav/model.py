"""The forward model: the rest of the present mission, from one team's observation."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np

from arena import ForwardModel
from arena_uav.game import UavGame
from arena_uav.rules import Observation, UavRules
from arena_uav.scenario import Scenario


class UavModel(UavGame, ForwardModel):
    """It ends with the mission, since nothing that a team does reaches into the next."""

    def __init__(
        self,
        rules: UavRules,
        scenario: Scenario,
        seat: int,
        rng: np.random.Generator,
        observation: Observation,
    ) -> None:
        seats = len(observation.rival_nodes) + 1
        self._begin(scenario, rules.episodes, observation.episode, [rng] * seats)
        self.rng, mission = rng, self.mission
        mission.time = observation.time
        mission.collected[:] = observation.collected
        rivals = self.rivals[seat]
        mission.nodes[seat], mission.nodes[rivals] = observation.nodes, observation.rival_nodes
        mission.fuel[seat], mission.fuel[rivals] = observation.fuel, observation.rival_fuel
        mission.crashed[rivals] = observation.rival_crashed
        mission.flying = np.flatnonzero(~mission.crashed).tolist()
        self.to_base: list[int] = scenario.chart.distance[:, scenario.base].tolist()
        self.step_time = seats * (30e-6 + 5e-6 * len(scenario.fuel))

    def unshare(self) -> None:
        self.mission = self.shown = mission = copy.copy(self.mission)
        for name in ("nodes", "fuel", "crashed", "collected", "winners", "returns"):
            setattr(mission, name, getattr(mission, name).copy())

    def acting(self) -> Sequence[int]:
        return self.mission.flying

    def options(self, seat: int) -> list[list[int]]:
        nodes, fuel = self.mission.nodes[seat].tolist(), self.mission.fuel[seat].tolist()
        return list(map(self.scenario.moves, nodes, fuel))

    def action(self, numbers: Sequence[int]) -> list[int]:
        return list(numbers)

    def sample(self, seat: int) -> list[int]:
        """Draw among the moves after which a UAV can still land. Other playouts all crash."""
        mission, scenario = self.mission, self.scenario
        moves_after = scenario.horizon - mission.time - 1
        action = []
        for node, fuel in zip(
            mission.nodes[seat].tolist(), mission.fuel[seat].tolist(), strict=True
        ):
            moves = scenario.moves(node, fuel)
            reach = max(0, min(fuel - 1, moves_after))
            safe = [move for move in moves if self.to_base[move] <= reach] or moves
            action.append(safe[int(self.rng.random() * len(safe))])
        return action

    def step(self, actions: Mapping[int, list[int]]) -> None:
        self.time += 1
        luck = self.rng.random((len(self.rivals), len(self.scenario.targets)))
        self.mission.advance(actions, luck)

    def metrics(self, seat: int) -> dict[str, float]:
        return {"crashes": float(self.mission.crashed[seat])}

    def moves_left(self) -> int:
        mission = self.mission
        return (self.episodes - mission.episode) * self.scenario.horizon - mission.time
