"""One running instance of an arena."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from typing import Any, Literal

from arena.actions import Choices


class Game(ABC):
    """Pure rules, stepped from outside. A game does no I/O and never sees an agent.

    The referee repeats `observe`, `check` for each action, and `step`. Asking all seats, some or
    one covers simultaneous moves, phases and turns. Nothing that a game hands out may share an
    array with its state, with something handed out before, or with another seat.
    """

    time: int = 0
    """The clock that viewers see. A snapshot may be taken whenever a step has advanced it."""

    public: Literal["clock", "scores", "snapshots"] = "clock"
    """What every seat knows anyway. While a seat could be watching, viewers see only this.

    `scores` includes the clock, and `snapshots` includes the scores and the backdrop.
    """

    choices: Choices
    """The form of every action, unless the game overrides `check` and has no fixed form."""

    def setup(self, seat: int) -> object:
        """What `seat` learns before it starts, as a value of the arena's `setup` type."""
        return None

    @abstractmethod
    def observe(self) -> Mapping[int, Any]:
        """The observation of each seat that must act now. No seats means that the game is over."""

    def check(self, seat: int, action: object) -> Any:
        """The action in the form that `step` takes and replays store, or `IllegalActionError`.

        An action that crossed a socket has lists for tuples, Python numbers for numpy's, and a
        dict or list for a struct. So has a stored one, which must pass again unchanged. The result
        shares no array with `action`, and checking changes nothing in the game.
        """
        return self.choices.check(action)

    def abridge(self, actions: Mapping[int, Any]) -> Mapping[int, Any]:
        """Shorter forms of this step's checked actions, to be stored in their place.

        `check` must turn each into the very action that it stands for. This changes nothing.
        """
        return actions

    @abstractmethod
    def idle(self, seat: int) -> object:
        """The action that a faulted seat plays now."""

    @abstractmethod
    def step(self, actions: Mapping[int, Any]) -> None:
        """Apply one checked action for each seat that was asked, and leave the actions intact."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's score so far. Higher is better."""

    def truncated(self) -> bool:
        """Say whether a game that is over was stopped by a time limit, and not by its own end."""
        return False

    def walkover(self, faulted: Set[int]) -> Sequence[float] | None:
        """Every seat's final score, if the game ends here because these seats have faulted.

        A game that is won or lost gives the survivor the score of a win. None plays on, with the
        idle action in the faulted seats. This changes nothing in the game.
        """
        return None

    def metrics(self, seat: int) -> Mapping[str, float]:
        """Further finite numbers about `seat`, once the game is over."""
        return {}

    def backdrop(self) -> object:
        """Plain data for viewers that holds for the whole game, such as a map."""
        return None

    def snapshot(self) -> object:
        """Small plain data for viewers about this moment. It may show hidden state."""
        return None
