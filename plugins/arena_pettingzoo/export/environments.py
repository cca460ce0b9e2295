"""An arena as a PettingZoo parallel environment, and one seat of it as a Gymnasium one."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice
from typing import Any, Literal, TypeVar

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from arena import InputError, SteppedMatches
from arena_pettingzoo.export.episodes import RENDER_MODES, Episodes

T = TypeVar("T")
Info = dict[str, Any]
RENDERING = {"render_modes": RENDER_MODES, "render_fps": 10}


class ParallelArena(ParallelEnv, EzPickle):  # type: ignore[misc]
    """The trainer holds every seat, as `seat_0`, `seat_1`, ... All stay until the game ends."""

    def __init__(
        self,
        arena: Any,
        *,
        seats: int | None = None,
        rules: Mapping[str, Any] | None = None,
        preset: str | None = None,
        flat: bool = False,
        adapted: bool = False,
        render_mode: str | None = None,
    ) -> None:
        # Vectorising wrappers copy an environment by pickling it.
        view = {"flat": flat, "adapted": adapted, "render_mode": render_mode}
        EzPickle.__init__(self, arena, seats=seats, rules=rules, preset=preset, **view)
        sparring = SteppedMatches(arena, rules=rules, preset=preset)
        seats = sparring.seat_range[0] if seats is None else seats
        self.metadata = {
            "name": f"arena_{sparring.arena.name}_v{sparring.arena.version}",
            **RENDERING,
        }
        self.render_mode = render_mode
        self._episodes = episodes = Episodes(sparring, seats, flat, adapted, render_mode)
        self._rng = np.random.default_rng()
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self.observation_spaces = self._by_name(episodes.observation_space)
        self.action_spaces = self._by_name(episodes.action_space)
        self.state_space = episodes.state_space()

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def setup(self, agent: str) -> Any:
        """Give what this game revealed to the seat before it started, such as a scenario."""
        return self._episodes.setups[self.possible_agents.index(agent)]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Any], dict[str, Info]]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episodes.start(_game_seed(seed, self._rng), [None] * len(self.possible_agents))
        self.agents = self.possible_agents.copy()
        return self._by_name(self._episodes.observation), self._by_name(self._episodes.info)

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        episodes, names = self._episodes, self.possible_agents
        episodes.step({seat: actions[name] for seat, name in enumerate(names) if name in actions})
        rewards = dict(zip(names, episodes.rewards(range(len(names))), strict=True))
        terminated, truncated = episodes.ending()
        if not episodes.asked:
            self.agents = []
        return (
            self._by_name(episodes.observation),
            rewards,
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            self._by_name(episodes.info),
        )

    def state(self) -> NDArray[np.float32]:
        """Give every seat's latest observation in one vector, for a central critic."""
        return self._episodes.state()

    def action_masks(self) -> dict[str, NDArray[np.bool_]]:
        return self._by_name(self._episodes.flat_mask)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.sparring.close()

    def _by_name(self, read: Callable[[int], T]) -> dict[str, T]:
        return {name: read(seat) for seat, name in enumerate(self.possible_agents)}


class GymArena(gymnasium.Env[Any, Any], EzPickle):
    """The trainer holds one seat, drawn for each game unless `seat` is given.

    `opponents` are entrants as `arena run` takes them, and fill the other seats in their order.
    If they are too few, they take several seats each. None draws them from the arena's field.
    """

    metadata = RENDERING

    def __init__(
        self,
        arena: Any,
        opponents: Sequence[Any] | None = (),
        *,
        seat: int | None = None,
        rules: Mapping[str, Any] | None = None,
        preset: str | None = None,
        flat: bool = False,
        adapted: bool = False,
        host: Literal["auto", "inline", "process", "confined"] = "auto",
        render_mode: str | None = None,
    ) -> None:
        view = {"flat": flat, "adapted": adapted, "render_mode": render_mode}
        EzPickle.__init__(
            self, arena, opponents, seat=seat, rules=rules, preset=preset, host=host, **view
        )
        self.render_mode, self._fixed_seat, self.seat = render_mode, seat, seat or 0
        self._unplayed = False
        sparring = SteppedMatches(arena, opponents, rules=rules, preset=preset, host=host)
        try:
            self._seats = _count_seats(sparring)
            if not 0 <= self.seat < self._seats:
                raise InputError(f"seat {seat} is not from 0 to {self._seats - 1}")
            self._episodes = episodes = Episodes(sparring, self._seats, flat, adapted, render_mode)
            self.observation_space = episodes.observation_space(self.seat)
            self.action_space = episodes.action_space(self.seat)
            self.state_space = episodes.state_space()
            if seat is None and not all(map(self._fits, range(self._seats))):
                raise InputError(
                    f"the seats of this game have different spaces, so choose one: seat=0 to "
                    f"seat={self._seats - 1}"
                )
        except BaseException:
            sparring.close()
            raise

    def _fits(self, seat: int) -> bool:
        return (
            self._episodes.observation_space(seat) == self.observation_space
            and self._episodes.action_space(seat) == self.action_space
        )

    @property
    def setup(self) -> Any:
        """What this game revealed to the seat before it started, such as a scenario."""
        return self._episodes.setups[self.seat]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        if self._fixed_seat is None:
            self.seat = int(self.np_random.integers(self._seats))
        opponents = cycle(range(len(self._episodes.sparring.opponents)))
        seating: list[int | None] = list(islice(opponents, self._seats - 1))
        seating.insert(self.seat, None)
        self._episodes.start(_game_seed(seed, self.np_random), seating)
        self._await_turn()
        self._unplayed = not self._episodes.asked
        return self._episodes.observation(self.seat), self._episodes.info(self.seat)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        episodes, seat = self._episodes, self.seat
        # The opponents may have ended the game before this seat's first turn.
        if not self._unplayed:
            episodes.step({seat: action})
        self._unplayed = False
        self._await_turn()
        (reward,) = episodes.rewards([seat])
        return episodes.observation(seat), reward, *episodes.ending(), episodes.info(seat)

    def state(self) -> NDArray[np.float32]:
        """Give every seat's latest observation in one vector, for a central critic."""
        return self._episodes.state()

    def action_masks(self) -> NDArray[np.bool_]:
        """Give the legal choices as flags, in the form that sb3-contrib's MaskablePPO takes."""
        return self._episodes.flat_mask(self.seat)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        self._episodes.sparring.close()

    def _await_turn(self) -> None:
        while self._episodes.asked and self.seat not in self._episodes.asked:
            self._episodes.step({})


def _count_seats(sparring: SteppedMatches) -> int:
    given, (fewest, most) = len(sparring.opponents), sparring.seat_range
    if given >= most or (fewest > 1 and not given):
        wanted = f"{fewest - 1} to {most - 1}" if most > fewest else f"{fewest - 1}"
        raise InputError(f"opponents: {sparring.arena.name} takes {wanted}, not {given}")
    return max(fewest, given + 1)


def _game_seed(seed: int | None, rng: np.random.Generator) -> int:
    """A given seed is used as it is, so the game is the first of `arena run --seed` with it."""
    return int(rng.integers(2**63)) if seed is None else seed
