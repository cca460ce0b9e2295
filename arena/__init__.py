"""The names that agents and plugins build on.

The modules `arrays`, `kernels`, `scene`, `task` and `testing` are public too.
"""

from typing import TYPE_CHECKING, Any

from arena.actions import Choices, as_numbers
from arena.agent import Agent, Outcome, Seat
from arena.catalogue.registry import agent_class, installed_arenas
from arena.definition import Arena, Rules, TimeLimits
from arena.entrants.syntax import Given
from arena.errors import IllegalActionError, InputError
from arena.forward_model import ForwardModel, ModelBuilder
from arena.game import Game
from arena.hooks import AgentEntry, FormatEntry, StudyEntry, hookimpl
from arena.intervals import half_width
from arena.limits import NOTE_NUMBERS
from arena.probe import try_out
from arena.records.results import Fault, MatchRecord, SeatResult
from arena.records.view import PRACTICE, Frame, Note, View
from arena.seeds import derive, stream
from arena.study import Claim, Findings, Played, Study, Verdict, by_seed, judge
from arena.text import show

if TYPE_CHECKING:
    from arena.match.stepped import SteppedMatches

__all__ = [
    "NOTE_NUMBERS",
    "PRACTICE",
    "Agent",
    "AgentEntry",
    "Arena",
    "Choices",
    "Claim",
    "Fault",
    "Findings",
    "FormatEntry",
    "ForwardModel",
    "Frame",
    "Game",
    "Given",
    "IllegalActionError",
    "InputError",
    "MatchRecord",
    "ModelBuilder",
    "Note",
    "Outcome",
    "Played",
    "Rules",
    "Seat",
    "SeatResult",
    "SteppedMatches",
    "Study",
    "StudyEntry",
    "TimeLimits",
    "Verdict",
    "View",
    "agent_class",
    "as_numbers",
    "by_seed",
    "derive",
    "half_width",
    "hookimpl",
    "installed_arenas",
    "judge",
    "show",
    "stream",
    "try_out",
]


def __getattr__(name: str) -> Any:
    """`SteppedMatches` brings all the hosts with it, which an agent has no use for."""
    if name != "SteppedMatches":
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    from arena.match.stepped import SteppedMatches

    return SteppedMatches
