"""The conversation between a referee and one agent, on a socket pair or over the network.

    referee                 agent
    Practise          ->    Practised      a conversation of its own
    Start             ->    Ready
    Observe           ->    Act            once per decision
    Finish            ->    Ready

The agent may send `Noted` before any answer, and `Failed` in place of one. Each message is an
array whose first item is its name in lower case.
"""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Raw, Struct

VERSION = 1
"""Raised whenever a change would break a peer that knows only the version before."""

ObservationT = TypeVar("ObservationT")


class Message(Struct, array_like=True, tag=str.lower):
    """Anything that is sent."""


class Practise(Message):
    """Train on the arena's task."""

    version: int
    arena: str
    rules: dict[str, Any]
    seed: int


class Start(Message):
    """Take seat `index` of `count`. `product` is what this entrant's practice returned."""

    version: int
    arena: str
    rules: dict[str, Any]
    seed: int
    index: int
    count: int
    setup: Raw
    product: bytes | None
    choices: tuple[int, tuple[int, ...], int] | None = None
    """Where actions have a fixed form: the count of choices, the shape, and the first choice."""


class Observe(Message, Generic[ObservationT]):
    """Decide."""

    observation: ObservationT


class TimedObserve(Observe[ObservationT], tag="observe"):
    """`Observe` as agents read it. The referee sends this form once a match's time runs short."""

    time_left: float | None = None
    """The seconds for this answer. Without it, they are the limit for a move."""


class Finish(Message):
    """The match is over, with this result for the seat."""

    score: float
    metrics: dict[str, float]


class Practised(Message):
    """The product of practice, or None from an agent that does not practise."""

    product: bytes | None


class Ready(Message):
    """Done as asked."""


class Act(Message):
    """A decision."""

    action: Any


class Noted(Message):
    """Numbers for viewers, as pairs of a name and a number or an array."""

    notes: list[tuple[str, Any]]


class Failed(Message):
    """The agent cannot go on. `parameters` means that it does not take those it was given."""

    kind: Literal["crash", "exit", "illegal", "parameters"]
    reason: str


Answer = Practised | Ready | Act | Noted | Failed
