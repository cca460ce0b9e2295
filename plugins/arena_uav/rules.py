"""The arena's rules, what a seat observes, and what viewers see."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from arena import Rules
from arena.arrays import layout
from arena_uav.scenario import LONGEST_HORIZON, MOST_NODES, MOST_UAVS, PAPER, Scenario

HORIZON = 8


class UavRules(Rules, frozen=True):
    scenario: Annotated[
        Literal["random", "paper"] | Scenario,
        Meta(description="random (a new one for each seed), paper, or a TOML or JSON file"),
    ] = "random"
    episodes: Annotated[int, Meta(ge=1, le=1_000_000, description="Missions in a match")] = 20
    uavs: Annotated[
        Annotated[int, Meta(ge=1, le=MOST_UAVS)] | None,
        Meta(description="UAVs of a team in a random scenario; none draws 2 or 3"),
    ] = None
    nodes: Annotated[
        Annotated[int, Meta(ge=2, le=MOST_NODES)] | None,
        Meta(description="Nodes of a random scenario; none draws 6 to 10"),
    ] = None
    horizon: Annotated[
        int, Meta(ge=2, le=LONGEST_HORIZON, description="Moves in a mission of a random scenario")
    ] = HORIZON

    def __post_init__(self) -> None:
        sized = {"uavs": self.uavs, "nodes": self.nodes, "horizon": self.horizon != HORIZON}
        if self.fixed and (names := [name for name, given in sized.items() if given]):
            raise ValueError(
                f"only random scenarios take {' and '.join(names)}; a given one has its own size"
            )

    @property
    def fixed(self) -> Scenario | None:
        """The scenario of every match, unless each seed draws its own."""
        if isinstance(self.scenario, Scenario):
            return self.scenario
        return PAPER if self.scenario == "paper" else None


class Observation(Struct, frozen=True, gc=False):
    episode: Annotated[int, Meta(description="Missions finished so far")]
    time: Annotated[int, Meta(description="Moves made in this mission; the next lands at time + 1")]
    nodes: Annotated[
        NDArray[np.int64],
        layout("i8", "uavs"),
        Meta(description="Where each of this seat's UAVs is"),
    ]
    fuel: Annotated[
        NDArray[np.int64], layout("i8", "uavs"), Meta(description="The fuel that each has left")
    ]
    collected: Annotated[
        NDArray[np.bool_],
        layout("b1", "targets"),
        Meta(description="Whether any team has collected each of the scenario's targets"),
    ]
    rival_nodes: Annotated[
        NDArray[np.int64],
        layout("i8", "rivals", "uavs"),
        Meta(description="A row of nodes for each other seat, in seat order"),
    ]
    rival_fuel: Annotated[
        NDArray[np.int64],
        layout("i8", "rivals", "uavs"),
        Meta(description="A row of fuel for each other seat"),
    ]
    rival_crashed: Annotated[
        NDArray[np.bool_],
        layout("b1", "rivals"),
        Meta(description="Whether each other seat is out of this mission"),
    ]


class Snapshot(Struct, gc=False):
    """One moment of a mission, for viewers. The lists go by seat, except `winners`."""

    episode: int
    time: int
    nodes: list[list[int]]
    fuel: list[list[int]]
    crashed: list[bool]
    returns: list[float]
    winners: list[list[int]]
    """By target, the seats that collected it."""
