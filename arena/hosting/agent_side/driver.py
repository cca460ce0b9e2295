"""The agent's end of the conversation: it turns messages into calls, in every host."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from arena import limits
from arena.actions import Choices
from arena.agent import Agent, Outcome, Seat
from arena.catalogue.registry import registry
from arena.definition import TimeLimits
from arena.entrants.source import Source
from arena.errors import IllegalActionError
from arena.hosting.agent_side.clock import Clock
from arena.hosting.agent_side.loading import build, load_class
from arena.inputs.rules import typed_public_rules
from arena.seeds import derive
from arena_protocols.agent_messages import Finish, Message, Practise, Practised, Ready, Start
from arena_protocols.codec import Decoder

if TYPE_CHECKING:
    from arena.task import Task


class Load(Message):
    """Build an agent. This never crosses a network, since a remote player loads its own."""

    source: Source
    parameters: dict[str, Any]
    folder: str | None
    seed: int
    limits: TimeLimits
    strict: bool


def setup_decoder(arena: str) -> Decoder[Any]:
    return _decoder(registry().arenas[arena].setup)


@cache
def _decoder(kind: Any) -> Decoder[Any]:
    """The cache goes by type, since a notebook may define an arena anew under its old name."""
    return Decoder(kind)


class Driver:
    """Holds one agent from `Load` to `Finish`. It starts `clock` for all but the moves."""

    agent: Agent
    limits: TimeLimits
    _left_to_start: float

    def __init__(
        self,
        publish: Callable[[str, ArrayLike], None],
        clock: Clock,
        time_left: Callable[[], float],
    ) -> None:
        self._publish, self._clock, self._time_left = publish, clock, time_left

    def reply(self, message: Message) -> Message:
        """Do what any message but `Observe` asks."""
        match message:
            case Load():
                self.limits = message.limits
                self._clock.begin(self.limits.start)
                kind = load_class(message.source, message.folder, message.strict)
                self.agent = build(kind, message.parameters)
                self._left_to_start = self._clock.left()
            case Start():
                self._clock.begin(self._left_to_start)
                setup = setup_decoder(message.arena)(message.setup)
                self._seat(message, message.index, message.count, setup, message.product)
                self.agent.start()
            case Finish():
                self._clock.begin(self.limits.start)
                self.agent.finish(Outcome(message.score, dict(message.metrics)))
            case Practise():
                self._clock.begin(self.limits.practice)
                return Practised(self._practise(message))
        return Ready()

    def _seat(
        self, message: Start | Practise, index: int, count: int, setup: Any, product: bytes | None
    ) -> None:
        arena = registry().arenas[message.arena]
        rules, seed = typed_public_rules(arena, message.rules), message.seed

        def build_task() -> "Task | None":
            return arena.task(rules, derive(seed, "task")) if arena.has_task(rules) else None

        seat = Seat(index, count, rules, setup, seed, product, self._publish, build_task, arena)
        seat.limits, seat.time_left = self.limits, self._time_left
        if isinstance(message, Start) and message.choices:
            seat.choices = Choices(*message.choices)
        object.__setattr__(self.agent, "seat", seat)  # a frozen dataclass is an agent too

    def _practise(self, message: Practise) -> bytes | None:
        practise = getattr(self.agent, "practise", None)
        if practise is None:
            return None
        self._seat(message, 0, 1, None, None)
        product = practise(self.agent.seat.task)
        if not isinstance(product, bytes | bytearray):
            raise IllegalActionError(f"practise returned a {type(product).__name__}, not bytes")
        if len(product) > limits.PRODUCT:
            raise IllegalActionError(
                f"its product is over {limits.in_mib(limits.PRODUCT)}, the limit"
            )
        return bytes(product)
