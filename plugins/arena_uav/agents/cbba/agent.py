"""Teams that share out their targets by auction."""

import re
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from arena import Agent, InputError
from arena.arrays import Flags, Ints
from arena_uav.agents.cbba.auction import follow, opening_paths, replan
from arena_uav.rules import Observation
from arena_uav.scenario_arrays import FAR, adjacency, distances

SHAPES = ("full", "line", "ring", "star")


def build_network(text: str, uavs: int) -> Flags:
    """Who hears whom, from a shape's name or from links between UAVs such as `1-2/2-3`."""
    line = [(uav, uav + 1) for uav in range(1, uavs)]
    shapes = {
        "full": [(a, b) for b in range(1, uavs + 1) for a in range(1, b)],
        "line": line,
        "ring": [*line, (1, uavs)],
        "star": [(1, b) for _, b in line],
    }
    links = shapes.get(text, [(int(a), int(b)) for a, b in re.findall(r"(\d+)-(\d+)", text)])
    if strangers := [uav for link in links for uav in link if not 1 <= uav <= uavs]:
        raise InputError(f"network {text} names UAV {strangers[0]}, but the UAVs are 1 to {uavs}")
    network = adjacency(uavs, links)[1:, 1:].copy()
    if (hops := distances(network)[0]).max() == FAR:
        raise InputError(f"network {text} does not connect UAV {hops.argmax() + 1} to UAV 1")
    return network


@dataclass
class Bidder(Agent):
    """A team whose UAVs talk over a network."""

    network: Annotated[
        str, Meta(description="Who hears whom: full, line, ring, star, or links such as 1-2/2-3")
    ] = "full"

    def __post_init__(self) -> None:
        if self.network not in SHAPES and not re.fullmatch(r"\d+-\d+(/\d+-\d+)*", self.network):
            raise ValueError(
                f"network {self.network!r} is not {', '.join(SHAPES)}, or links such as 1-2/2-3"
            )

    def start(self) -> None:
        self.chart = self.seat.setup.chart
        self.links = build_network(self.network, len(self.chart.fuel))


class OpenLoop(Bidder):
    """Holds one auction before take-off and ignores every outcome: the paper's baseline."""

    def start(self) -> None:
        super().start()
        self.paths = opening_paths(self.chart, self.links)

    def act(self, observation: Observation) -> Ints:
        return follow(self.chart, observation.time, observation.nodes, self.paths)


class Replanning(Bidder):
    """Holds a new auction at every step, and makes its first move."""

    def act(self, observation: Observation) -> Ints:
        state = observation.time, observation.nodes, observation.fuel, observation.collected
        return replan(self.chart, *state, self.links)
