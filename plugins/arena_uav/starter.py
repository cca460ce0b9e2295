"""An agent for the UAV mission. Try it with `arena run uav THIS_FILE`."""

from arena import Agent
from arena_uav import Observation, Scenario, Target


class Greedy(Agent):
    """Sends each UAV to the best target that it can reach and still get home from."""

    def start(self) -> None:
        self.scenario: Scenario = self.seat.setup  # the graph, the fuel and the targets

    def act(self, observation: Observation) -> list[int]:
        scenario = self.scenario
        free = [t for j, t in enumerate(scenario.targets) if not observation.collected[j]]
        action = []  # the next node of each UAV
        for node, fuel in zip(observation.nodes, observation.fuel, strict=True):
            worths = {target: self.worth(target, node, fuel, observation.time) for target in free}
            goal = scenario.base
            if any(worths.values()):
                best = max(free, key=worths.__getitem__)
                free.remove(best)  # two UAVs on one target would raise its chance: try that
                goal = best.node
            action.append(scenario.towards(node, goal))
        return action

    def worth(self, target: Target, node: int, fuel: int, now: int) -> float:
        """The expected reward per step of flight, or 0 if the trip cannot be made."""
        scenario = self.scenario
        opens, closes = target.window or (1, scenario.horizon)
        arrival = max(now + max(1, scenario.distance(node, target.node)), opens)
        landing = arrival + scenario.distance(target.node, scenario.base)
        if arrival > closes or landing > min(now + fuel, scenario.horizon):
            return 0.0  # too late, or it would crash
        return target.p * target.reward / (arrival - now)
