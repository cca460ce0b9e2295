"""An arena as a PettingZoo parallel environment, and one seat of it as a Gymnasium one."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from arena import InputError, SteppedMatches
from arena_pettingzoo.export.episodes import Episodes

Info = dict[str, Any]


class ParallelArena(ParallelEnv, EzPickle):  # type: ignore[misc]
    """The trainer holds every seat, as `seat_0`, `seat_1`, ... All stay until the game ends."""

    render_mode = None

    def __init__(
        self,
        arena: str,
        *,
        seats: int | None = None,
        rules: Mapping[str, Any] | None = None,
        preset: str | None = None,
        flat: bool = False,
        adapted: bool = False,
    ) -> None:
        # Vectorising wrappers copy an environment by pickling it.
        EzPickle.__init__(
            self, arena, seats=seats, rules=rules, preset=preset, flat=flat, adapted=adapted
        )
        sparring = SteppedMatches(arena, rules=rules, preset=preset)
        seats = sparring.seat_range[0] if seats is None else seats
        self.metadata = {"name": f"arena_{arena}_v{sparring.arena.version}", "render_modes": []}
        self._episodes = episodes = Episodes(sparring, seats, flat, adapted)
        self._rng = np.random.default_rng()
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self.observation_spaces = {n: episodes.observation_space() for n in self.possible_agents}
        self.action_spaces = {name: episodes.action_space() for name in self.possible_agents}

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def setup(self, agent: str) -> Any:
        """What this game revealed to the seat before it started, such as a scenario."""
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
        if over := not episodes.asked:
            self.agents = []
        return (
            self._by_name(episodes.observation),
            rewards,
            dict.fromkeys(names, over),
            dict.fromkeys(names, False),
            self._by_name(episodes.info),
        )

    def close(self) -> None:
        self._episodes.sparring.close()

    def _by_name(self, read: Any) -> dict[str, Any]:
        return {name: read(seat) for seat, name in enumerate(self.possible_agents)}


class GymArena(gymnasium.Env[Any, Any], EzPickle):
    """The trainer holds one seat, drawn for each game unless `seat` is given.

    `opponents` are entrants as `arena run` takes them, and fill the other seats in their order.
    """

    def __init__(
        self,
        arena: str,
        opponents: Sequence[Any] = (),
        *,
        seat: int | None = None,
        rules: Mapping[str, Any] | None = None,
        preset: str | None = None,
        flat: bool = False,
        adapted: bool = False,
        host: Literal["auto", "inline", "process", "confined"] = "auto",
    ) -> None:
        EzPickle.__init__(
            self,
            arena,
            opponents,
            seat=seat,
            rules=rules,
            preset=preset,
            flat=flat,
            adapted=adapted,
            host=host,
        )
        sparring = SteppedMatches(arena, opponents, rules=rules, preset=preset, host=host)
        try:
            self._seats, (fewest, most) = len(sparring.opponents) + 1, sparring.seat_range
            if not fewest <= self._seats <= most:
                wanted = f"{fewest - 1} to {most - 1}" if most > fewest else f"{fewest - 1}"
                raise InputError(f"opponents: {arena} takes {wanted}, not {self._seats - 1}")
            if seat is not None and not 0 <= seat < self._seats:
                raise InputError(f"seat {seat} is not from 0 to {self._seats - 1}")
            self._episodes = Episodes(sparring, self._seats, flat, adapted)
        except BaseException:
            sparring.close()
            raise
        self._fixed_seat, self.seat = seat, seat or 0
        self._unplayed = False
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    @property
    def setup(self) -> Any:
        """What this game revealed to the seat before it started, such as a scenario."""
        return self._episodes.setups[self.seat]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        if self._fixed_seat is None:
            self.seat = int(self.np_random.integers(self._seats))
        seating: list[int | None] = list(range(self._seats - 1))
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
        return episodes.observation(seat), reward, not episodes.asked, False, episodes.info(seat)

    def close(self) -> None:
        self._episodes.sparring.close()

    def _await_turn(self) -> None:
        while self._episodes.asked and self.seat not in self._episodes.asked:
            self._episodes.step({})


def _game_seed(seed: int | None, rng: np.random.Generator) -> int:
    """A given seed is used as it is, so the game is the first of `arena run --seed` with it."""
    return int(rng.integers(2**63)) if seed is None else seed
