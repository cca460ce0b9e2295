"""The settings of a flight, and what a member observes."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from arena import Rules
from arena.arrays import layout

LEADER = 0
"""The leader's row in an observation. The member in seat `i` has row `i + 1`."""

MOST_STATES = 1_500_000_000
"""The most states that the clairvoyant bound may visit, which takes a few seconds."""

Cell = tuple[int, int]
Random = Literal["random"]
Weight = Annotated[float, Meta(ge=0, le=1e6)]
Speed = Annotated[float, Meta(ge=0.001, le=100)]


class Route(Struct, frozen=True, forbid_unknown_fields=True):
    """A leader's path of the user's own."""

    through: Annotated[
        tuple[Cell, ...],
        Meta(min_length=1, max_length=100_001, description="The cells to visit, in order"),
    ]
    speed: Annotated[
        Speed | None,
        Meta(description="Cells per step, in straight lines; without it, one entry per step"),
    ] = None
    loop: Annotated[bool, Meta(description="Return to the first cell and repeat, or stop")] = False


class PublicRules(Rules, frozen=True):
    """What members are told. It says nothing about the leader's path."""

    size: Annotated[int, Meta(ge=5, le=512, description="Cells along each side of the grid")] = 21
    steps: Annotated[int, Meta(ge=1, le=100_000, description="Moves per member")] = 40
    noise: Annotated[
        Annotated[float, Meta(ge=0, le=100)] | Random,
        Meta(description="Standard deviation of a reading, in cells; random is 0.1, 1 or 3"),
    ] = "random"
    view: Annotated[
        int, Meta(ge=0, le=512, description="How many cells a member sees along each axis")
    ] = 10
    top_speed: Annotated[
        int, Meta(ge=1, le=5, description="A member's most cells per step along each axis")
    ] = 2
    distance_cost: Annotated[
        Weight, Meta(description="Cost per step of each cell of Manhattan distance to the leader")
    ] = 5.0
    speed_cost: Annotated[Weight, Meta(description="Cost per step of the squared speed")] = 10.0
    collision_cost: Annotated[
        Weight, Meta(description="Cost per step of each other body in the member's cell")
    ] = 50.0
    practice: Annotated[
        Literal["flock", "alone"],
        Meta(description="Whether learners practise among other members, and see them"),
    ] = "flock"

    @property
    def centre(self) -> int:
        """The middle cell of each axis."""
        return self.size // 2

    @property
    def widest_circle(self) -> int:
        """The largest radius around the centre that stays on the grid."""
        return self.size - 1 - self.centre


class FlockingRules(PublicRules, frozen=True):
    """The public rules, and the scenario settings that members never see."""

    leader: Annotated[
        Literal["random", "still", "circle", "waypoints"] | Route,
        Meta(description="The leader's path; random is a circle or waypoints, equally often"),
    ] = "random"
    radius: Annotated[
        Annotated[float, Meta(ge=0.5, le=256)] | Random,
        Meta(description="A circle's radius; random is 50% to 90% of the widest that fits"),
    ] = "random"
    period: Annotated[
        Annotated[float, Meta(ge=-1e6, le=1e6)] | Random,
        Meta(
            description="Steps per lap of a circle, negative for the other direction; "
            "random is 0.5 to 1.3 cells per step, either way"
        ),
    ] = "random"
    phase: Annotated[
        Annotated[float, Meta(ge=-360, le=360)] | Random,
        Meta(description="Where a circle starts, in degrees from the x axis"),
    ] = "random"
    pace: Annotated[
        Speed | Random,
        Meta(description="A waypoint leader's cells per step; random is 0.4 to 1"),
    ] = "random"
    starts: Annotated[
        tuple[Cell, ...],
        Meta(
            max_length=256,
            description="The first seats' starting cells; other seats get random free ones",
        ),
    ] = ()

    def __post_init__(self) -> None:
        self._check_leader()
        self._check_cells("starts", self.starts)
        for seat, cell in enumerate(self.starts):
            if (first := self.starts.index(cell)) < seat:
                raise ValueError(
                    f"starts[{seat}] = {list(cell)} repeats starts[{first}]: "
                    "give each member a cell of its own"
                )
        most_steps = MOST_STATES // (self.size * (2 * self.top_speed + 1)) ** 2
        if self.steps > most_steps:
            raise ValueError(
                f"steps = {self.steps} is too many for the clairvoyant bound: size = {self.size} "
                f"with top_speed = {self.top_speed} allows at most {most_steps}"
            )

    def _check_leader(self) -> None:
        needs = {"radius": "circle", "period": "circle", "phase": "circle", "pace": "waypoints"}
        for name, kind in needs.items():
            if (value := getattr(self, name)) != "random" and self.leader not in (kind, "random"):
                raise ValueError(
                    f"{name} = {value:g} has no effect on this leader: "
                    f"set {name} = random, or leader = {kind}"
                )
        if self.radius != "random" and self.radius > self.widest_circle:
            raise ValueError(
                f"radius = {self.radius:g} leaves the grid: "
                f"size = {self.size} allows at most {self.widest_circle}"
            )
        if self.period != "random" and abs(self.period) < 1:
            raise ValueError(f"period = {self.period:g} is too short: a lap takes at least 1 step")
        if isinstance(self.leader, Route):
            self._check_cells("leader.through", self.leader.through)

    def _check_cells(self, name: str, cells: tuple[Cell, ...]) -> None:
        for index, cell in enumerate(cells):
            if min(cell) < 0 or max(cell) >= self.size:
                raise ValueError(
                    f"{name}[{index}] = {list(cell)} is off the grid, "
                    f"whose cells run from 0 to {self.size - 1}"
                )


class Observation(Struct, frozen=True, gc=False):
    """What one member knows at the start of a step."""

    step: Annotated[int, Meta(ge=0, description="Steps flown so far")]
    position: Annotated[
        NDArray[np.int64], layout("i8", 2), Meta(description="This member's cell, as (x, y)")
    ]
    velocity: Annotated[
        NDArray[np.int64], layout("i8", 2), Meta(description="This member's (vx, vy)")
    ]
    noise: Annotated[float, Meta(ge=0, description="Standard deviation of this match's readings")]
    readings: Annotated[
        NDArray[np.float64],
        layout("f8", "bodies", 2),
        Meta(description="A noisy (x, y) per body: the leader, then each seat. Zero if unseen"),
    ]
    visible: Annotated[
        NDArray[np.bool_],
        layout("b1", "bodies"),
        Meta(description="Whether each body is in view. False for this member itself"),
    ]

    @property
    def leader(self) -> NDArray[np.float64] | None:
        """The leader's reading, or None when it is out of view."""
        return self.readings[LEADER] if self.visible[LEADER] else None
