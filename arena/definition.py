"""What a plugin states about a kind of game."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.adapter import Adapter
from arena.forward_model import ModelBuilder
from arena.game import Game
from arena.records.view import View
from arena.scene import Scene

if TYPE_CHECKING:
    from arena.task import Task


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of an arena's rules.

    Every field has a default, and is `Annotated` with a `msgspec.Meta` that gives its range and a
    description. `__post_init__` may raise `ValueError` about fields that do not fit together. A
    field that takes a struct also takes the name of a TOML or JSON file that holds one.
    """


class TimeLimits(Struct, frozen=True):
    """The seconds that one seat may use."""

    start: float = 30.0
    """To load and `start`."""
    move: float = 1.0
    match: float = 120.0
    """For all its moves together."""
    practice: float = 600.0


RulesT = TypeVar("RulesT", bound=Rules)


class Arena(ABC, Generic[RulesT]):
    """A kind of game. Its module is imported by every command, so methods import what is slow."""

    name: ClassVar[str]
    summary: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised whenever the same seed and actions would give another result."""

    rules: type[RulesT]
    public_rules: ClassVar[type[Rules] | None] = None
    """A base class of `rules` with the fields that agents see. None shows them all."""
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    brief: ClassVar[Mapping[str, object]] = {}
    """Rule values that shorten a long game, so that checking an agent takes seconds."""
    steady: ClassVar[Mapping[str, object]] = {}
    """Rule values under which every seed has arrays of the same shapes, as trainers need."""
    former_rules: ClassVar[Mapping[str, object]] = {}
    """The values that newer rules take in stored results that lack them, if not their defaults."""

    observation: ClassVar[Any]
    """A struct type, or a union of tagged ones."""
    action: ClassVar[Any]
    """A type that describes actions to readers of the schema. `Game.check` is the judge."""
    setup: ClassVar[Any] = None
    """The type of `Game.setup`."""

    seats: ClassVar[tuple[int, int]]
    """The fewest and the most."""
    group: ClassVar[int | None] = None
    """The default seats of a round-robin match. None seats as many entrants as fit."""
    rotated_seats: ClassVar[int | None] = None
    """A round-robin at a larger table plays this many fresh games in place of a full rotation."""
    field: ClassVar[tuple[str, ...]]
    """The default entrants."""
    format: ClassVar[str] = "round-robin"
    seeds: ClassVar[int] = 10
    snapshots: ClassVar[int] = 512
    """The most that a replay keeps. A longer game keeps every second, fourth, ... one."""
    practice: ClassVar[Literal["seed", "tournament"] | None] = None
    """How often every entrant is asked to practise. With None only learners are, and only once."""
    sparring: ClassVar[tuple[str, ...]] = ()
    """The registered agents that learners practise against: by default, the field."""
    no_task: ClassVar[str] = (
        "It has no adapter, and without one a task needs actions of a fixed form, observations of "
        "at most 1,000 numbers, and registered agents to practise against."
    )
    """Tells a learner's owner why `has_task` said no."""

    @abstractmethod
    def game(self, rules: RulesT, seats: int, seed: int) -> Game:
        """A new game, all of whose luck comes from `arena.stream(seed, purpose)`."""

    def seat_range(self, rules: RulesT) -> tuple[int, int]:
        """The fewest and the most seats under these rules."""
        return self.seats

    def sides(self, rules: RulesT) -> Sequence[int] | None:
        """Give each seat's side, counted from 0, if a game with fixed seats is played in teams."""
        return None

    def comparison_rules(self, rules: RulesT) -> Mapping[str, object]:
        """Give the rule values that a comparison uses, where the user has not set those rules.

        A game without luck adds some here, so that each seed tells something new.
        """
        return {}

    def steady_rules(self, given: Mapping[str, object]) -> Mapping[str, object]:
        """Give the rule values that an environment puts under those that a trainer has given."""
        return self.steady

    def forfeit(self, rules: RulesT) -> float:
        """The most that a faulted seat scores."""
        return 0.0

    def time_limits(self, rules: RulesT) -> TimeLimits:
        """The default limits under these rules."""
        return TimeLimits()

    def has_task(self, rules: Any) -> bool:
        """Say whether learners can practise under these public rules."""
        kind = type(self)
        if kind.task is not Arena.task or kind.adapter is not Arena.adapter:
            return True
        from arena.sparring.flat_adapter import has_free_task

        return has_free_task(self, rules)

    def task(self, rules: Any, seed: int) -> Task:
        """Build the practice task, from the public rules and a seed that belongs to no match.

        By default it is the game itself, against the sparring opponents and through `adapter`.
        """
        from arena.sparring.from_game import game_task

        return game_task(self, rules, seed)

    def adapter(self, seat: Any) -> Adapter:
        """Build what a learner in this `Seat` sees through. By default it flattens observations."""
        from arena.sparring.flat_adapter import FlatAdapter

        return FlatAdapter(self, seat)

    def has_forward_model(self, rules: Any) -> bool:
        """Say whether agents get a forward model under these public rules."""
        return type(self).forward_model is not Arena.forward_model

    def forward_model(
        self, rules: Any, setup: Any, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        """Give what builds a seat's forward models. It runs in the agent, on the public rules."""
        raise NotImplementedError(f"{self.name} has no forward model")

    def for_trainers(self, rules: Any, setup: Any, observation: Any) -> Any:
        """Give what an environment shows of an observation: a struct or dict of steady shapes."""
        return observation

    def action_mask(self, setup: Any, observation: Any) -> NDArray[np.bool_] | None:
        """Which choices are legal now, along a last axis added to the action's shape. None: all."""
        return None

    def draw(self, view: View) -> Scene:
        """Draw the last frame of `view`. Viewers add plots of the scores and notes."""
        return []

    def starter(self) -> str | None:
        """The source that `arena new` writes: by default, the plugin package's `starter.py`."""
        module = sys.modules[type(self).__module__.partition(".")[0]]
        files = [Path(folder, "starter.py") for folder in getattr(module, "__path__", ())]
        return next((file.read_text(encoding="utf-8") for file in files if file.is_file()), None)
