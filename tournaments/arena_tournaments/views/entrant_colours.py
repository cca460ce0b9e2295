"""One colour and one shape for each entrant, the same in the app and the report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Each colour is given for a light and for a dark background. After the twelfth, each is the
# readable colour that lies farthest in Oklab from those before it. With 32 colours and seven shapes
# the first 224 entrants all differ, and no two near in the list differ by colour alone.
_COLOURS = (
    ("#0b66c3", "#5cb0ff"),
    ("#c25400", "#ffa245"),
    ("#14803c", "#56d67e"),
    ("#b3268f", "#ff85dc"),
    ("#007c89", "#3fdbe0"),
    ("#8a6d00", "#ecd84f"),
    ("#6d42d1", "#b49bff"),
    ("#c4314b", "#ff8a8a"),
    ("#5c7a00", "#b4e05a"),
    ("#8a5a3c", "#d9ae8c"),
    ("#3f5f8a", "#a5c1e8"),
    ("#2f7563", "#9be3c8"),
    ("#004800", "#609000"),
    ("#60006c", "#c054d8"),
    ("#6c1800", "#c07800"),
    ("#0000a8", "#5478fc"),
    ("#0c4854", "#00909c"),
    ("#900048", "#b46c90"),
    ("#604800", "#a8a818"),
    ("#783c84", "#fcc0fc"),
    ("#306018", "#0cb490"),
    ("#9c6090", "#f0489c"),
    ("#3c3c18", "#18b418"),
    ("#4824a8", "#9078cc"),
    ("#006060", "#24fcb4"),
    ("#6c7854", "#90c09c"),
    ("#60603c", "#849060"),
    ("#9c2400", "#fccca8"),
    ("#6c3c48", "#e45418"),
    ("#a83cd8", "#cc90c0"),
    ("#183078", "#0c90d8"),
    ("#60183c", "#cc8478"),
)
SHAPES = "●■▲◆▼★✚"
_POINT = re.compile(r" \[.+=.+\]$")


def without_point(label: str) -> str:
    """Give a label without what a sweep adds to it. An entrant keeps its badge at every point."""
    return _POINT.sub("", label)


@dataclass(frozen=True)
class Badge:
    """A badge tells one entrant, or one unowned line of a plot, from the others."""

    index: int

    @property
    def shape(self) -> str:
        return SHAPES[self.index % len(SHAPES)]

    def colour(self, dark: bool = False) -> str:
        return _COLOURS[self.index % len(_COLOURS)][dark]


class Badges:
    """`labels` are a tournament's entrants, and `seats` those of the match that is being drawn."""

    def __init__(self, labels: Sequence[str] = (), seats: Sequence[str] = ()) -> None:
        names = dict.fromkeys(without_point(label) for label in [*labels, *seats])
        self._places = {name: place for place, name in enumerate(names)}
        self.seats = seats

    def named(self, label: str) -> Badge | None:
        place = self._places.get(without_point(label))
        return None if place is None else Badge(place)

    def seated(self, seat: int | None) -> Badge | None:
        if seat is None:
            return None
        return self.named(self.seats[seat]) if 0 <= seat < len(self.seats) else Badge(seat)

    def of(self, label: str, seat: int | None) -> Badge | None:
        """A line or a row belongs to its seat, or else to the entrant that it is named after."""
        return self.seated(seat) or self.named(label)

    def of_lines(self, lines: Sequence[tuple[str, int | None]]) -> list[Badge]:
        """Give each label and seat its entrant's badge, or else one that no entrant has."""
        owned = [self.of(label, seat) for label, seat in lines]
        first = max([len(self._places), *(badge.index + 1 for badge in owned if badge)])
        spare = iter(range(first, first + len(lines)))
        return [badge or Badge(next(spare)) for badge in owned]
