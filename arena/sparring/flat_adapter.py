"""The adapter that an arena with fixed actions has for free: its observations, flattened.

A survey of a few random games finds each field's size and range. It always plays the same games,
so a practice and its matches agree on what each feature means.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.msgpack import encode

from arena.actions import Choices
from arena.adapter import Adapter
from arena.agent import Seat
from arena.arrays import Floats, Ints
from arena.definition import Arena
from arena.errors import IllegalActionError, InputError
from arena.game import Game
from arena.inputs.rules import decode_public_rules
from arena.seeds import derive, stream
from arena.sparring.game import practice_rules, practice_seats, sparring_pool

SURVEY_GAMES = 8
SURVEY_STEPS = 250
"""The most steps of one game that a survey plays."""
MOST_FEATURES = 1000
_TEXT = "="
"""Ends the path of a text."""
FURTHEST = 10.0
"""A feature far outside the range that the survey saw is cut off here."""

Path = tuple[str, ...]


@dataclass
class Field:
    """What the survey saw of one number or array in the observations."""

    size: int = 0
    low: float = math.inf
    high: float = -math.inf
    by_row: bool = True
    """Whether its shape begins with the action's, so that each row takes only its own part."""

    def include(self, array: Floats, shape: tuple[int, ...]) -> None:
        self.size = max(self.size, array.size)
        finite = array[np.isfinite(array)]
        self.low = float(finite.min(initial=self.low))
        self.high = float(finite.max(initial=self.high))
        self.by_row &= array.shape[: len(shape)] == shape

    def scale(self, values: Floats) -> Floats:
        """The range becomes -1 to 1. A field that never varied reads 1, and a missing one 0."""
        if self.low < self.high:
            return (values - self.low) * (2 / (self.high - self.low)) - 1
        return values - self.low + 1


@dataclass(frozen=True)
class Survey:
    """The fixed form of an arena's actions, and the fields of its observations."""

    choices: Choices
    fields: dict[Path, Field]


class FlatAdapter(Adapter):
    """A row for each number of the action. A choice that the mask forbids becomes the next one."""

    def __init__(self, arena: Arena[Any], seat: Seat) -> None:
        found = survey(arena, seat.rules)
        if found is None:
            raise InputError(f"{arena.name} has no adapter, and its actions have no fixed form")
        self._arena, self._seat, self._choices = arena, seat, found.choices
        self._rows = rows = math.prod(found.choices.shape)
        self._columns: dict[Path, tuple[Field, int, int]] = {}
        self.features, self.actions = 0, found.choices.count
        for path, field in found.fields.items():
            width = field.size // rows if field.by_row else field.size
            self._columns[path] = field, self.features, width
            self.features += width
        # The last feature tells the rows apart. It is also there if nothing else is.
        if rows > 1 or not self.features:
            self.features += 1
        if self.features > MOST_FEATURES:
            raise InputError(
                f"{arena.name}'s observations hold {self.features:,} numbers, and a task that is "
                f"built from them takes {MOST_FEATURES:,}. Give the arena an `adapter`."
            )
        self._blank = np.zeros((rows, self.features))
        if rows > 1:
            self._blank[:, -1] = np.linspace(-1, 1, rows)

    def to_features(self, observation: Any) -> Floats:
        arena, seat = self._arena, self._seat
        self._mask = arena.action_mask(seat.setup, observation)
        rows = self._blank.copy()
        for path, array in numbers_in(arena.for_trainers(seat.rules, seat.setup, observation)):
            if path in self._columns:
                field, first, width = self._columns[path]
                parts = self._rows if field.by_row and array.size % self._rows == 0 else 1
                # A match with more seats than the survey's may have longer arrays.
                values = array.reshape(parts, -1)[:, :width]
                rows[:, first : first + values.shape[1]] = field.scale(values)
        rows[np.isnan(rows)] = 0
        return rows.clip(-FURTHEST, FURTHEST)

    def to_action(self, indices: Ints) -> Any:
        return legal_action(self._choices, indices, self._mask)


