"""What users set and what agents see in the dilemma."""

from typing import Annotated

from msgspec import Meta, Struct

from arena import Rules

COOPERATE, DEFECT = 0, 1
PAYOFFS = ((3, 0), (5, 1))
"""By one's own move, then the rival's."""


class DilemmaRules(Rules, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=10_000_000, description="Moves per seat")] = 200


class Observation(Struct, frozen=True, gc=False):
    round: Annotated[int, Meta(description="Rounds played so far")]
    mine: Annotated[int | None, Meta(description="This seat's last move; none at first")]
    theirs: Annotated[int | None, Meta(description="The rival's last move; none at first")]
