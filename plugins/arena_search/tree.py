"""UCT, from Kocsis and Szepesvári, "Bandit based Monte-Carlo Planning".

It differs in three ways, so that one search fits every forward model.

- The tree is open loop: a node stands for the actions that lead to it, whatever luck did.
- It is decoupled: each number of each acting seat's action has a bandit of its own, which seeks
  that seat's score. That covers turns, simultaneous moves and seats with several bodies.
- Bodies that never affect each other have a tree each, and share the simulations.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena import ForwardModel
from arena_search.bandit import Bandit

SELECTION_TIME = 6e-6
OPTION_TIME = 0.5e-6
"""The seconds that a slow machine takes to consult a bandit, and more for each of its options."""


class Node:
    __slots__ = ("bandits", "children")

    def __init__(self) -> None:
        self.bandits: dict[tuple[int, int], Bandit] = defaultdict(Bandit)
        """By the seat, and the place of the number in its action."""
        self.children: dict[tuple[int, ...], Node] = {}


Trail = list[tuple[Bandit, int, int]]
"""Each choice of a simulation: the bandit, its option, and the seat or body that it served."""


class Search:
    """The trees for one move."""

    def __init__(
        self,
        model: ForwardModel,
        exploration: float,
        most_work: float,
        time_is_up: Callable[[], bool],
    ) -> None:
        self.model, self.exploration = model, exploration
        self._most_work, self._time_is_up = most_work, time_is_up
        bodies = model.body_scores()
        self.by_body = bodies is not None
        self.roots = [Node() for _ in range(1 if bodies is None else len(bodies))]
        self.work = 0.0
        """The seconds that a slow machine would have taken so far. No clock goes into it."""

    def simulate(self) -> bool:
        """Play once down the trees and on to the horizon. Give False if it was broken off."""
        game = self.model.copy()
        nodes = dict(enumerate(self.roots))
        trail: Trail = []
        for _ in range(game.horizon):
            if not (acting := game.acting()):
                break
            if nodes:
                actions, nodes = self._descend(game, acting, nodes, trail)
            else:
                actions = {seat: game.sample(seat) for seat in acting}
            if self._must_stop():
                return False
            game.step(actions)
            self.work += game.step_time
        bodies = game.body_scores()
        scores = game.scores() if bodies is None else bodies.tolist()
        for bandit, option, owner in trail:
            bandit.update(option, scores[owner])
        return True

    def _must_stop(self) -> bool:
        return self.work > self._most_work or self._time_is_up()

    def _descend(
        self, game: ForwardModel, acting: Sequence[int], nodes: dict[int, Node], trail: Trail
    ) -> tuple[dict[int, Any], dict[int, Node]]:
        """Choose one step's actions. Also give the next node of each tree that has not ended."""
        actions = {}
        chosen: dict[int, list[int]] = defaultdict(list)
        for seat in acting:
            numbers = np.ravel(game.sample(seat)).tolist()
            for place, options in enumerate(game.options(seat)):
                tree, owner = (place, place) if self.by_body else (0, seat)
                if tree not in nodes or (self.by_body and len(options) == 1):
                    continue
                if self._must_stop():  # a step of thousands of bodies can outlast a move
                    return {}, {}
                bandit = nodes[tree].bandits[seat, place]
                numbers[place] = option = bandit.select(options, self.exploration, game.rng)
                trail.append((bandit, option, owner))
                chosen[tree].append(option)
                self.work += SELECTION_TIME + OPTION_TIME * len(options)
            actions[seat] = game.action(numbers)
        following = {}
        for tree, path in chosen.items():
            children, key = nodes[tree].children, tuple(path)
            if key in children:
                following[tree] = children[key]
            else:
                children[key] = Node()
        return actions, following

    def best(self, seat: int) -> Any:
        """Give the seat's best action. A number that the search never reached is drawn."""
        numbers = np.ravel(self.model.sample(seat)).tolist()
        for place in range(len(numbers)):
            bandit = self.roots[place if self.by_body else 0].bandits.get((seat, place))
            if bandit and bandit.trials:
                numbers[place] = bandit.best()
        return self.model.action(numbers)
