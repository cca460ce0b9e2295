"""Where a server's ladder has got to. Entrants and matches are given by their numbers."""

from msgspec import Struct

Failures = dict[int, tuple[int, ...]]
"""For each entrant that finished no match, the matches that showed it."""


class LadderRound(Struct, frozen=True):
    """A field, with a secret seed that was drawn after all of them had entered."""

    number: int = -1
    seed: str = ""
    field: tuple[int, ...] = ()
    nonfinishers: Failures = {}


class Settled(Struct, frozen=True):
    """The last complete standings: who is ranked, and on which matches."""

    round: int = -1
    """The last round in which the whole field was played on the same seeds."""
    field: tuple[int, ...] = ()
    seeds: tuple[tuple[int, ...], ...] = ()
    """The matches of each seed. Every seed gives each entrant one sample."""
    nonfinishers: Failures = {}
    format_1: bool = False
    """Whether the matches were drawn under format 1, in which groups played unequal numbers."""


class LadderState(Struct, frozen=True):
    round: LadderRound = LadderRound()
    settled: Settled = Settled()
    first_round: int = 0
    """Earlier rounds were played under format 1, and the schedule builds on none of them."""
