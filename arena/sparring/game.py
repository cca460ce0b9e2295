"""A practice game, with the caller in one seat and sparring opponents in the others.

It is built from the public rules and from a seed that belongs to no match. Hidden rules take their
defaults, so nothing in it can tell a learner about the matches that it will play.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from arena.agent import Agent, Seat
from arena.catalogue.registry import agent_class
from arena.definition import Arena
from arena.entrants.syntax import parse_entries
from arena.errors import IllegalActionError, InputError, StoppedError
from arena.game import Game
from arena.hosting.agent_side.loading import build
from arena.seeds import derive

Opponent = Callable[[], Agent]
"""Builds a sparring opponent for one game."""


def sparring_pool(arena: Arena[Any]) -> list[Opponent]:
    """The arena's `sparring` agents, or else its field. Learners are left out."""
    pool: list[Opponent] = []
    for entry in parse_entries(arena.sparring or arena.field):
        kind = agent_class(arena.name, str(entry.source))
        if not hasattr(kind, "practise"):
            pool.append(partial(build, kind, entry.parameters))
    return pool


def practice_rules(arena: Arena[Any], public: Any) -> Any:
    """The public rules, with every hidden one at its default."""
    names = (arena.public_rules or arena.rules).__struct_fields__
    try:
        return arena.rules(**{name: getattr(public, name) for name in names})
    except ValueError as error:
        raise InputError(
            f"{arena.name} cannot be practised, since the defaults of its hidden rules do not fit "
            f"these public ones: {error}"
        ) from None


def practice_seats(arena: Arena[Any], public: Any) -> int:
    """The seats that a match has when one learner joins the arena's field."""
    fewest, most = arena.seat_range(practice_rules(arena, public))
    if arena.format == "solo":
        return fewest
    return max(fewest, min(most, arena.group or len(arena.field) + 1))


class SparringGame:
    """Game `number` of a practice. The numbers take the pool's opponents and the seats in turn."""

    game: Game
    seat: Seat
    """The caller's."""
    observation: Any
    """What the caller must answer now, unless the game is over."""

    def __init__(
        self, arena: Arena[Any], public: Any, pool: Sequence[Opponent], seed: int, number: int
    ) -> None:
        seats = practice_seats(arena, public)
        if seats > 1 and not pool:
            raise InputError(f"{arena.name} has no opponent to practise with. Give it `sparring`.")
        self._rules, self._seed = practice_rules(arena, public), derive(seed, "game", number)
        self._arena, self._public, self._seats = arena, public, seats
        self.game = arena.game(self._rules, seats, self._seed)
        self.seat = self._seat(number // max(len(pool), 1) % seats)
        self._opponents: dict[int, Agent] = {}
        for index in range(seats):
            if index != self.seat.index:
                agent = self._opponents[index] = pool[(number + len(self._opponents)) % len(pool)]()
                object.__setattr__(agent, "seat", self._seat(index))  # It may be frozen.
                agent.start()
        self._faulted = False
        self._await_turn()

    @property
    def over(self) -> bool:
        return self._faulted or not self._asked

    @property
    def score(self) -> float:
        """The caller's score so far. After an illegal action it is the forfeit at most."""
        score = float(self.game.scores()[self.seat.index])
        return min(score, self._arena.forfeit(self._rules)) if self._faulted else score

    def play(self, action: object) -> None:
        """Answer the observation, and play on to the next. An illegal action ends the game."""
        try:
            checked = self.game.check(self.seat.index, action)
        except IllegalActionError:
            self._faulted = True
            return
        self._step(checked)
        self._await_turn()

    def _seat(self, index: int) -> Seat:
        return Seat(
            index,
            self._seats,
            self._public,
            self.game.setup(index),
            derive(self._seed, "agent", index),
            arena=self._arena,
            choices=getattr(self.game, "choices", None),
        )

    def _await_turn(self) -> None:
        self._asked = self.game.observe()
        while self._asked and self.seat.index not in self._asked:
            self._step(None)
            self._asked = self.game.observe()
        self.observation = self._asked.get(self.seat.index)

    def _step(self, own: Any) -> None:
        self.game.step(
            {seat: self._decide(seat) if seat in self._opponents else own for seat in self._asked}
        )

    def _decide(self, seat: int) -> Any:
        agent = self._opponents[seat]
        try:
            return self.game.check(seat, agent.act(self._asked[seat]))
        except Exception as error:
            name = type(agent).__name__
            raise StoppedError(f"the sparring opponent {name} failed: {error!r}") from error
