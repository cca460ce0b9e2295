"""A PettingZoo environment as a game."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from arena import Choices, Game, InputError, derive, show, stream
from arena_pettingzoo.games import facts
from arena_pettingzoo.games.catalogue import describe, make_env, seat_names
from arena_pettingzoo.games.rules import Observation, Setup, ZooRules
from arena_pettingzoo.games.spaces import Discrete

LARGEST_BOARD = 19
OPENING_DRAWS = 200


class ZooGame(Game):
    """One seat moves at a time. A simultaneous game hides its moves until all are made."""

    def __init__(self, rules: ZooRules, seed: int) -> None:
        self.rules = rules
        seat_names(rules)  # options that are too large are refused before they cost anything
        self._open(seed)
        if facts.is_board_game(rules):
            self.public = "snapshots"
        if isinstance(space := self.spaces[0], Discrete) and all(s == space for s in self.spaces):
            self.choices = Choices(space.count, first=space.first)

    def _open(self, seed: int) -> None:
        """Start the game and play its random opening. One that ends the game is drawn again."""
        rng = stream(seed, "opening")
        for _ in range(OPENING_DRAWS):
            self._reset(seed)
            for _ in range(self.rules.opening):
                if self.turn is not None:
                    self._play(self.spaces[self.turn].sample(rng, self.mask))
                    self._next_turn()
            if self.turn is not None or not self.rules.opening:
                self.board = self._board()
                return
        raise InputError(
            f"rule opening: {self.rules.game} is nearly always over after {self.rules.opening} "
            "random moves. Choose fewer."
        )

    def _reset(self, seed: int) -> None:
        self.env = env = make_env(self.rules.game, self.rules.options, derive(seed, "game") % 2**31)
        self.names = list(env.possible_agents)
        self.seats = {name: seat for seat, name in enumerate(self.names)}
        self.spaces = [describe(env.action_space(name)) for name in self.names]
        self.totals = [0.0] * len(self.names)
        self.moves = [0] * len(self.names)
        self.last: tuple[int, Any] | None = None
        self.terminated = False
        """Whether the last seat to leave met the game's own end, and not a time limit."""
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
            self.terminated = bool(ended)
            env.step(None)
        self.terminated = self.terminated and not env.agents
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
        self._play(action)
        self.moves[seat] += 1
        self.time += 1
        self.board = self.board and self._board()
        self._next_turn()

    def _play(self, action: Any) -> None:
        self.env.step(_copy(action, tuple))
        for name, reward in self.env.rewards.items():
            self.totals[self.seats[name]] += float(reward)

    def truncated(self) -> bool:
        return not self.terminated

    def walkover(self, faulted: Set[int]) -> list[float] | None:
        if not facts.is_board_game(self.rules):
            return None
        return [facts.LOSS if seat in faulted else facts.WIN for seat in range(len(self.names))]

    def scores(self) -> list[float]:
        return self.totals.copy()

    def metrics(self, seat: int) -> dict[str, float]:
        return {"moves": self.moves[seat]}

    def backdrop(self) -> object:
        return {"game": self.rules.game, "names": list(map(str, self.names))}

    def snapshot(self) -> object:
        return {"move": self.last and [self.last[0], show(self.last[1])], "board": self.board}

    def _board(self) -> list[list[int]] | None:
        """Give the cells, if the first seat sees a plane for each: 0 is empty, else seat + 1."""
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
    """Copy a value into the types that a message has, so that every host shows agents the same."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {key: _copy(item, sequence) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return sequence(_copy(item, sequence) for item in value)
    return value
