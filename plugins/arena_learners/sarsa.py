"""Sarsa(λ) with replacing traces, as in Richard Sutton and Andrew Barto, Reinforcement Learning."""

from typing import NamedTuple

import numpy as np
from numba import typeof

from arena.arrays import Floats
from arena.task import Luck, Task, uniform
from arena_learners.lanes import Indices, Lanes, compiled_part

FAINT = 1e-8
"""A trace that has decayed this far is dropped."""
SMALL_BUDGET = 1_000_000
"""So few steps cannot rely on optimism alone to explore."""
RESCALE = 1e-4
"""At this decay a learner's sums start again, before they lose precision."""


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
        cls,
        task: Task,
        alpha: float | None,
        gamma: float | None,
        lam: float,
        epsilon: float | None,
        usual_alpha: float = 0.1,
    ) -> "Sarsa":
        """The rates for a task. Each that is None takes the value that suits the task."""
        # At discount 0, a value is a plain mean of noisy rewards. That takes small steps, and
        # an action that began unluckily must be tried again, which optimism would not see to.
        # The more actions there are, the more seldom each is tried, so the steps grow with them.
        if alpha is None:
            alpha = usual_alpha if task.discount else min(max(task.actions / 1000, 0.01), 0.1)
        if epsilon is None:
            small = task.budget is not None and task.budget <= SMALL_BUDGET
            epsilon = 0.15 if small or not task.discount else 0.0
        gamma = task.discount if gamma is None else gamma
        shift = max(task.largest_reward, 0.0) if task.discount else 0.0
        terminal = -shift * (task.cap if gamma == 1 else 1 / (1 - gamma))
        return cls._make(map(float, (alpha, gamma, gamma * lam, epsilon, shift, terminal)))


class Traces(NamedTuple):
    """The eligibility traces of learners that each own some rows of one table.

    A row has a single trace, since an action's trace clears those of the row's other actions.
    Updates are lazy, as in Marco Wiering and Jürgen Schmidhuber, Fast Online Q(λ): a learner keeps
    one decay and one sum of changes for all its rows, and a row collects its share when it is read.
    The values are those of the textbook's loop over all traces, at a constant cost per step.
    """

    strengths: Floats
    """By row: its trace, over its learner's decay."""
    taken: Indices
    """By row: the action that its trace belongs to."""
    collected: Floats
    """By row: the sum of changes when it was last brought up to date."""
    decays: Floats
    changes: Floats
    rows: Indices
    """By learner: the rows that have a trace."""
    counts: Indices
    """By learner: how many those are."""

    @classmethod
    def blank(cls, learners: int, rows_each: int) -> "Traces":
        rows = np.zeros((learners, rows_each), np.uint32)
        return cls(
            strengths=np.zeros(rows.size),
            taken=np.zeros(rows.size, np.uint32),
            collected=np.zeros(rows.size),
            decays=np.ones(learners),
            changes=np.zeros(learners),
            rows=rows,
            counts=np.zeros(learners, np.uint32),
        )


SARSA = typeof(Sarsa(*[0.0] * 6))
TRACES = typeof(Traces.blank(2, 2))


@compiled_part
def greedy(values: Floats) -> int:
    """The action with the highest value, and the lowest such action."""
    action, highest = 0, values[0]
    for other in range(1, len(values)):
        # Arithmetic, because the processor would guess a branch wrongly half of the time.
        action += (other - action) * (values[other] > highest)
        highest = max(highest, values[other])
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


@compiled_part
def refresh(table: Floats, traces: Traces, learner: int, row: int) -> None:
    """Bring a row up to date, before it is read."""
    owed = traces.changes[learner] - traces.collected[row]
    table[row, traces.taken[row]] += owed * traces.strengths[row]
    traces.collected[row] = traces.changes[learner]


@compiled_part
def mark(table: Floats, traces: Traces, learner: int, row: int, action: int) -> float:
    """Set the trace of an action that is being taken to 1, and return its value."""
    refresh(table, traces, learner, row)
    if not traces.strengths[row]:
        traces.rows[learner, traces.counts[learner]] = row
        traces.counts[learner] += 1
    traces.strengths[row], traces.taken[row] = 1 / traces.decays[learner], action
    return float(table[row, action])


@compiled_part
def update(table: Floats, traces: Traces, learner: int, change: float, decay: float) -> None:
    """Add `change` times its trace to each of a learner's values, and let the traces decay.

    A decay of 0 clears the traces, and leaves every row up to date.
    """
    traces.changes[learner] += change * traces.decays[learner]
    traces.decays[learner] *= decay
    if traces.decays[learner] > RESCALE:
        return
    rows, kept = traces.rows[learner], 0
    for row in rows[: traces.counts[learner]]:
        refresh(table, traces, learner, row)
        trace = traces.strengths[row] * traces.decays[learner]
        traces.strengths[row], traces.collected[row] = trace * (trace > FAINT), 0.0
        rows[kept] = row
        kept += trace > FAINT
    traces.decays[learner], traces.changes[learner], traces.counts[learner] = 1.0, 0.0, kept
