"""What users set and what agents see in the dilemma."""

from typing import Annotated

from msgspec import Meta, Struct

from arena import Rules

COOPERATE, DEFECT = 0, 1

Payoff = Annotated[float, Meta(ge=-1e6, le=1e6)]
Chance = Annotated[float, Meta(ge=0, le=1)]


class DilemmaRules(Rules, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=10_000_000, description="The most moves per seat")] = 200
    prob_end: Annotated[
        Chance, Meta(description="The chance that the match ends after each round, unannounced")
    ] = 0.0
    noise: Annotated[Chance, Meta(description="The chance that a move turns into the other")] = 0.0
    reward: Annotated[Payoff, Meta(description="For cooperating with a cooperator")] = 3.0
    sucker: Annotated[Payoff, Meta(description="For cooperating with a defector")] = 0.0
    temptation: Annotated[Payoff, Meta(description="For defecting against a cooperator")] = 5.0
    punishment: Annotated[Payoff, Meta(description="For defecting against a defector")] = 1.0

    @property
    def payoffs(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The payoffs by one's own move, then by the rival's."""
        return (self.reward, self.sucker), (self.temptation, self.punishment)


class Observation(Struct, frozen=True, gc=False):
    round: Annotated[int, Meta(description="Rounds played so far")]
    mine: Annotated[int | None, Meta(description="Its own last move, after noise; none at first")]
    theirs: Annotated[int | None, Meta(description="The rival's, after noise; none at first")]
