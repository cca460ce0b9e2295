"""Work as plain data: whoever holds a plan and its blobs can carry it out."""

import hashlib

import msgspec
from msgspec import Struct, structs

from arena.entrants.entrant import Entrant
from arena.plans.conditions import Conditions, Host
from arena_protocols.codec import Decoder


def _identify(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="sorted")).hexdigest()[:16]


def _identity(entrant: Entrant) -> object:
    return entrant.label, entrant.source.reference, entrant.source.content, entrant.parameters


def _code(terms: Conditions) -> list[str]:
    return [terms.code] if terms.code else []


def _submissions(entrants: list[Entrant]) -> list[str]:
    return [each.source.content for each in entrants if each.source.kind == "submission"]


class PracticePlan(Struct, frozen=True, tag="practice"):
    """One entrant's practice. Its seed tells nothing about any match."""

    conditions: Conditions
    entrant: Entrant
    seed: int

    @property
    def id(self) -> str:
        terms = self.conditions
        who = self.entrant.number, _identity(self.entrant)
        return _identify(terms.arena, terms.version, terms.rules, self.seed, who)

    def entrants(self) -> list[Entrant]:
        return [self.entrant]

    def needs(self) -> list[str]:
        """The keys of the blobs that it takes."""
        return _code(self.conditions) + _submissions(self.entrants())


class SeatPlan(Struct, frozen=True):
    """Who takes a seat, with the seeds of its own draws and of its practice."""

    entrant: Entrant
    seed: int
    practice_seed: int | None = None


class MatchPlan(Struct, frozen=True, tag="match"):
    """One match."""

    conditions: Conditions
    seed: int
    seats: list[SeatPlan]
    round: int = 0
    position: int = 0
    """Its place in the round."""
    trial: int = 0
    """The number of its seed. Matches of one trial share their luck, and count as one sample."""
    point: int = 0
    """The number of its combination of values in a sweep."""

    @property
    def id(self) -> str:
        """Its name: the rules, the trial and who sits where, but not its place in a schedule."""
        terms = self.conditions
        seats = [_identity(seat.entrant) for seat in self.seats]
        return _identify(terms.arena, terms.version, terms.rules, self.seed, seats)

    def practices(self) -> dict[int, PracticePlan]:
        """The practice that must come first, by seat."""
        return {
            index: PracticePlan(self.conditions, seat.entrant, seat.practice_seed)
            for index, seat in enumerate(self.seats)
            if seat.practice_seed is not None
        }

    def entrants(self) -> list[Entrant]:
        """The entrants by seat."""
        return [seat.entrant for seat in self.seats]

    def needs(self) -> list[str]:
        """The keys of the blobs that it takes."""
        practices = [each.id for each in self.practices().values()]
        return _code(self.conditions) + _submissions(self.entrants()) + practices


Plan = MatchPlan | PracticePlan

decode_plan = Decoder(MatchPlan)


def with_host(plan: MatchPlan, host: Host) -> MatchPlan:
    """A results file may be a stranger's, so it does not get to choose the host."""
    return structs.replace(plan, conditions=structs.replace(plan.conditions, host=host))
