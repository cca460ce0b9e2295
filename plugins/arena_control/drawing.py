"""The moving bodies, a learner's curve and its evolved network."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

import numpy as np

from arena import View
from arena.scene import Edge, Graph, Line, Mark, Node, Path, Point, Scene, Series, Shapes, counted
from arena_control.rules import HALF_LENGTHS, TRACK, VALLEY

PUSHES = ("<<", "", ">>")
CAR_NAMES = ("x", "v"), ("back", "coast", "ahead")
POLE_NAMES = ("x", "v", "θ1", "ω1", "θ2", "ω2"), ("left", "rest", "right")
SHORT_POLE_ZOOM = 4


def draw_car(view: View) -> Scene:
    snapshot = view.frames[-1].snapshot
    wall, goal = VALLEY
    (x, v), *others = snapshot["state"]
    hill = [_on_hill(place) for place in np.linspace(wall, goal + 0.1, 48).tolist()]
    paths = [
        Path([_on_hill(wall, 0.4), *hill], tone="faint"),
        Path([_on_hill(goal, lift) for lift in (0, 0.45)], tone="alert"),
        Path([(goal, 1.45), (goal + 0.08, 1.35), (goal, 1.25)], tone="alert"),
        Path([_on_hill(x + dx, lift) for dx, lift in _box(0.07, 0.05, 0.22)], 0),
    ]
    marks = [Mark(*_on_hill(place, 0.08), "o", 0, "faint") for place, _ in others]
    marks += _push(snapshot["action"], *_on_hill(x, 0.4))
    legend = f"{_cars_left(view)}; speed {v:+.3f}"
    valley = Shapes("Mountain car", (wall - 0.1, goal + 0.12), (-1.1, 1.5), paths, marks, legend)
    return [valley, *_learning(view, "steps to the goal", -1, *CAR_NAMES)]


def _cars_left(view: View) -> str:
    """The game goes on after the scored cars arrive, until the training cars have arrived too."""
    snapshot, cars = view.frames[-1].snapshot, counted(view.backdrop["bodies"], "car")
    if snapshot["running"]:
        return f"{snapshot['running']:,} of {cars} under way"
    if unscored := snapshot.get("unscored"):
        return f"{cars} arrived; {counted(unscored, 'unscored training car')} under way"
    return f"{cars} arrived"


def draw_pole(view: View) -> Scene:
    snapshot = view.frames[-1].snapshot
    (x, _, long, _, short, _), *others = snapshot["state"]
    tone: Literal["normal", "alert"] = "normal" if snapshot["running"] else "alert"
    lengths = 2 * HALF_LENGTHS[0], 2 * HALF_LENGTHS[1] * SHORT_POLE_ZOOM
    paths = [
        Path([(-TRACK, 0.2), (-TRACK, 0), (TRACK, 0), (TRACK, 0.2)], tone="faint"),
        Path([(x + dx, y) for dx, y in _box(0.35, 0.05, 0.2)], 0, tone),
    ]
    for hinge, length, angle in (x - 0.18, lengths[0], long), (x + 0.18, lengths[1], short):
        tip = hinge + length * math.sin(angle), 0.2 + length * math.cos(angle)
        paths.append(Path([(hinge, 0.2), tip], 0, tone))
    marks = [Mark(other[0], -0.12, "^", 0, "faint") for other in others]
    marks += _push(snapshot["action"], x + 0.6 * (snapshot["action"] - 1), 0.12)
    carts = counted(view.backdrop["bodies"], "cart")
    legend = f"{snapshot['running']:,} of {carts} balancing; short pole drawn ×{SHORT_POLE_ZOOM}"
    track = Shapes("Double pole", (-TRACK - 0.4, TRACK + 0.4), (-0.2, 1.3), paths, marks, legend)
    return [track, *_learning(view, "steps survived", 1, *POLE_NAMES)]


def draw_network(
    title: str, network: Sequence[Sequence[float]], inputs: Sequence[str], actions: Sequence[str]
) -> Graph:
    """Draw a learner's `network` note, from the inputs on the left to the outputs on the right.

    The note has a row for each hidden node and then each output, and a column for each input, the
    constant and each hidden node.
    """
    sources = len(inputs) + 1
    hidden = len(network[0]) - sources
    outputs = actions if len(network) - hidden > 1 else ["state"]
    edges = [
        Edge(column, sources + row, float(weight))
        for row, weights in enumerate(network)
        for column, weight in enumerate(weights)
        if weight
    ]
    nodes = _layer(0, [*inputs, "1"], None)
    for node in range(sources, sources + hidden):
        feeders = [nodes[edge.source] for edge in edges if edge.target == node] or nodes[:sources]
        x, y = 1 + max(feeder.x for feeder in feeders), fmean(feeder.y for feeder in feeders)
        while any(other.x == x and abs(other.y - y) < 0.1 for other in nodes):
            y += 0.15
        nodes.append(Node(x, y, "h"))
    nodes += _layer(1 + max(node.x for node in nodes), outputs, 0)
    return Graph(title, nodes, edges, legend=f"{counted(len(edges), 'link')}, {hidden} hidden")


def _learning(
    view: View, unit: str, sign: int, inputs: Sequence[str], actions: Sequence[str]
) -> Scene:
    """Draw a learner's notes. Anyone may note under these names, so odd shapes are left out."""
    notes, scene = view.notes[0], Scene()
    lines = []
    for name, label, seat in ("test_score", "best test", 0), ("fitness", "fittest", None):
        if series := [note for note in notes.get(name, ()) if not np.ndim(note.value)]:
            x, y = [note.count + 1 for note in series], [sign * note.value for note in series]
            lines.append(Line(label, x, y, seat))
    if lines:
        scene.append(Series("Learning curve", lines, "round of practice", unit))
    if notes.get("network"):
        network = np.asarray(notes["network"][-1].value)
        hidden = network.shape[1] - len(inputs) - 1 if network.ndim == 2 else -1
        if hidden >= 0 and len(network) - hidden in (1, len(actions)):
            scene.append(draw_network("Evolved network", network.tolist(), inputs, actions))
    return scene


def _layer(x: float, labels: Sequence[str], seat: int | None) -> list[Node]:
    return [Node(x, 1 - (k + 0.5) / len(labels), label, seat) for k, label in enumerate(labels)]


def _on_hill(x: float, lift: float = 0.0) -> Point:
    return x, math.sin(3 * x) + lift


def _box(reach: float, bottom: float, top: float) -> list[Point]:
    return [(-reach, bottom), (reach, bottom), (reach, top), (-reach, top), (-reach, bottom)]


def _push(action: int, x: float, y: float) -> list[Mark]:
    return [Mark(x, y, PUSHES[action], 0)] if PUSHES[action] else []
