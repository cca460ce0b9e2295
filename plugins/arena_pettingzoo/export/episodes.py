"""What both kinds of environment share: spaces, and games stepped in a trainer's terms."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from arena import Frame, Game, IllegalActionError, InputError, SteppedMatches, View
from arena_pettingzoo.export.adapted import AdaptedGame
from arena_pettingzoo.export.encoding import Arrays, action_mask, flatten, to_arrays
from arena_pettingzoo.export.policy import from_space
from arena_pettingzoo.games.game import ZooGame

PROBES = 3
"""Seeds whose first observations must have one shape, before anybody starts to train."""
PROBE_STEPS = 2000
"""How long a probe waits for every seat's first turn."""
RENDER_MODES = ["ansi", "rgb_array"]
FRAMES_KEPT = 64


class Episodes:
    """Games in which the trainer holds some seats. Each seat has its own spaces."""

    def __init__(
        self, sparring: SteppedMatches, seats: int, flat: bool, adapted: bool, render: str | None
    ) -> None:
        if render not in (None, *RENDER_MODES):
            raise InputError(f"render_mode {render!r} is not one of {', '.join(RENDER_MODES)}")
        self.sparring, self.flat, self._adapted, self._render = sparring, flat, adapted, render
        self._blanks: dict[int, Arrays] = {}
        self._actions: list[spaces.Space[Any]] = []
        self._form: object = None
        self.asked: Mapping[int, Any] = {}
        """The observations of the seats that must act now. There are none between games."""
        for seed in range(PROBES):
            self._probe(seed, seats)
        if not self._blanks:
            raise InputError(f"under these rules, {sparring.arena.name} never asks for an action")
        usual = self._blanks[min(self._blanks)]
        self._blanks = {seat: self._blanks.get(seat, usual) for seat in range(seats)}
        self.asked = {}

    def _probe(self, seed: int, seats: int) -> None:
        """Play idly until each seat has shown the shape of its observations."""
        self.start(seed, [None] * seats)
        self._actions = [self._action_space(seat) for seat in range(seats)]
        for _ in range(PROBE_STEPS):
            for seat in self.asked:
                self.observation(seat)
            if not self.asked or len(self._latest) == seats:
                return
            self.step({})

    def observation_space(self, seat: int) -> spaces.Space[Any]:
        if self.flat:
            return _box(flatten(self._blanks[seat]))
        return spaces.Dict({name: _box(array) for name, array in self._blanks[seat].items()})

    def action_space(self, seat: int) -> spaces.Space[Any]:
        return self._actions[seat]

    def state_space(self) -> spaces.Box:
        return _box(np.concatenate([flatten(blank) for blank in self._blanks.values()]))

    def _action_space(self, seat: int) -> spaces.Space[Any]:
        if isinstance(self.game, ZooGame) and not hasattr(self.game, "choices"):
            own: spaces.Space[Any] = self.game.env.action_space(self.game.names[seat])
            return own
        count, shape = self.game.choices.count, self.game.choices.shape
        return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)

    def start(self, seed: int, seating: Sequence[int | None]) -> None:
        self._unadapted = game = self.sparring.start(seed, seating)
        self._rules = self.sparring.seat(0).rules
        # Where actions have no fixed form, the adapter's view is the only one.
        self._adapted |= not (hasattr(game, "choices") or isinstance(game, ZooGame))
        self._frames: deque[Frame] = deque(maxlen=FRAMES_KEPT)
        self._first_frame = self.sparring.frame() if self._render else None
        if self._adapted:
            held = [seat for seat, opponent in enumerate(seating) if opponent is None]
            game = AdaptedGame(self.sparring, game, held)
        self.game: Game = game
        choices = getattr(game, "choices", None)
        self._form, self._first = self._form or choices, choices.first if choices else 0
        if choices != self._form:
            raise self._unsteady("actions")
        self.setups = [game.setup(seat) for seat in range(len(seating))]
        self._paid = [0.0] * len(seating)
        self._illegal: dict[int, str] = {}
        self.asked = game.observe()
        self._latest = dict(self.asked)

    def step(self, actions: Mapping[int, Any]) -> None:
        """One step. The trainer's illegal action becomes the idle one, and `info` says so."""
        if not self.asked:
            raise RuntimeError("no game is under way: call reset()")
        game, checked = self.game, self.sparring.decide(self.asked)
        for seat in self.asked.keys() - checked.keys():
            try:
                checked[seat] = game.check(seat, from_space(actions.get(seat), self._first))
            except IllegalActionError as error:
                self._illegal[seat] = str(error)
                checked[seat] = game.check(seat, game.idle(seat))
        game.step({seat: checked[seat] for seat in self.asked})
        self.asked = game.observe()
        self._latest.update(self.asked)
        if self._render:
            self._frames.append(self.sparring.frame())
        if not self.asked:
            self.sparring.finish()

    def ending(self) -> tuple[bool, bool]:
        """Say whether the game has met its own end, and whether a time limit has stopped it."""
        if self.asked:
            return False, False
        truncated = self._unadapted.truncated()
        return not truncated, truncated

    def observation(self, seat: int) -> Any:
        """Give the seat's latest, or zeros if it has had none."""
        arrays = self._arrays(seat)
        return flatten(arrays) if self.flat else arrays

    def state(self) -> NDArray[np.float32]:
        """Give every seat's latest observation, in one vector."""
        return np.concatenate([flatten(self._arrays(seat)) for seat in self._blanks])

    def _arrays(self, seat: int) -> Arrays:
        if seat not in self._latest:
            return {name: array.copy() for name, array in self._blanks[seat].items()}
        seen = self._latest[seat]
        if not self._adapted:
            seen = self.sparring.arena.for_trainers(self._rules, self.setups[seat], seen)
        arrays = to_arrays(seen)
        if seat not in self._blanks:
            if not arrays:
                raise InputError(f"under these rules, {self.sparring.arena.name} shows no numbers")
            self._blanks[seat] = {name: np.zeros_like(array) for name, array in arrays.items()}
        blank = self._blanks[seat]
        if arrays.keys() != blank.keys():
            raise self._unsteady("observations")
        for name, array in arrays.items():
            if array.shape != blank[name].shape:
                raise self._unsteady(f"the observation's {name}")
        return arrays

    def rewards(self, seats: Sequence[int]) -> list[float]:
        """Give the change in each seat's score since the last call, so rewards add up to it."""
        before, self._paid = self._paid, list(map(float, self.game.scores()))
        return [self._paid[seat] - before[seat] for seat in seats]

    def info(self, seat: int) -> dict[str, Any]:
        info: dict[str, Any] = {"acting": seat in self.asked}
        if (mask := self._mask(seat)) is not None:
            info["action_mask"] = mask
        if seat in self._illegal:
            info["illegal"] = self._illegal.pop(seat)
        if not self.asked:
            info |= {"score": self._paid[seat], "metrics": dict(self.game.metrics(seat))}
        return info

    def _mask(self, seat: int) -> Any:
        if seat not in self.asked or self._adapted:
            return None
        return action_mask(self.sparring.arena, self.setups[seat], self.asked[seat])

    def flat_mask(self, seat: int) -> NDArray[np.bool_]:
        """Give a flag for each choice of each number of the action, one number after another."""
        if (mask := self._mask(seat)) is not None:
            return np.asarray(mask, np.bool_).ravel()
        space = self._actions[seat]
        if not isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
            raise InputError(f"actions of the space {space} have no mask")
        return np.ones(spaces.flatdim(space), np.bool_)

    def render(self) -> Any:
        if self._first_frame is None:
            return None
        from arena_pettingzoo.export.rendering import as_pixels, as_text

        labels = [f"{label} ({seat})" for seat, label in enumerate(self.sparring.labels)]
        frames = [self._first_frame, *self._frames]
        view = View(labels, self.sparring.backdrop(), frames, [{} for _ in labels])
        draw = as_text if self._render == "ansi" else as_pixels
        return draw(self.sparring.arena.draw(view), labels)

    def _unsteady(self, what: str) -> InputError:
        arena = self.sparring.arena
        advice = f" These rules keep it fixed: {dict(arena.steady)}." if arena.steady else ""
        return InputError(
            f"under these rules of {arena.name}, the shape of {what} varies, and an environment "
            f"has one fixed space.{advice}"
        )


def _box(array: NDArray[Any]) -> spaces.Box:
    """Arenas state no bounds for their arrays, so this allows whatever the type holds."""
    dtype: Any = array.dtype
    low = 0 if dtype.kind == "u" else -np.inf
    high = np.iinfo(dtype).max if dtype.kind == "u" else np.inf
    return spaces.Box(low, high, array.shape, dtype)
