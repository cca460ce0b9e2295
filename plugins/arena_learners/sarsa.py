"""Sarsa(λ) with replacing traces, as in Richard Sutton and Andrew Barto, Reinforcement Learning."""

from typing import NamedTuple

from numba import typeof

from arena.task import Floats, Luck, Task, uniform
from arena_learners.lanes import Lanes, compiled_part


class Sarsa(NamedTuple):
    """The rates, and how a task's rewards are read."""

    alpha: float
    gamma: float
    decay: float
    """γλ."""
    epsilon: float
    shift: float
    """Taken off every reward, so that none is positive and a table of zeros is optimistic."""
    terminal: float
    """The value of having ended: the shift, for ever. So shifting changes no policy's rank."""

    @classmethod
    def of(
        cls, task: Task, alpha: float, gamma: float | None, lam: float, epsilon: float
    ) -> "Sarsa":
        gamma = task.discount if gamma is None else gamma
        shift = max(task.largest_reward, 0.0)
        terminal = -shift * (task.cap if gamma == 1 else 1 / (1 - gamma))
        return cls._make(map(float, (alpha, gamma, gamma * lam, epsilon, shift, terminal)))


SARSA = typeof(Sarsa(*[0.0] * 6))


@compiled_part
def greedy(values: Floats) -> int:
    """The action with the highest value, and the lowest such action."""
    action, highest = 0, values[0]
    for other in range(1, len(values)):
        if values[other] > highest:
            action, highest = other, values[other]
    return action


@compiled_part
def epsilon_greedy(sarsa: Sarsa, values: Floats, luck: Luck, stream: int) -> int:
    if sarsa.epsilon and uniform(luck, stream) < sarsa.epsilon:
        return int(uniform(luck, stream) * len(values))
    return greedy(values)


@compiled_part
def td_error(sarsa: Sarsa, lanes: Lanes, lane: int, value: float, next_value: float) -> float:
    """δ = r + γ Q(s′, a′) − Q(s, a). An episode that was only cut keeps its Q(s′, a′)."""
    future = sarsa.terminal if lanes.ended[lane] else next_value
    return float(lanes.rewards[lane] - sarsa.shift + sarsa.gamma * future - value)
