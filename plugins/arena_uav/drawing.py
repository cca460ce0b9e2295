"""The match screen: the graph with its targets and UAVs, then the teams and the targets."""

from collections import defaultdict
from functools import lru_cache
from string import ascii_uppercase

import msgspec

from arena import View
from arena.scene import Edge, Graph, Mark, Node, Point, Scene, Table
from arena_uav.rules import Snapshot
from arena_uav.scenario import Scenario, Target

ROOMY = 6
"""Up to so many columns, a target's label has room for its node and window."""


def draw(view: View) -> Scene:
    """Draw the last frame."""
    scenario = msgspec.convert(view.backdrop["scenario"], Scenario)
    now = msgspec.convert(view.frames[-1].snapshot, Snapshot)
    title = (
        f"Mission {now.episode + 1} of {view.backdrop['episodes']}, "
        f"time {now.time} of {scenario.horizon}"
    )
    return [
        _graph(title, scenario, now),
        _teams(now, view.labels),
        _targets(scenario, now),
    ]


def _graph(title: str, scenario: Scenario, now: Snapshot) -> Graph:
    places = _layout(scenario)
    nodes = {node: Node(*place, str(node), tone="faint") for node, place in places.items()}
    nodes[scenario.base] = Node(*places[scenario.base], f"{scenario.base} base")
    roomy = max(x for x, _ in places.values()) < ROOMY
    for target, winners in zip(scenario.targets, now.winners, strict=True):
        name = str(target.node) if roomy else ""
        node = nodes[target.node]
        if winners:
            node.label = f"{name}✓{_initials(winners) if len(now.nodes) > 1 else ''}"
            node.seat, node.tone = winners[0] if len(winners) == 1 else None, "normal"
        elif _status(target, now.time) == "closed":
            node.label = f"{name}✗"
        else:
            window = _window(target) if roomy and target.window else ""
            node.label, node.tone = f"{name}+{target.reward:g}{window}", "normal"
    marks = [
        _uav(places[node], seat, tank, now.crashed[seat] and node != scenario.base)
        for seat, team in enumerate(now.nodes)
        for node, tank in zip(team, now.fuel[seat], strict=True)
    ]
    edges = [Edge(a - 1, b - 1) for a, b in scenario.edges]
    key = "3+100[2,3]: node, reward, window" if roomy else "+100: reward  ✓ won  ✗ missed"
    legend = f"A5: team A's UAV, fuel 5 (+: over 9)  {key}"
    return Graph(title, [nodes[node] for node in sorted(nodes)], edges, marks, legend)


def _uav(place: Point, seat: int, fuel: int, wrecked: bool) -> Mark:
    if wrecked:
        return Mark(*place, ascii_uppercase[seat] + "✗", seat, "alert")
    return Mark(*place, f"{ascii_uppercase[seat]}{fuel if fuel < 10 else '+'}", seat)


def _teams(now: Snapshot, labels: list[str]) -> Table:
    rows: list[list[str | float]] = [
        [
            f"{ascii_uppercase[seat]} {label}",
            "crashed" if now.crashed[seat] else " ".join(map(str, now.fuel[seat])),
            now.returns[seat],
        ]
        for seat, label in enumerate(labels)
    ]
    return Table("Teams", ["team", "fuel", "return"], rows, range(len(labels)))


def _targets(scenario: Scenario, now: Snapshot) -> Table:
    rows: list[list[str | float]] = [
        [
            str(target.node),
            target.reward,
            target.p,
            _window(target),
            f"won by {_initials(winners)}" if winners else _status(target, now.time),
        ]
        for target, winners in zip(scenario.targets, now.winners, strict=True)
    ]
    seats = [winners[0] if len(winners) == 1 else None for winners in now.winners]
    return Table("Targets", ["node", "reward", "p", "window", "state"], rows, seats)


def _initials(seats: list[int]) -> str:
    return "".join(ascii_uppercase[seat] for seat in seats)


def _window(target: Target) -> str:
    return "[{},{}]".format(*target.window) if target.window else "any"


def _status(target: Target, time: int) -> str:
    """Whether an arrival with the next move would count."""
    if target.window is None:
        return "open"
    if time >= target.window[1]:
        return "closed"
    return "open" if time + 1 >= target.window[0] else "not yet"


@lru_cache(maxsize=16)
def _layout(scenario: Scenario) -> dict[int, Point]:
    """A column for each distance from the base, each node near the neighbours before it."""
    columns = defaultdict(list)
    for node in range(1, scenario.nodes + 1):
        columns[scenario.distance(scenario.base, node)].append(node)
    places: dict[int, Point] = {}
    for x, distance in enumerate(sorted(columns)):
        heights = {}
        for node in columns[distance]:
            before = [places[near][1] for near in scenario.moves(node, fuel=1) if near in places]
            heights[node] = sum(before) / len(before) if before else 0.0
        for rank, node in enumerate(sorted(heights, key=lambda node: -heights[node])):
            y = 1 - (2 * rank + 1) / len(heights)
            # Inner nodes stand aside, or an edge within the column would seem to touch them.
            places[node] = (x + 0.25 * (0 < rank < len(heights) - 1), y)
    return places
