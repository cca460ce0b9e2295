"""What both kinds of environment share: spaces, and games stepped in a trainer's terms."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from arena import Choices, Game, IllegalActionError, InputError, SteppedMatches
from arena_pettingzoo.export.adapted import AdaptedGame
from arena_pettingzoo.export.encoding import Arrays, action_mask, flatten, to_arrays
from arena_pettingzoo.export.policy import from_space

PROBES = 3
"""Seeds whose first observations must have one shape, before anybody starts to train."""


class Episodes:
    """Games in which the trainer holds some seats. All seats have the same spaces."""

    def __init__(self, sparring: SteppedMatches, seats: int, flat: bool, adapted: bool) -> None:
        self.sparring, self.flat, self._adapted = sparring, flat, adapted
        self._blank: Arrays = {}
        self.asked: Mapping[int, Any] = {}
        """The observations of the seats that must act now. There are none between games."""
        self._choices: Choices | None = None
        for seed in range(PROBES):
            self.start(seed, [None] * seats)
            self.observation(min(self.asked))
        self.asked = {}

    def observation_space(self) -> spaces.Space[Any]:
        if self.flat:
            return _box(flatten(self._blank))
        return spaces.Dict({name: _box(array) for name, array in self._blank.items()})

    def action_space(self) -> spaces.Space[Any]:
        assert self._choices
        count, shape = self._choices.count, self._choices.shape
        return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)

    def start(self, seed: int, seating: Sequence[int | None]) -> None:
        self.game: Game = self.sparring.start(seed, seating)
        # Where actions have no fixed form, the adapter's view is the only one.
        self._adapted |= not hasattr(self.game, "choices")
        if self._adapted:
            held = [seat for seat, opponent in enumerate(seating) if opponent is None]
            self.game = AdaptedGame(self.sparring, self.game, held)
        choices = self.game.choices
        self._choices = self._choices or choices
        if choices != self._choices:
            raise self._unsteady("actions")
        self.setups = [self.game.setup(seat) for seat in range(len(seating))]
        self._paid = [0.0] * len(seating)
        self._illegal: dict[int, str] = {}
        self.asked = self.game.observe()
        self._latest = dict(self.asked)

    def step(self, actions: Mapping[int, Any]) -> None:
        """One step. The trainer's illegal action becomes the idle one, and `info` says so."""
        if not self.asked:
            raise RuntimeError("no game is under way: call reset()")
        game, checked = self.game, self.sparring.decide(self.asked)
        for seat in self.asked.keys() - checked.keys():
            try:
                checked[seat] = game.check(seat, from_space(actions.get(seat), game.choices.first))
            except IllegalActionError as error:
                self._illegal[seat] = str(error)
                checked[seat] = game.check(seat, game.idle(seat))
        game.step({seat: checked[seat] for seat in self.asked})
        self.asked = game.observe()
        self._latest.update(self.asked)
        if not self.asked:
            self.sparring.finish()

    def observation(self, seat: int) -> Any:
        """The seat's latest, or zeros if it has had none."""
        if seat in self._latest:
            arrays = to_arrays(self._latest[seat])
        else:
            arrays = {name: array.copy() for name, array in self._blank.items()}
        self._blank = self._blank or {name: np.zeros_like(array) for name, array in arrays.items()}
        if arrays.keys() != self._blank.keys():
            raise self._unsteady("observations")
        for name, array in arrays.items():
            if array.shape != self._blank[name].shape:
                raise self._unsteady(f"the observation's {name}")
        return flatten(arrays) if self.flat else arrays

    def rewards(self, seats: Sequence[int]) -> list[float]:
        """The change in each seat's score since the last call, so that rewards add up to it."""
        before, self._paid = self._paid, list(map(float, self.game.scores()))
        return [self._paid[seat] - before[seat] for seat in seats]

    def info(self, seat: int) -> dict[str, Any]:
        info: dict[str, Any] = {"acting": seat in self.asked}
        if seat in self.asked and not self._adapted:
            mask = action_mask(self.sparring.arena, self.setups[seat], self.asked[seat])
            if mask is not None:
                info["action_mask"] = mask
        if seat in self._illegal:
            info["illegal"] = self._illegal.pop(seat)
        if not self.asked:
            info |= {"score": self._paid[seat], "metrics": dict(self.game.metrics(seat))}
        return info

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
