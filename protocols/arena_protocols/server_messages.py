"""What a server and the holder of a ticket say to each other. docs/protocol.md is the manual.

A client sends one request at a time, and gets a `Reply` or a `Refused`. After `Connect`, the server
also starts conversations: those of `agent_messages`, wrapped in `Question` and `Response`.
"""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from arena_protocols.agent_messages import Message

Text = Annotated[str, Meta(max_length=300)]
Number = Annotated[int, Meta(ge=0, le=2**62)]


class Heading(Struct, array_like=True):
    """How a request starts in every version, so that another version is told so."""

    name: str
    version: int


class Request(Message):
    version: int


class About(Request):
    """Answered with a `Contest`."""


class Submit(Request):
    """Upload an agent. It is answered with the verdict of its check."""

    reference: Text
    parameters: Raw
    packed: bytes


class Connect(Request):
    """Play on this connection. The same `fingerprint` as before keeps the player's ranking.

    `again` marks a reconnection, which must not displace what the player has entered since.
    `learner` asks for a practice in an arena that does not offer one to everybody.
    """

    fingerprint: Text
    again: bool = False
    learner: bool = False


class GetStandings(Request, tag="standings"):
    """Answered with what `arena standings --json` prints."""


class GetRatings(Request, tag="ratings"):
    """Answered with the ratings, the cycles and the remarks on them."""


class GetLogs(Request, tag="logs"):
    """The holder's own."""

    entrant: Text | None = None
    everything: bool = False


class GetState(Request, tag="state"):
    """Answered with an `Update`. `known` is the number of the last one that the client has."""

    known: Number = 0


class GetMatches(Request, tag="matches"):
    query: Raw


class GetMatch(Request, tag="match"):
    number: Number


class GetEntrant(Request, tag="entrant"):
    label: Text


class GetLive(Request, tag="live"):
    """Answered with a match under way, or nil. It stays with the id `following` if it can."""

    following: Text | None = None


class GetUploads(Request, tag="uploads"):
    """Answered with the holder's own uploads and their verdicts."""


class GetTranscript(Request, tag="transcript"):
    """Answered with what the holder's agent was told in the match whose id starts so."""

    match: Text


class Part(Message):
    """A piece of a message that is too large for one frame."""

    data: bytes
    last: bool


class Present(Message):
    """The answer to `Call`."""


class Response(Message):
    """An agent's message in a conversation. Only the referee decodes it."""

    conversation: int
    message: Raw


Viewing = GetStandings | GetRatings | GetState | GetMatches | GetMatch | GetEntrant | GetLive
Reading = About | Viewing | GetLogs | GetUploads | GetTranscript
FromClient = Submit | Connect | Reading | Part | Present | Response


class Reply(Message):
    value: Raw


class Refused(Message):
    """`later` says that the same request may succeed after a wait."""

    reason: str
    later: bool = False


class Ping(Message):
    """Needs no answer. Sending it is how the server finds that a connection has gone."""


class Call(Message):
    """A match is about to start. A player is seated only once it has answered."""


class Question(Message):
    """The referee's message in a conversation. A new number starts a new one."""

    conversation: int
    message: Raw


class Over(Message):
    """The referee has ended a conversation."""

    conversation: int


class Result(Message):
    """How a match went for one of the player's seats."""

    match: str
    score: float
    fault: str | None


FromServer = Reply | Refused | Ping | Call | Question | Over | Result


class Contest(Struct):
    """What is played, and who the holder is."""

    name: str
    spectator: bool
    arena: str
    version: int
    rules: dict[str, Any]
    """The public ones."""
    limits: dict[str, float]
    resources: dict[str, int] = {}
    """The limits on `memory`, `scratch` and `submission`, in bytes."""
    closes: str | None = None
    """When the contest closes for this holder, in ISO 8601 with an offset."""


class Update(Struct):
    """The state, numbered. It is nil if the client has this one already."""

    number: int
    state: Raw
