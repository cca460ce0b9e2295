"""Classic strategies. The tournaments are those of Robert Axelrod, The Evolution of Cooperation.

Each remembers what it needs, since an observation has only the last round.
"""

from dataclasses import dataclass

from arena import Agent
from arena_dilemma.rules import COOPERATE, DEFECT, Chance, Observation


class Cooperator(Agent):
    def act(self, observation: Observation) -> int:
        return COOPERATE


class Defector(Agent):
    def act(self, observation: Observation) -> int:
        return DEFECT


class TitForTat(Agent):
    def act(self, observation: Observation) -> int:
        return COOPERATE if observation.theirs is None else observation.theirs


@dataclass
class Random(Agent):
    p: Chance = 0.5

    def act(self, observation: Observation) -> int:
        return DEFECT if self.seat.rng.random() < self.p else COOPERATE


class Alternator(Agent):
    def act(self, observation: Observation) -> int:
        return observation.round % 2


class SuspiciousTitForTat(Agent):
    def act(self, observation: Observation) -> int:
        return DEFECT if observation.theirs is None else observation.theirs


class Grim(Agent):
    """Friedman's entry to the first tournament."""

    betrayed = False

    def act(self, observation: Observation) -> int:
        self.betrayed = self.betrayed or observation.theirs == DEFECT
        return DEFECT if self.betrayed else COOPERATE


class TitForTwoTats(Agent):
    """Maynard Smith's entry to the second tournament."""

    before: int | None = None

    def act(self, observation: Observation) -> int:
        twice = self.before == observation.theirs == DEFECT
        self.before = observation.theirs
        return DEFECT if twice else COOPERATE


class TwoTitsForTat(Agent):
    before: int | None = None

    def act(self, observation: Observation) -> int:
        lately = DEFECT in (self.before, observation.theirs)
        self.before = observation.theirs
        return DEFECT if lately else COOPERATE


@dataclass
class Joss(Agent):
    """Joss's entry to the first tournament: it answers cooperation in kind with chance `p`."""

    p: Chance = 0.9

    def act(self, observation: Observation) -> int:
        if observation.theirs == COOPERATE and self.seat.rng.random() >= self.p:
            return DEFECT
        return COOPERATE if observation.theirs is None else observation.theirs


@dataclass
class GenerousTitForTat(Agent):
    """From Nowak and Sigmund, "Tit for tat in heterogeneous populations".

    It forgives a defection with chance `p`. The default is theirs, the most that defectors cannot
    exploit: min(1 - (T - R) / (R - S), (R - P) / (T - P)), which is 1/3 for the usual payoffs.
    """

    p: Chance | None = None

    def start(self) -> None:
        (reward, sucker), (temptation, punishment) = self.seat.rules.payoffs
        self.forgiveness = self.p or 0.0
        if self.p is None and reward > sucker and temptation > punishment:
            self.forgiveness = min(
                1 - (temptation - reward) / (reward - sucker),
                (reward - punishment) / (temptation - punishment),
            )

    def act(self, observation: Observation) -> int:
        if observation.theirs == DEFECT and self.seat.rng.random() >= self.forgiveness:
            return DEFECT
        return COOPERATE


class WinStayLoseShift(Agent):
    """From Nowak and Sigmund, "A strategy of win-stay, lose-shift". It is also called Pavlov."""

    def act(self, observation: Observation) -> int:
        return COOPERATE if observation.mine == observation.theirs else DEFECT


class SoftMajority(Agent):
    """It cooperates unless the rival has defected more often than not."""

    defections = 0

    def act(self, observation: Observation) -> int:
        if observation.theirs == DEFECT:
            self.defections += 1
        return DEFECT if 2 * self.defections > observation.round else COOPERATE


class Prober(Agent):
    """It opens with D, C, C, then defects for ever unless the rival hit back in round 2 or 3."""

    OPENING = (DEFECT, COOPERATE, COOPERATE)
    punished = False

    def act(self, observation: Observation) -> int:
        if observation.round in (2, 3) and observation.theirs == DEFECT:
            self.punished = True
        if observation.round < len(self.OPENING):
            return self.OPENING[observation.round]
        return COOPERATE if self.punished and observation.theirs == COOPERATE else DEFECT


class Extortioner(Agent):
    """Extort-2, from Stewart and Plotkin, "Extortion and cooperation in the Prisoner's Dilemma".

    Under the usual payoffs, its gain over the punishment is twice its rival's in the long run.
    """

    COOPERATES = ((8 / 9, 1 / 2), (1 / 3, 0.0))
    """The chance that it cooperates, by its own last move and then by the rival's."""

    def act(self, observation: Observation) -> int:
        if observation.mine is None or observation.theirs is None:
            return COOPERATE
        chance = self.COOPERATES[observation.mine][observation.theirs]
        return COOPERATE if self.seat.rng.random() < chance else DEFECT
