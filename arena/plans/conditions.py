"""The conditions of a match: its arena and rules, its time limits and its host."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from arena.catalogue.registry import registry
from arena.definition import Arena, TimeLimits
from arena.errors import InputError
from arena.inputs.rules import typed_rules
from arena.text import counted

Host = Literal["auto", "inline", "process", "confined"]


class Conditions(Struct, frozen=True):
    """What is played, and how agents are held to account."""

    arena: str
    version: int
    rules: dict[str, Any]
    limits: TimeLimits
    host: Host
    built_ins: bool = True
    """Whether a submission outside the house may import a built-in agent."""

    def playable_arena(self) -> Arena[Any]:
        """The installed arena, unless its rules have changed since."""
        arena = registry().arenas[self.arena]
        if arena.version != self.version:
            raise InputError(
                f"these matches need version {self.version} of {self.arena}'s rules, and version "
                f"{arena.version} is installed"
            )
        return arena

    def seat_range(self) -> tuple[int, int]:
        """The fewest and the most seats under these rules."""
        arena = self.playable_arena()
        return arena.seat_range(typed_rules(arena, self.rules))

    def check_seats(self, seats: int) -> None:
        fewest, most = self.seat_range()
        if not fewest <= seats <= most:
            allowed = counted(most, "seat")
            if fewest < most:
                allowed = f"{fewest} to {allowed}"
            raise InputError(f"{self.arena} has {allowed}, not {seats}")


def conditions(
    arena: Arena[Any],
    rules: Mapping[str, Any],
    host: Host = "auto",
    *,
    move: float | None = None,
    match: float | None = None,
    start: float | None = None,
    practice: float | None = None,
) -> Conditions:
    """Resolved rules with their time limits. Longer moves stretch the match's total with them."""
    usual = arena.time_limits(typed_rules(arena, rules))
    move = move or usual.move
    match = match or usual.match * max(1, move / usual.move)
    times = TimeLimits(start or usual.start, move, match, practice or usual.practice)
    return Conditions(arena.name, arena.version, dict(rules), times, host)
