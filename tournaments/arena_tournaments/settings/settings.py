"""A tournament with every default filled in and every source fixed. This is what is stored."""

from typing import Any

from msgspec import Struct, structs

from arena.entrants.entrant import Entrant
from arena.plans.conditions import Conditions


class Point(Struct, frozen=True):
    """One combination of a sweep's values. It has entrants of its own."""

    values: dict[str, Any]
    conditions: Conditions
    labels: dict[int, str]
    """Its entrants by number, with their labels as they were given."""


class Evolution(Struct, frozen=True):
    generations: int = 30
    selection: float = 1.0
    mutation: float = 0.0
    """The part of each generation that is spread evenly over all entrants."""
    shares: dict[int, float] = {}
    """The first generation's weights, by entrant number. The others weigh 1."""


class Settings(Struct, frozen=True):
    conditions: Conditions
    """In a sweep, those of the first point."""
    format: str
    seats: int | None
    """None leaves the number to the format."""
    seeds: int
    seed: str | None
    """The master seed. A server has none."""
    entrants: tuple[Entrant, ...] = ()
    points: tuple[Point, ...] = ()
    evolution: Evolution | None = None
    margin: float | None = None
    """Within which `compare` calls two entrants level. None leaves it to the format."""
    min_seeds: int = 0
    """Before `compare` first looks."""

    def at(self, point: Point) -> "Settings":
        """One point of a sweep as a tournament of its own."""
        entrants = tuple(each for each in self.entrants if each.number in point.labels)
        return structs.replace(self, conditions=point.conditions, entrants=entrants, points=())

    @property
    def ranked(self) -> list[Entrant]:
        """By label, so that the order in which they were typed changes nothing."""
        return sorted((each for each in self.entrants if not each.house), key=_label)

    @property
    def house(self) -> list[Entrant]:
        return sorted((each for each in self.entrants if each.house), key=_label)


def _label(entrant: Entrant) -> str:
    return entrant.label
