"""What comes of playing a match or practising: plain data that a store keeps."""

from typing import Literal

from msgspec import Struct

from arena.records.view import Notes

FaultKind = Literal["crash", "exit", "timeout", "illegal", "disconnect"]
Stage = Literal["loading", "practice", "start", "move", "finish"]


class Fault(Struct, frozen=True):
    """Why a seat stopped playing. The reason is one line, such as `move 7: ...`."""

    kind: FaultKind
    reason: str
    stage: Stage = "move"
    """What the agent was doing."""
    killed: bool = False
    """Whether an unconfined agent was killed, by itself or from outside. It is not stored."""


class Usage(Struct, frozen=True):
    """What one seat used in one match. It differs from run to run, so no digest covers it."""

    moves: int
    mean_move: float
    """The seconds that it was charged for a move, on average."""
    longest_move: float
    cpu: float | None = None
    """The CPU seconds of all its threads, from loading to the end. A remote seat has none."""
    memory: int | None = None
    """Its peak memory in bytes, less what it inherited. A remote seat has none."""


class SeatResult(Struct):
    """How a match went for one seat."""

    entrant: int
    """The entrant's number in its tournament."""
    label: str
    score: float
    metrics: dict[str, float]
    fault: Fault | None = None
    log: str = ""
    usage: Usage | None = None
    """An inline agent has none."""


class MatchRecord(Struct, tag="match"):
    """One finished match."""

    id: str
    round: int
    position: int
    trial: int
    point: int
    seats: list[SeatResult]
    actions_hash: bytes
    digest: bytes
    """A hash of the seed, the labels, the actions and the scores."""
    plan: bytes
    """The encoded `MatchPlan`."""
    actions: bytes | None
    """Compressed, or None past the size limit."""
    view: bytes
    """The compressed `View`."""
    walkover: bool = False
    """Whether a fault ended the match before its game was over."""


class PracticeRecord(Struct, tag="practice"):
    """One entrant's practice, finished or so far."""

    id: str
    entrant: int
    notes: Notes
    finished: bool = True
    product: bytes | None = None
    fault: Fault | None = None
    log: str = ""


Record = MatchRecord | PracticeRecord
