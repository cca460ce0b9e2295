"""A knockout's bracket, as a picture and as a table."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, structs

from arena.scene import Edge, Graph, Node, Scene, Table
from arena.text import one_line
from arena_tournaments.views.entrant_colours import Badge, Badges
from arena_tournaments.views.numbers import digits_for, figure

MOST_DRAWN = 16
"""The picture starts at the first round that has no more ties than this."""
LONGEST_LABEL = 32
OPEN = "?"
"""This stands in a place that nobody has reached yet."""
BYE = "bye"


class Tie(Struct):
    """Two entrants who meet, or one that has a bye."""

    labels: list[str]
    seeds: list[int]
    """These are their places in the seeding, from 1."""
    scores: list[float]
    """These are their mean scores in this tie, once it has been played."""
    winner: str | None


def round_name(ties: int) -> str:
    names = {1: "final", 2: "semi-final", 4: "quarter-final"}
    return names.get(ties, f"round of {2 * ties}")


def decided(rounds: Sequence[Sequence[Tie]]) -> list[Tie]:
    """List the ties that have been played, round by round and from the top down."""
    return [tie for ties in rounds for tie in ties if tie.scores]


def first_decided(rounds: Sequence[Sequence[Tie]], count: int) -> list[list[Tie]]:
    """Give the bracket as it would be if only its first `count` ties had been played."""
    hidden, known = decided(rounds)[count:], []
    for ties in rounds:
        known.append(
            [structs.replace(t, scores=[], winner=None) if t in hidden else t for t in ties]
        )
        if not all(tie.winner for tie in known[-1]):
            break
    return known


def draw_bracket(rounds: Sequence[Sequence[Tie]]) -> Scene:
    """`rounds` are those that are over, and the one under way."""
    drawn = [ties for ties in rounds if len(ties) <= MOST_DRAWN]
    return [_tree(drawn), _table(rounds)] if drawn else [_table(rounds)]


def is_bracket(graph: Graph) -> bool:
    """Say whether pairs of nodes lead on, from left to right, to a single one."""
    sources, nodes = {edge.source for edge in graph.edges}, graph.nodes
    return (
        len(sources) == len(graph.edges) == len(nodes) - 1
        and set(Counter(edge.target for edge in graph.edges).values()) == {2}
        and all(e.weight == 1 and nodes[e.source].x < nodes[e.target].x for e in graph.edges)
    )


def badge_of(node: Node, badges: Badges) -> Badge | None:
    """Outside a match a node belongs to the entrant that it names, perhaps after its seed."""
    if badges.seats:
        return badges.seated(node.seat)
    return badges.named(node.label) or badges.named(re.sub(r"^\d+ ", "", node.label))


def _tree(rounds: Sequence[Sequence[Tie]]) -> Graph:
    """Draw a column for each round and one for the winner. A loser's last place is faint."""
    out = {label for tie in decided(rounds) for label in tie.labels if label != tie.winner}
    first: list[tuple[str, str | None]] = []
    for tie in rounds[0]:
        first += [(f"{n} {label}", label) for n, label in zip(tie.seeds, tie.labels, strict=True)]
        if len(tie.labels) == 1:
            first.append((BYE, None))
    columns = [first, *([(tie.winner or OPEN, tie.winner) for tie in ties] for ties in rounds)]
    while len(columns[-1]) > 1:
        columns.append([(OPEN, None)] * (len(columns[-1]) // 2))
    reached = {label: depth for depth, column in enumerate(columns) for _, label in column}
    nodes: list[Node] = []
    edges: list[Edge] = []
    for depth, column in enumerate(columns):
        before = len(nodes) - 2 * len(column)
        for row, (text, label) in enumerate(column):
            if depth:
                edges += [Edge(before + 2 * row + side, len(nodes)) for side in (0, 1)]
            node = Node(depth, -(row + 0.5) * 2**depth, one_line(text, LONGEST_LABEL))
            if label is None or (label in out and reached[label] == depth):
                node.tone = "faint"
            nodes.append(node)
    return Graph("The bracket", nodes, edges, legend="The numbers are the seeds.")


def _table(rounds: Sequence[Sequence[Tie]]) -> Table:
    """List the ties, with the latest round first."""
    digits = digits_for(score for ties in rounds for tie in ties for score in tie.scores)
    rows = []
    for ties in reversed(rounds):
        for tie in ties:
            first, second = [*tie.labels, BYE][:2]
            score = " to ".join(figure(each, digits) for each in tie.scores)
            rows.append([round_name(len(ties)), first, second, score, tie.winner or ""])
    return Table("The ties", ["round", "entrant", "against", "mean scores", "winner"], rows)
