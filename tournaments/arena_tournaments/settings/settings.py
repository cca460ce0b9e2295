"""A tournament with every default filled in and every source fixed. This is what is stored."""

from typing import Any, Literal

from msgspec import Struct, structs

from arena.entrants.entrant import Entrant
from arena.plans.conditions import Conditions
from arena_tournaments.settings.class_list import Member
from arena_tournaments.settings.ladder import LadderState


class Point(Struct, frozen=True):
    """One combination of a sweep's values. It has entrants of its own."""

    values: dict[str, Any]
    conditions: Conditions
    labels: dict[int, str]
    """Its entrants by number, with their labels as they were given."""


class Settings(Struct, frozen=True):
    """All that decides which matches a results file holds, and how they are ranked."""

    conditions: Conditions
    """In a sweep, these are the first point's."""
    format: str
    seats: int | None
    """None leaves the number to the format."""
    seeds: int
    seed: str | None
    """The master seed. A server has none."""
    entrants: tuple[Entrant, ...] = ()
    points: tuple[Point, ...] = ()
    kind: Literal["tournament", "server", "excerpt"] = "tournament"
    """An excerpt holds a few matches of one entrant, for its author to debug."""
    format_options: dict[str, Any] = {}
    paths: dict[str, str] = {}
    """Where each submission was read from, by its entrant's label."""
    class_list: tuple[Member, ...] = ()
    """The students behind the entrants, if `arena collect` made their folders."""
    nonfinishers: tuple[int, ...] | None = None
    """The entrants that never finish a match, and so play no more. None until that is known."""
    trusted: tuple[str, ...] = ()
    """The labels that were given to `--trust`. This is a record, and never grants anything."""
    ladder: LadderState = LadderState()
    """Where a server's ladder has got to. It holds a secret seed."""
    replaced: tuple[Entrant, ...] = ()
    """The agents that this state names, and whose players have since entered another."""
    format_1: bool = False
    """Whether the schedule was made under format 1. It then stands as it was stored."""

    def at(self, point: Point) -> "Settings":
        """One point of a sweep as a tournament of its own, under the labels that were given."""
        entrants = tuple(
            structs.replace(each, label=point.labels[each.number])
            for each in self.entrants
            if each.number in point.labels
        )
        return structs.replace(self, conditions=point.conditions, entrants=entrants, points=())

    def tournaments(self) -> list["Settings"]:
        """The points of a sweep, or else this one tournament."""
        return [self.at(point) for point in self.points] or [self]

    def hosted(self, **changes: Any) -> "Settings":
        """The same tournament, with these fields of its conditions changed at every point."""
        points = tuple(
            structs.replace(point, conditions=structs.replace(point.conditions, **changes))
            for point in self.points
        )
        conditions = structs.replace(self.conditions, **changes)
        return structs.replace(self, conditions=conditions, points=points)

    @property
    def playing(self) -> list[Entrant]:
        """Those who take seats, by label, so that the order of typing changes nothing."""
        left_out = self.nonfinishers or ()
        return sorted((each for each in self.entrants if each.number not in left_out), key=_label)

    @property
    def ranked(self) -> list[Entrant]:
        """Those who play, without the house."""
        return [each for each in self.playing if not each.house]

    @property
    def house(self) -> list[Entrant]:
        return [each for each in self.playing if each.house]


def _label(entrant: Entrant) -> str:
    return entrant.label