def has_free_task(arena: Arena[Any], public: Any) -> bool:
    """Whether the game can be a task through a `FlatAdapter`, with opponents if it needs any."""
    try:
        FlatAdapter(arena, Seat(0, 1, public, None, 0))
        return practice_seats(arena, public) == 1 or bool(sparring_pool(arena))
    except InputError:
        return False


def legal_action(choices: Choices, indices: Ints, mask: Any) -> Any:
    """The action with each index moved on, round the end if need be, to one that is allowed."""
    if mask is not None:
        ahead = (np.arange(choices.count) - indices[:, None]) % choices.count
        indices = np.where(mask.reshape(ahead.shape), ahead, choices.count).argmin(axis=1)
    if choices.shape:
        return indices.reshape(choices.shape) + choices.first
    return int(indices[0]) + choices.first


def numbers_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, Floats]]:
    """Each number and array in an observation. A text or a struct's tag is a field that holds 1."""
    if isinstance(value, int | float | np.ndarray | np.number | np.bool_):
        if (array := np.asarray(value, np.float64)).size:
            yield path, array
    elif isinstance(value, Struct):
        if (tag := value.__struct_config__.tag) is not None:
            yield from numbers_in(str(tag), path)
        for name in value.__struct_fields__:
            yield from numbers_in(getattr(value, name), (*path, name))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from numbers_in(item, (*path, str(key)))
    elif isinstance(value, list | tuple):
        if all(isinstance(item, int | float) for item in value):
            yield from numbers_in(np.array(value), path)
        else:
            yield from numbers_in(dict(enumerate(value)), path)
    elif isinstance(value, str):
        yield (*path, value, _TEXT), np.ones(())


def survey(arena: Arena[Any], public: Any) -> Survey | None:
    """The survey under these public rules, or None if actions have no form that all seeds share."""
    return _survey(arena, encode(public))


@cache
def _survey(arena: Arena[Any], encoded_rules: bytes) -> Survey | None:
    public = decode_public_rules(arena, encoded_rules)
    rules, seats = practice_rules(arena, public), practice_seats(arena, public)
    choices: Choices | None = None
    fields: dict[Path, Field] = {}
    games: defaultdict[Path, set[int]] = defaultdict(set)
    for number in range(SURVEY_GAMES):
        game = arena.game(rules, seats, derive("survey", number))
        own = getattr(game, "choices", None)
        if own is None or choices not in (None, own):
            return None
        choices = own
        for setup, seen in _random_play(arena, game, seats, stream("survey", "moves", number)):
            for path, array in numbers_in(arena.for_trainers(public, setup, seen)):
                fields.setdefault(path, Field()).include(array, own.shape)
                games[path].add(number)
    assert choices
    # A text that most games lack is free text, and not the name of a phase or a kind.
    kept = [path for path in fields if path[-1:] != (_TEXT,) or 2 * len(games[path]) > SURVEY_GAMES]
    return Survey(choices, {path: fields[path] for path in sorted(kept)})


def _random_play(
    arena: Arena[Any], game: Game, seats: int, rng: np.random.Generator
) -> Iterator[tuple[Any, Any]]:
    """Each observation, with its seat's setup, of a game in which every seat moves at random."""
    choices, setups = game.choices, [game.setup(seat) for seat in range(seats)]
    for _ in range(SURVEY_STEPS):
        actions = {}
        for seat, observation in game.observe().items():
            yield setups[seat], observation
            indices = rng.integers(choices.count, size=math.prod(choices.shape))
            action = legal_action(choices, indices, arena.action_mask(setups[seat], observation))
            try:
                actions[seat] = game.check(seat, action)
            except IllegalActionError:
                actions[seat] = game.check(seat, game.idle(seat))
        if not actions:
            return
        game.step(actions)
