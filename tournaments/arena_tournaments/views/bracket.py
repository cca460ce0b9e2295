"""A knockout's bracket, as a picture and as a table."""

from collections.abc import Sequence

from msgspec import Struct

from arena.scene import Edge, Graph, Node, Scene, Table
from arena.text import one_line
from arena_tournaments.views.numbers import digits_for, figure

MOST_DRAWN = 8
"""The picture starts at the first round that has no more ties than this."""


class Tie(Struct):
    """Two entrants who meet, or one that has a bye."""

    labels: list[str]
    seeds: list[int]
    """Their places in the seeding, from 1."""
    scores: list[float]
    """Their mean scores in this tie, once it has been played."""
    winner: str | None


def round_name(ties: int) -> str:
    names = {1: "final", 2: "semi-final", 4: "quarter-final"}
    return names.get(ties, f"round of {2 * ties}")


def draw_bracket(rounds: Sequence[Sequence[Tie]]) -> Scene:
    """`rounds` are those that are over, and the one under way."""
    drawn = [ties for ties in rounds if len(ties) <= MOST_DRAWN]
    return [_tree(drawn), _table(rounds)] if drawn else [_table(rounds)]


def _tree(rounds: Sequence[Sequence[Tie]]) -> Graph:
    """A column for each round, and a last one for the winner. Places not yet filled show `?`."""
    first = [
        f"{seed} {label}" if label else "bye"
        for tie in rounds[0]
        for seed, label in [*zip(tie.seeds, tie.labels, strict=True), (0, "")][:2]
    ]
    columns = [first, *([tie.winner or "?" for tie in ties] for ties in rounds)]
    while len(columns[-1]) > 1:
        columns.append(["?"] * (len(columns[-1]) // 2))
    nodes: list[Node] = []
    edges: list[Edge] = []
    for depth, column in enumerate(columns):
        before = len(nodes) - 2 * len(column)
        for row, text in enumerate(column):
            if depth:
                edges += [Edge(before + 2 * row + side, len(nodes)) for side in (0, 1)]
            node = Node(depth, -(row + 0.5) * 2**depth, one_line(text, 18))
            node.tone = "faint" if text in ("?", "bye") else "normal"
            nodes.append(node)
    return Graph("The bracket", nodes, edges, legend="The numbers are the seeds.")


def _table(rounds: Sequence[Sequence[Tie]]) -> Table:
    digits = digits_for(score for ties in rounds for tie in ties for score in tie.scores)
    rows = []
    for ties in rounds:
        for tie in ties:
            first, second = [*tie.labels, "bye"][:2]
            score = " to ".join(figure(each, digits) for each in tie.scores)
            rows.append([round_name(len(ties)), first, second, score, tie.winner or ""])
    return Table("The ties", ["round", "entrant", "against", "mean scores", "winner"], rows)
