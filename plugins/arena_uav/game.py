"""A match: several missions on one scenario, flown by one team or by rivals."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs, to_builtins

from arena import Choices, Game, IllegalActionError, show, stream
from arena.arrays import Floats
from arena_uav.dynamics import fly
from arena_uav.exact import optimum
from arena_uav.random_scenarios import random_scenario
from arena_uav.rules import Observation, Snapshot, UavRules
from arena_uav.scenario import Scenario


class Mission:
    """One episode. Arrays have a row per team."""

    def __init__(self, scenario: Scenario, episode: int, luck: list[np.random.Generator]) -> None:
        self.chart = chart = scenario.chart
        self.episode = episode
        self.time = 0
        self.nodes = np.full((len(luck), len(chart.fuel)), chart.base, np.int64)
        self.fuel = np.tile(chart.fuel, (len(luck), 1))
        self.crashed = np.zeros(len(luck), np.bool_)
        self.collected = np.zeros(len(chart.site), np.bool_)
        self.winners: list[list[int]] = [[]] * len(chart.site)
        self.returns = [0.0] * len(luck)
        self.flying = list(range(len(luck)))
        # Drawn in advance, so that no choice shifts the luck of a later attempt.
        self.luck = [rng.random((chart.horizon, len(chart.site))) for rng in luck]

    def step(self, actions: Mapping[int, list[int]]) -> None:
        self.advance(actions, [drawn[self.time] for drawn in self.luck])

    def advance(self, actions: Mapping[int, list[int]], luck: Sequence[Floats] | Floats) -> None:
        """Make one move, with a uniform number for each team and target."""
        hits = np.zeros((len(self.luck), len(self.collected)), np.bool_)
        for team in self.flying:
            reward, self.crashed[team] = fly(
                self.chart,
                self.time,
                self.nodes[team],
                self.fuel[team],
                self.collected,
                np.array(actions[team], np.int64),
                luck[team],
                hits[team],
            )
            self.returns[team] += reward
        teams, targets = (found.tolist() for found in hits.nonzero())
        for team, target in zip(teams, targets, strict=True):
            self.collected[target] = True
            self.winners[target] = [*self.winners[target], team]  # Snapshots hold the old list.
            self.returns[team] += self.chart.reward.item(target) / targets.count(target)
        self.time += 1
        over = self.time == self.chart.horizon
        self.flying = [] if over else [team for team in self.flying if not self.crashed[team]]


class UavGame(Game):
    public = "snapshots"

    def __init__(self, rules: UavRules, seats: int, seed: int) -> None:
        scenario = rules.fixed or random_scenario(
            stream(seed, "scenario"), rules.uavs, rules.nodes, rules.horizon
        )
        luck = [stream(seed, "luck", seat) for seat in range(seats)]
        self._begin(scenario, rules.episodes, 0, luck)

    def _begin(
        self, scenario: Scenario, episodes: int, episode: int, luck: list[np.random.Generator]
    ) -> None:
        self.scenario, self.episodes, self.luck = scenario, episodes, luck
        seats = len(luck)
        self.choices = Choices(scenario.nodes, (len(scenario.fuel),), first=1)
        self.rivals = [np.delete(np.arange(seats), seat) for seat in range(seats)]
        self.mission = Mission(scenario, episode, luck)
        self.shown = self.mission
        """The mission of the last step, so that viewers see how each one ends."""
        self.banked = [0.0] * seats
        self.crashes = np.zeros(seats, np.int64)
        self.burnt = np.zeros(seats, np.int64)

    def setup(self, seat: int) -> Scenario:
        return structs.replace(self.scenario)  # The copy builds its own chart.

    def observe(self) -> dict[int, Observation]:
        mission = self.mission
        if mission.episode == self.episodes:
            return {}
        return {
            seat: Observation(
                mission.episode,
                mission.time,
                mission.nodes[seat].copy(),
                mission.fuel[seat].copy(),
                mission.collected.copy(),
                mission.nodes.take(self.rivals[seat], axis=0),
                mission.fuel.take(self.rivals[seat], axis=0),
                mission.crashed.take(self.rivals[seat]),
            )
            for seat in mission.flying
        }

    def check(self, seat: int, action: object) -> list[int]:
        moves: list[int] = self.choices.check(action).tolist()
        nodes, fuel = self.mission.nodes[seat].tolist(), self.mission.fuel[seat].tolist()
        for uav, move in enumerate(moves):
            if move not in (allowed := self.scenario.moves(nodes[uav], fuel[uav])):
                raise IllegalActionError(
                    f"action {show(moves)} sends UAV {uav + 1} to node {move}, but from node "
                    f"{nodes[uav]} with fuel {fuel[uav]} it can reach only {allowed}"
                )
        return moves

    def idle(self, seat: int) -> list[int]:
        scenario = self.scenario
        return [scenario.towards(node, scenario.base) for node in self.mission.nodes[seat]]

    def step(self, actions: Mapping[int, list[int]]) -> None:
        self.shown = mission = self.mission
        mission.step(actions)
        self.time += 1
        if not mission.flying:
            self.banked = self._totals()
            self.crashes += mission.crashed
            self.burnt += (mission.chart.fuel - mission.fuel).sum(axis=1)
            self.mission = Mission(self.scenario, mission.episode + 1, self.luck)

    def _totals(self) -> list[float]:
        return [past + now for past, now in zip(self.banked, self.mission.returns, strict=True)]

    def scores(self) -> list[float]:
        return [total / self.episodes for total in self._totals()]

    def metrics(self, seat: int) -> dict[str, float]:
        metrics = {
            "crashes": float(self.crashes[seat]),
            "fuel_burnt": float(self.burnt[seat] / self.episodes),
        }
        if len(self.banked) == 1 and (best := optimum(self.scenario)) is not None:
            metrics["optimum"] = best
        return metrics

    def backdrop(self) -> object:
        return {"scenario": to_builtins(self.scenario), "episodes": self.episodes}

    def snapshot(self) -> object:
        mission = self.shown
        return Snapshot(
            mission.episode,
            mission.time,
            mission.nodes.tolist(),
            mission.fuel.tolist(),
            mission.crashed.tolist(),
            mission.returns.copy(),
            mission.winners.copy(),
        )
