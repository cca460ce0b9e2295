"""A PettingZoo environment as a game."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena import Game, derive, show
from arena_pettingzoo.games.catalogue import describe, make_env
from arena_pettingzoo.games.rules import Observation, Setup, ZooRules

LARGEST_BOARD = 19


class ZooGame(Game):
    """One seat moves at a time. A simultaneous game hides its moves until all are made."""

    def __init__(self, rules: ZooRules, seed: int) -> None:
        self.rules = rules
        self.env = env = make_env(rules.game, rules.options, derive(seed, "game") % 2**31)
        self.names = list(env.possible_agents)
        self.seats = {name: seat for seat, name in enumerate(self.names)}
        self.spaces = [describe(env.action_space(name)) for name in self.names]
        self.totals = [0.0] * len(self.names)
        self.moves = [0] * len(self.names)
        self.last: tuple[int, Any] | None = None
        self.board = self._board()
        self._next_turn()

    def _next_turn(self) -> None:
        """Retire the seats that are done, and read what the next one sees."""
        env = self.env
        self.turn: int | None = None
        while env.agents and self.time < self.rules.moves:
            self.seen, self.reward, ended, cut, info = env.last()
            if not (ended or cut):
                holder = self.seen if isinstance(self.seen, Mapping) else {}
                self.mask = holder.get("action_mask", info.get("action_mask"))
                self.turn = self.seats[env.agent_selection]
                return
            env.step(None)
        env.close()

    def setup(self, seat: int) -> Setup:
        name = self.names[seat]
        return Setup(str(name), describe(self.env.action_space(name)))

    def observe(self) -> dict[int, Observation]:
        if self.turn is None:
            return {}
        return {self.turn: Observation(_copy(self.seen), float(self.reward), _copy(self.mask))}

    def check(self, seat: int, action: object) -> Any:
        return self.spaces[seat].check(action, self.mask)

    def idle(self, seat: int) -> Any:
        return self.spaces[seat].idle(self.mask)

    def step(self, actions: Mapping[int, Any]) -> None:
        (self.last,) = actions.items()
        seat, action = self.last
        self.env.step(_copy(action, tuple))
        for name, reward in self.env.rewards.items():
            self.totals[self.seats[name]] += float(reward)
        self.moves[seat] += 1
        self.time += 1
        self.board = self.board and self._board()
        self._next_turn()

    def scores(self) -> list[float]:
        return self.totals.copy()

    def metrics(self, seat: int) -> dict[str, float]:
        return {"moves": self.moves[seat]}

    def backdrop(self) -> object:
        return {"game": self.rules.game, "names": list(map(str, self.names))}

    def snapshot(self) -> object:
        return {"move": self.last and [self.last[0], show(self.last[1])], "board": self.board}

    def _board(self) -> list[list[int]] | None:
        """Where the first seat sees a plane of pieces per player: 0 is empty, else seat + 1."""
        if len(self.names) != 2 or self.names[0] not in self.env.agents:
            return None
        seen = self.env.observe(self.names[0])
        planes = seen.get("observation") if isinstance(seen, Mapping) else None
        if not isinstance(planes, np.ndarray) or planes.shape[2:] != (2,):
            return None
        if max(planes.shape) > LARGEST_BOARD or planes.dtype.kind == "f":
            return None
        board: list[list[int]] = (planes[..., 0] + 2 * planes[..., 1]).tolist()
        return board


def _copy(value: Any, sequence: type = list) -> Any:
    """A copy in the types that a message has, so that every host shows agents the same."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {key: _copy(item, sequence) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return sequence(_copy(item, sequence) for item in value)
    return value
