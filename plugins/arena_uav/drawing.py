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
"""Up to so many columns, a target's label has room for its node and for whole words."""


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
        node = nodes[target.node]
        if winners:
            won = f"won by {_initials(winners)}" if len(now.nodes) > 1 else "won"
            node.label = won if roomy else "won"
            node.seat, node.tone = winners[0] if len(winners) == 1 else None, "normal"
        elif _status(target, now.time) == "missed":
            node.label = "missed" if roomy else "✗"
        else:
            node.label = f"{target.reward:g} pts" if roomy else f"+{target.reward:g}"
            node.tone = "normal"
        if roomy:
            node.label = f"{target.node}: {node.label}"
    marks = [
        _uav(places[node], seat, now.crashed[seat] and node != scenario.base)
        for seat, team in enumerate(now.nodes)
        for node in team
    ]
    edges = [Edge(a - 1, b - 1) for a, b in scenario.edges]
    legend = "✈A is a UAV of team A."
    if roomy:
        legend += " Targets pay points while they are open."
    else:
        legend += " +100 is a target's points, and ✗ a missed target."
    return Graph(title, [nodes[node] for node in sorted(nodes)], edges, marks, legend)


def _uav(place: Point, seat: int, wrecked: bool) -> Mark:
    team = ascii_uppercase[seat]
    if wrecked:
        return Mark(*place, f"✗{team}", seat, "alert")
    return Mark(*place, f"✈{team}", seat)


def _teams(now: Snapshot, labels: list[str]) -> Table:
    rows: list[list[str | float]] = [
        [
            f"{ascii_uppercase[seat]} {label}",
            now.returns[seat],
            "crashed" if now.crashed[seat] else ", ".join(map(str, now.fuel[seat])),
        ]
        for seat, label in enumerate(labels)
    ]
    return Table("This mission", ["team", "points", "fuel left"], rows, range(len(labels)))


def _targets(scenario: Scenario, now: Snapshot) -> Table:
    rows: list[list[str | float]] = [
        [
            str(target.node),
            target.reward,
            f"{target.p:.0%}",
            _window(target),
            f"won by {_initials(winners)}" if winners else _status(target, now.time),
        ]
        for target, winners in zip(scenario.targets, now.winners, strict=True)
    ]
    seats = [winners[0] if len(winners) == 1 else None for winners in now.winners]
    return Table("Targets", ["node", "points", "chance", "open", "now"], rows, seats)


def _initials(seats: list[int]) -> str:
    return "".join(ascii_uppercase[seat] for seat in seats)


def _window(target: Target) -> str:
    if target.window is None:
        return "always"
    first, last = target.window
    return f"time {first}" if first == last else f"time {first} to {last}"


def _status(target: Target, time: int) -> str:
    """Say whether an arrival with the next move would count."""
    if target.window is None:
        return "open"
    if time >= target.window[1]:
        return "missed"
    return "open" if time + 1 >= target.window[0] else "not yet"


@lru_cache(maxsize=16)
def _layout(scenario: Scenario) -> dict[int, Point]:
    """Give each distance from the base a column, and put a node near its earlier neighbours."""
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
