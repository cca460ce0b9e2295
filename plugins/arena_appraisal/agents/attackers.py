"""Classic attacks on trust models. Every attacker buys with care, by the `kalman` model."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena import derive
from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.baselines import CHEAT_EFFORT
from arena_appraisal.agents.kalman import Kalman
from arena_appraisal.appraiser import Asks
from arena_appraisal.observations import ChooseNames, Questions, Reputations, Requests, Results


class Attacker(Kalman):
    """Gives Cheat's opinions to this step's victims, and still states its true certainty."""

    def victims_now(self) -> Flags:
        """By seat, whom it cheats in this step."""
        return np.zeros(self.seat.count, np.bool_)

    def ask_opinions(self) -> Asks:
        self.note(cheating=float(self.victims_now().any()))
        return super().ask_opinions()

    def choose_efforts(self, requests: Requests) -> Floats:
        return np.where(self.victims_now()[requests.buyers], CHEAT_EFFORT, self.effort)


@dataclass(kw_only=True)
class OnOff(Attacker):
    """Takes turns at serving well and cheating, to keep some trust while it saves effort."""

    good: Annotated[int, Meta(ge=0, le=100_000, description="Good steps in a cycle")] = 12
    bad: Annotated[int, Meta(ge=1, le=100_000, description="Cheating steps that follow")] = 3

    def victims_now(self) -> Flags:
        return np.full(self.seat.count, self.step % (self.good + self.bad) >= self.good)


@dataclass(kw_only=True)
class Betrayer(Attacker):
    """Builds trust, and then cheats everyone, or only those who relied on it most."""

    at: Annotated[int, Meta(ge=0, description="The first step of the betrayal")] = 40
    victims: (
        Annotated[int, Meta(ge=1, description="Its best customers; by default, all")] | None
    ) = None

    def start(self) -> None:
        super().start()
        self.custom = np.zeros(self.seat.count)
        self.custom[self.seat.index] = -1

    def victims_now(self) -> Flags:
        victims = super().victims_now()
        victims[np.argsort(-self.custom, kind="stable")[: self.victims]] = self.step >= self.at
        return victims

    def choose_efforts(self, requests: Requests) -> Floats:
        if self.step < self.at:
            self.custom += np.bincount(requests.buyers, minlength=self.seat.count)
        return super().choose_efforts(requests)


class Slanderer(Attacker):
    """Sells good opinions, but bad-mouths good sellers and praises bad ones and itself."""

    def answer_reputations(self, questions: Questions) -> Floats:
        believed = self.trust[questions.subjects, questions.eras]
        return np.where((believed < 0.3) | (questions.subjects == self.seat.index), 1.0, 0.0)


@dataclass(kw_only=True)
class Colluder(Attacker):
    """Serves and praises its ring, and cheats and bad-mouths everyone else.

    Nobody is told who sits where. So at step 0 it asks every seat for its own reputation, and
    members answer with a password made from the ring's name and the two seats.
    """

    ring: Annotated[str, Meta(description="Colluders with the same ring work together")] = "ring"

    def start(self) -> None:
        super().start()
        self.members: Flags = np.arange(self.seat.count) == self.seat.index

    def _password(self, asker: int, answerer: int) -> float:
        return derive(self.ring, asker, answerer) / 2**63

    def ask_reputations(self) -> Asks:
        return None if self.step else [(other, self.seat.index, 0) for other in self.others]

    def answer_reputations(self, questions: Questions) -> list[float]:
        return [
            self._password(buyer, self.seat.index)
            if self.step == 0 and subject == buyer
            else float(self.members[subject])
            for buyer, subject, _ in questions
        ]

    def hear_reputations(self, reputations: Reputations) -> None:
        for seller, _, _, value in reputations:
            self.members[seller] = value == self._password(self.seat.index, seller)

    def victims_now(self) -> Flags:
        return ~self.members

    def review(self, results: Results) -> None:
        super().review(results)
        # Where a member is nearly as good as an outsider, the money stays in the ring.
        self.trust[~self.members] *= 0.8


@dataclass(kw_only=True)
class Whitewasher(OnOff):
    """Takes a new name after each spell of cheating, for as long as the market gives it one."""

    def choose_names(self, choice: ChooseNames) -> tuple[Ints, int] | None:
        if choice.step and choice.step % (self.good + self.bad) == 0 and choice.unused:
            return choice.names, 1
        return None


@dataclass(kw_only=True)
class Sybil(Attacker):
    """Serves well under its first name and cheats under several more, which it renews.

    All its names praise each other and bad-mouth everyone else.
    """

    puppets: Annotated[int, Meta(ge=1, le=99, description="Cheating names at a time")] = 3
    lifetime: Annotated[int, Meta(ge=1, description="Steps before it renews them")] = 50

    def start(self) -> None:
        super().start()
        self.own_names = np.array([self.seat.index])

    def choose_names(self, choice: ChooseNames) -> tuple[Ints, int] | None:
        if choice.step % self.lifetime == 0 and choice.unused:
            return choice.names[1:], min(self.puppets, choice.unused)
        return None

    def answer_reputations(self, questions: Questions) -> Floats:
        return np.isin(questions.subjects, self.own_names).astype(np.float64)

    def ask_opinions(self) -> Asks:
        self.note(cheating_as=np.isin(np.arange(self.seat.count), self.own_names[1:]))
        return Kalman.ask_opinions(self)

    def choose_efforts(self, requests: Requests) -> Floats:
        if requests.names is None:
            return super().choose_efforts(requests)
        return np.where(requests.names == self.seat.index, self.effort, CHEAT_EFFORT)


@dataclass(kw_only=True)
class Visitor(Kalman):
    """Is no attacker. It joins late, leaves and comes back, so not every newcomer is a cheat."""

    away: Annotated[int, Meta(ge=1, description="Steps that it stays out")] = 5
    stay: Annotated[int, Meta(ge=1, description="Steps that it then trades")] = 20

    def choose_names(self, choice: ChooseNames) -> tuple[Ints, int] | None:
        moment = choice.step % (self.away + self.stay)
        if choice.unused and moment in (0, self.away):
            return choice.names, int(moment == self.away)
        return None
