"""Loading the OpenSpiel game that rules name, and the facts about it that a match needs.

Rules can come from a stranger's results file, so they may name no file for OpenSpiel to read.
"""

import difflib
import math
import re
import threading
from collections.abc import Mapping
from functools import partial
from typing import Any

import pyspiel
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

from arena import Choices, InputError, try_out
from arena_openspiel.rules import MOST_SEATS, SpielRules

Type = pyspiel.GameType

PATH_PARAMETER = re.compile("file|root|path")
PARTNERSHIPS = {"bridge", "euchre", "spades", "tiny_bridge_4p"}
"""The games in which the seats that face each other play together."""
UNCOPYABLE = "morpion_solitaire"
"""OpenSpiel 2.0 crashes on copies of this game's states."""
LONGEST_OPENING = 4
LARGEST_TENSOR = 1_000_000


class Kind:
    """One game with its parameters, as OpenSpiel calls a `Game`. Its matches share this."""

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self.name, self.parameters = name, dict(parameters)
        self.spiel = spiel = pyspiel.load_game(name, self.parameters)
        facts = spiel.get_type()
        self.seats: int = spiel.num_players()
        self.choices = Choices(spiel.num_distinct_actions())
        self.lowest, self.highest = float(spiel.min_utility()), float(spiel.max_utility())
        self.has_luck: bool = facts.chance_mode != Type.ChanceMode.DETERMINISTIC
        self.draws_own_luck: bool = facts.chance_mode == Type.ChanceMode.SAMPLED_STOCHASTIC
        """Whether a state holds a generator, which a copy would carry."""
        self.takes_turns: bool = facts.dynamics == Type.Dynamics.SEQUENTIAL
        perfect = facts.information == Type.Information.PERFECT_INFORMATION
        self.hides_nothing: bool = perfect and not self.draws_own_luck
        self.has_model = self.hides_nothing and name != UNCOPYABLE
        duel = self.seats == 2 and facts.utility == Type.Utility.ZERO_SUM
        self.is_won_or_lost: bool = duel and self.highest == 1
        self.sides: list[int] | None = None
        if facts.utility == Type.Utility.IDENTICAL:
            self.sides = [0] * self.seats
        elif name in PARTNERSHIPS:
            self.sides = [seat % 2 for seat in range(self.seats)]
        self._require_playable(facts)

        # Where something is hidden, an information state also holds what the seat saw earlier.
        recalls_text = not perfect and facts.provides_information_state_string
        recalls_tensor = not perfect and facts.provides_information_state_tensor
        self.text: Any = None
        """Gives what a seat knows of a state as text, if the game can."""
        if facts.provides_observation_string and not recalls_text:
            self.text = pyspiel.State.observation_string
        elif facts.provides_information_state_string:
            self.text = pyspiel.State.information_state_string
        self._thread = threading.local()
        self._new_observer: Any = None
        self.shape: tuple[int, ...] = (0,)
        if facts.provides_observation_tensor and not recalls_tensor:
            self._new_observer = partial(make_observation, spiel)
            self.shape = tuple(spiel.observation_tensor_shape())
        elif facts.provides_information_state_tensor:
            self._new_observer = partial(make_observation, spiel, INFO_STATE_OBS_TYPE)
            self.shape = tuple(spiel.information_state_tensor_shape())
        if math.prod(self.shape) > LARGEST_TENSOR:
            raise InputError(
                f"{name} is too large: an observation has {math.prod(self.shape):,} numbers, "
                f"and the limit is {LARGEST_TENSOR:,}"
            )

    def _require_playable(self, facts: Any) -> None:
        if facts.dynamics == Type.Dynamics.MEAN_FIELD:
            raise InputError(f"{self.name} is a mean-field game, which has no seats to fill")
        if not 1 <= self.seats <= MOST_SEATS:
            raise InputError(f"{self.name} has {self.seats:,} seats, not 1 to {MOST_SEATS}")
        if not self.choices.count or not math.isfinite(self.lowest):
            raise InputError(f"{self.name} has no numbered actions, or no lowest score")

    def new_state(self, seed: int) -> Any:
        """Start a game. One that draws its own luck takes `seed` for it."""
        if not self.draws_own_luck:
            return self.spiel.new_initial_state()
        names = self.spiel.get_type().parameter_specification.keys() & {"rng_seed", "seed"}
        seeded = self.parameters | dict.fromkeys(names, seed % 2**31)
        return pyspiel.load_game(self.name, seeded).new_initial_state()

    def observer(self) -> Any:
        """Give this thread's buffer for tensors, or None if the game has none."""
        if not hasattr(self._thread, "observer"):
            self._thread.observer = self._new_observer and self._new_observer()
        return self._thread.observer

    def usual_opening(self) -> int:
        """Give the random turns for a comparison: none, unless it is a board game without luck."""
        if self.has_luck or not (self.hides_nothing and self.takes_turns and self.seats > 1):
            return 0
        return int(min(LONGEST_OPENING, self.spiel.max_game_length() // 4))


def load_kind(rules: SpielRules) -> Kind:
    """Load a game, or refuse it. With parameters it is first tried in a child process."""
    title = f"{rules.game} with the options {rules.options}" if rules.options else rules.game
    if rules.options or not re.fullmatch(r"\w+", rules.game):
        try_out(partial(_start_once, rules, title), title)
    return _load(rules, title)


def _start_once(rules: SpielRules, title: str) -> None:
    from arena_openspiel.game import SpielGame

    try:
        SpielGame(_load(rules, title), SpielRules(), 0).observe()
    except (pyspiel.SpielError, LookupError, ValueError) as error:
        raise InputError(f"OpenSpiel cannot start {title}: {error}") from None


def _load(rules: SpielRules, title: str) -> Kind:
    try:
        given = pyspiel.game_parameters_from_string(rules.game.strip()) | rules.options
        parameters = _checked(given)
        return Kind(parameters.pop("name"), parameters)
    except (pyspiel.SpielError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"OpenSpiel cannot make {title}: {error}") from None


def _checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the name and the parameters of a game, and of any game that it wraps."""
    games = {facts.short_name: facts for facts in pyspiel.registered_games()}
    name = given.get("name", "")
    if name not in games:
        near = ", ".join(difflib.get_close_matches(str(name), games, n=3, cutoff=0.3))
        guess = f" The nearest: {near}." if near else ""
        raise InputError(f"rule game: {name!r} is not one of OpenSpiel's games.{guess}")
    usual = games[name].parameter_specification
    if not games[name].default_loadable and len(given) == 1:
        raise InputError(f"rule game: {name} needs parameters: {', '.join(usual)}")
    parameters = {}
    for key, value in given.items():
        if key != "name" and key not in usual:
            known = ", ".join(usual) or "none"
            raise InputError(f"{name} has no parameter {key!r}. It has: {known}.")
        if PATH_PARAMETER.search(key):
            raise InputError(f"{name}'s parameter {key} names a file, which rules may not")
        if isinstance(value, str) and isinstance(usual.get(key), dict):
            value = pyspiel.game_parameters_from_string(value)
        if isinstance(value, dict):
            value = _checked(value)
        elif type(value) is int and type(usual.get(key)) is float:
            value = float(value)
        parameters[key] = value
    return parameters
