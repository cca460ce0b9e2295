"""What a mission is flown on: the graph, the team and the targets."""

from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, structs

from arena_uav.scenario_arrays import Chart, adjacency, distances, next_hops

MOST_NODES, MOST_UAVS, LONGEST_HORIZON = 250, 50, 200
CRASH_PENALTY = -800.0

Count = Annotated[int, Meta(ge=0, le=1_000_000)]


class Target(Struct, frozen=True, forbid_unknown_fields=True):
    node: Annotated[int, Meta(description="Where it is; never the base")]
    reward: Annotated[float, Meta(ge=0, le=1e9, description="Paid once in a mission")]
    p: Annotated[float, Meta(ge=0, le=1, description="The chance that one attempt succeeds")]
    window: Annotated[
        tuple[Count, Count] | None,
        Meta(description="The first and last time of arrival that count; none is always open"),
    ] = None


class Scenario(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, dict=True):
    """Edges and targets are kept sorted, so that the order of a file changes nothing."""

    nodes: Annotated[int, Meta(ge=1, le=MOST_NODES, description="Nodes are numbered from 1")]
    base: Annotated[int, Meta(description="Where the UAVs start and must end")] = 1
    edges: Annotated[
        tuple[tuple[int, int], ...], Meta(description="Pairs of nodes, joined both ways")
    ]
    fuel: Annotated[
        tuple[Count, ...],
        Meta(min_length=1, max_length=MOST_UAVS, description="Each UAV's fuel at the start"),
    ]
    horizon: Annotated[int, Meta(ge=1, le=LONGEST_HORIZON, description="Moves in a mission")]
    crash_penalty: Annotated[
        float, Meta(ge=-1e9, le=0, description="Added to the return of a team that crashes")
    ] = CRASH_PENALTY
    targets: Annotated[tuple[Target, ...], Meta(description="At most one on a node")]

    def __post_init__(self) -> None:
        self._check_node("base", self.base)
        for index, (a, b) in enumerate(self.edges):
            entry = f"edges[{index}] = [{a}, {b}]"
            self._check_node(entry, a)
            self._check_node(entry, b)
            if a == b:
                raise ValueError(f"{entry} joins a node to itself; a UAV may loiter without that")
        self._check_targets()
        edges = sorted({(min(edge), max(edge)) for edge in self.edges})
        targets = sorted(self.targets, key=lambda target: target.node)
        structs.force_setattr(self, "edges", tuple(edges))
        structs.force_setattr(self, "fuel", tuple(self.fuel))
        structs.force_setattr(self, "targets", tuple(targets))

    def _check_node(self, entry: str, node: int) -> None:
        if not 1 <= node <= self.nodes:
            raise ValueError(f"{entry}: there is no node {node}; the nodes are 1 to {self.nodes}")

    def _check_targets(self) -> None:
        taken = {self.base: "is the base, which cannot hold a target"}
        for index, target in enumerate(self.targets):
            entry = f"targets[{index}]"
            self._check_node(entry, target.node)
            if target.node in taken:
                raise ValueError(f"{entry}: node {target.node} {taken[target.node]}")
            taken[target.node] = f"already holds {entry}"
            if target.window and target.window[0] > target.window[1]:
                raise ValueError(f"{entry}: window {list(target.window)} closes before it opens")

    @cached_property
    def chart(self) -> Chart:
        """The same facts as arrays, with the shortest routes."""
        joined = adjacency(self.nodes, self.edges)
        distance = distances(joined)
        degree = joined.sum(axis=1, dtype=np.int64)
        site = np.array([target.node for target in self.targets], np.int64)
        target_at = np.full(self.nodes + 1, -1, np.int64)
        target_at[site] = range(len(site))
        windows = [target.window or (1, self.horizon) for target in self.targets]
        return Chart(
            base=self.base,
            horizon=self.horizon,
            crash_penalty=float(self.crash_penalty),
            fuel=np.array(self.fuel, np.int64),
            distance=distance,
            towards=next_hops(joined, distance),
            moves=np.argsort(~joined, axis=1, kind="stable")[:, : degree.max()].copy(),
            degree=degree,
            target_at=target_at,
            site=site,
            reward=np.array([target.reward for target in self.targets], np.float64),
            p=np.array([target.p for target in self.targets], np.float64),
            opens=np.array([max(first, 1) for first, _ in windows], np.int64),
            closes=np.array([min(last, self.horizon) for _, last in windows], np.int64),
        )

    def moves(self, node: int, fuel: int) -> list[int]:
        """Where a UAV on `node` may go: a neighbour or the node itself."""
        return self._moves[node].copy() if fuel else [int(node)]

    @cached_property
    def _moves(self) -> list[list[int]]:
        rows = zip(self.chart.moves.tolist(), self.chart.degree.tolist(), strict=True)
        return [moves[:degree] for moves, degree in rows]

    def distance(self, node: int, goal: int) -> int:
        """The fewest moves from `node` to `goal`, or 1,000,000 if there is no route."""
        return int(self.chart.distance[node, goal])

    def towards(self, node: int, goal: int) -> int:
        """The first move of a shortest route. At the goal, or with no route, it is to stay."""
        return int(self.chart.towards[node, goal])


# Figure 2 of the paper. Its edges and fuels are a reconstruction: see docs/arenas/uav.md.
PAPER = Scenario(
    nodes=7,
    edges=((1, 2), (2, 3), (2, 4), (3, 4), (3, 5), (4, 5), (4, 6), (5, 7), (6, 7)),
    fuel=(5, 8),
    horizon=8,
    targets=(
        Target(3, 100.0, 0.5, (2, 3)),
        Target(4, 100.0, 0.5, (2, 3)),
        Target(5, 200.0, 1.0, (3, 4)),
        Target(6, 100.0, 0.7),
        Target(7, 300.0, 0.6),
    ),
)
