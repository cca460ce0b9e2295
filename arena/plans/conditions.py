"""The conditions of a match: its arena and rules, its limits and its host."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from arena.catalogue.registry import registry
from arena.definition import Arena, TimeLimits
from arena.errors import InputError
from arena.inputs.rules import typed_rules
from arena.inputs.sizes import Size, read_size
from arena.limits import LARGEST_SUBMISSION, MIB, Resources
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
    resources: Resources = Resources()
    code: str = ""
    """For an arena that belongs to no plugin, the key of the blob that holds its code."""
    strict: bool = False
    """Whether a likely mistake, such as a misspelt method, is a fault. Only a check asks that."""

    def playable_arena(self) -> Arena[Any]:
        """The installed arena, unless its rules have changed since."""
        if self.code and self.code != registry().code_key(self.arena):
            raise InputError(
                f"the arena {self.arena} is not installed: its code is in the results, and would "
                "run unconfined. If you trust it, give --trust-arena, or in Python first call "
                "trust_arena(path). `arena extract` shows it without running it."
            )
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

    def side_count(self) -> int | None:
        """Give how many entrants can share the seats, each with a side, if that takes fewer.

        A game that has no teams is shared between two, who sit in turn.
        """
        sides = self._sides()
        count = max(sides) + 1 if sides else 2
        return count if count < self.seat_range()[0] else None

    def holders(self, entrants: int) -> Sequence[int]:
        """Give, for each seat, its entrant's place in a line-up that is too short for the seats."""
        sides = self._sides()
        if sides and max(sides) + 1 == entrants:
            return sides
        return [seat % entrants for seat in range(self.seat_range()[0])]

    def _sides(self) -> Sequence[int] | None:
        arena = self.playable_arena()
        return arena.sides(typed_rules(arena, self.rules))

    def check_seats(self, seats: int) -> None:
        fewest, most = self.seat_range()
        if not fewest <= seats <= most and seats != (sides := self.side_count()):
            allowed = counted(most, "seat")
            if fewest < most:
                allowed = f"{fewest} to {allowed}"
            if sides:
                allowed += f" or {counted(sides, 'side')}"
            raise InputError(f"{self.arena} has {allowed}, not {seats}")


def read_resources(
    memory: Size | None = None, scratch: Size | None = None, submission_size: Size | None = None
) -> Resources:
    """The limits on size, from the options of these names. None takes the default."""
    usual, most = Resources(), 1024 * 1024 * MIB
    return Resources(
        usual.memory if memory is None else read_size(memory, "memory", 32 * MIB, most),
        usual.scratch if scratch is None else read_size(scratch, "scratch", MIB, most),
        usual.submission
        if submission_size is None
        else read_size(submission_size, "submission_size", MIB, LARGEST_SUBMISSION),
    )


def conditions(
    arena: Arena[Any],
    rules: Mapping[str, Any],
    host: Host = "auto",
    *,
    move: float | None = None,
    match: float | None = None,
    start: float | None = None,
    practice: float | None = None,
    resources: Resources = Resources(),  # noqa: B008 (it is frozen)
) -> Conditions:
    """Resolved rules with their time limits. Longer moves stretch the match's total with them."""
    usual = arena.time_limits(typed_rules(arena, rules))
    move = move or usual.move
    match = match or usual.match * max(1, move / usual.move)
    times = TimeLimits(start or usual.start, move, match, practice or usual.practice)
    code = registry().code_key(arena.name)
    return Conditions(
        arena.name, arena.version, dict(rules), times, host, resources=resources, code=code
    )
