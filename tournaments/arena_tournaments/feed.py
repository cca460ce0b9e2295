"""What a spectator sees of a tournament, whether it is in a file or on a server.

Everything that goes into or comes out of a `Feed` is a struct that the codec can carry.
"""

from typing import Annotated, Protocol, runtime_checkable

from msgspec import Meta, Struct

from arena.errors import InputError, StoppedError
from arena.records.results import FaultKind, SeatResult
from arena.records.view import LiveMatch, Notes, View
from arena.scene import Scene, Series
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.standings import Provisional, Standing
from arena_tournaments.store.logs import Logs
from arena_tournaments.views.bracket import Tie


class LostError(StoppedError):
    """The source does not answer. The message says why, and the next call tries again."""


class Faults(Struct):
    """One entrant's faults of one kind, with the first of them."""

    label: str
    kind: FaultKind
    count: int
    match: int
    reason: str
    """Empty unless the viewer may read the entrant's logs."""


class Practice(Struct):
    """A practice that is under way, with the single numbers noted so far."""

    label: str
    notes: Notes


class State(Struct):
    """The tournament as a whole."""

    arena: str
    format: str
    seed: str | None
    labels: list[str]
    """Everyone who ever entered, the house too, in order of entry. This fixes their colours."""
    matches: int
    planned: int | None
    finished: bool
    latest: int | None
    """The number of the newest match. Numbers rise in order of arrival."""
    standings: list[Standing]
    """Without metrics, which `Details` has."""
    pairwise: Pairwise
    curves: Series
    """Each entrant's mean score as the seeds add up. A sweep has its own plots instead."""
    faults: list[Faults] = []
    practices: list[Practice] = []
    scene: Scene = []
    """What the format adds, such as a sweep's plot."""
    remarks: list[str] = []
    """Sentences to show beside the standings."""
    played: int = 0
    """How many of the `planned` matches are stored. `matches` is how many count so far."""
    kind: str = "tournament"
    """This is `server` for a contest."""
    provisional: list[Provisional] = []
    """A contest's entrants that have no rank yet, with what they lack."""
    bracket: list[list[Tie]] = []
    """A knockout's ties, round by round, as far as the round under way."""


class Query(Struct, frozen=True):
    """Asks for a page of matches, newest first."""

    text: Annotated[str, Meta(max_length=200)] = ""
    """Words that must all fit: part of a label, a kind of fault, `fault`, `#NUMBER` or an id."""
    entrant: str | None = None
    """The exact label of someone who took part."""
    offset: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=500)] = 50


class MatchLine(Struct, array_like=True):
    """A match in a list. The lists are by seat."""

    number: int
    labels: list[str]
    scores: list[float]
    faults: list[FaultKind | None]


class Page(Struct):
    """Some of the matches that fit a query, and how many do."""

    lines: list[MatchLine]
    total: int


class Replay(Struct):
    """One match. Logs and reasons are empty unless the viewer may read them."""

    number: int
    id: str
    seats: list[SeatResult]
    view: View


class Split(Struct):
    """An entrant's results against one opponent, or from one seat."""

    name: str
    meetings: int
    score: float
    ahead: float | None = None
    """The share of meetings in which it finished ahead. A draw counts half."""


class Details(Struct):
    """One entrant."""

    label: str
    opponents: list[Split]
    seats: list[Split]
    metrics: dict[str, float]
    logs: Logs | None
    """None if the viewer may not read them."""


class Feed(Protocol):
    """Calls come from one thread at a time, and may block for a few seconds.

    Any of them may raise `LostError`, or `InputError` about a match or entrant that is not there.
    """

    def state(self) -> State:
        """Asked for about once a second, so it is cheap while nothing changes."""

    def matches(self, query: Query) -> Page: ...

    def match(self, number: int) -> Replay: ...

    def entrant(self, label: str) -> Details: ...

    def close(self) -> None: ...


@runtime_checkable
class LiveFeed(Feed, Protocol):
    """A feed that also shows matches while they are played. A viewer takes either kind."""

    def live(self, following: str | None = None) -> LiveMatch | None:
        """The match with the id `following` while it lasts, or else another under way, if any.

        It is cheap enough to ask several times a second.
        """


def finished_match(feed: Feed, id: str) -> Replay | None:
    """The match that was live under this id, once it is stored and the viewer may see it."""
    try:
        lines = feed.matches(Query(id, limit=1)).lines
        return feed.match(lines[0].number) if lines else None
    except InputError:
        return None
