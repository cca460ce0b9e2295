"""The baseline that shows how much of a learner's score is learnt, and how much its task gives."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from arena import Agent, InputError


@dataclass
class Constant(Agent):
    """Makes the same choice among the task's actions in every row. It does not practise."""

    choice: Annotated[int, Meta(ge=0, description="The index of the task's action")] = 0

    def start(self) -> None:
        assert self.seat.task is not None
        self._task = self.seat.task
        if self.choice >= self._task.actions:
            raise InputError(f"choice {self.choice} is not from 0 to {self._task.actions - 1}")

    def act(self, observation: Any) -> Any:
        return self._task.act(lambda rows: np.full(len(rows), self.choice), observation)
