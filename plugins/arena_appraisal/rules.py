"""The settings of the appraisal game. The defaults are ART's example settings."""

from typing import Annotated

from msgspec import Meta

from arena import Rules

LARGEST = 1e12
"""No answer, effort or opinion may be further from 0 than this."""

VALUES = range(1000, 100_001, 1000)
"""What a painting may be worth. All are equally likely."""

MOST_REQUESTS = 1_000_000
"""In one phase. Each seat may list an equal share of these, or more if a cap allows it."""

MATRIX_SEATS = 40
"""With more seats, snapshots and scenes leave out who bought from whom."""

MOST_NAMES = 1000
"""In an open market, for all seats together."""

Price = Annotated[float, Meta(ge=0, le=1e6)]


class PublicRules(Rules, frozen=True):
    """The rules that agents see."""

    eras: Annotated[int, Meta(ge=1, le=200, description="Eras that paintings come from")] = 10
    fee: Annotated[Price, Meta(description="What a client pays for an appraisal")] = 100.0
    opinion_price: Annotated[Price, Meta(description="Paid for a delivered opinion")] = 10.0
    certainty_price: Annotated[Price, Meta(description="Paid for a stated certainty")] = 2.0
    reputation_price: Annotated[
        Price, Meta(description="Paid for an accepted reputation request")
    ] = 1.0
    certainty_cap: Annotated[
        int, Meta(ge=0, le=10_000, description="Certainty requests per seat per step")
    ] = 20
    opinion_cap: Annotated[int, Meta(ge=0, le=200, description="Opinion requests per painting")] = 2
    expertise_levels: Annotated[
        int, Meta(ge=1, le=10_000, description="Evenly spaced noise levels to draw expertise from")
    ] = 20
    worst_expertise: Annotated[
        float, Meta(ge=1e-6, le=100, description="The highest noise level")
    ] = 1.0
    own_opinions: Annotated[
        bool, Meta(description="Whether an owner may order opinions from itself")
    ] = False
    silence_counts: Annotated[
        bool, Meta(description="Whether a seller who does not deliver counts as the value 0")
    ] = True
    least_effort: Annotated[
        Price, Meta(description="Less effort than this buys only a guess, which ignores the value")
    ] = 0.0
    random_length: Annotated[
        bool, Meta(description="Whether the length of a match is drawn, with `steps` as its mean")
    ] = False
    names: Annotated[
        int,
        Meta(
            ge=1,
            le=100,
            description="Names that a seat may use in all; more than 1 opens the market",
        ),
    ] = 1
    name_price: Annotated[Price, Meta(description="Paid for each name after the first")] = 0.0
    note_trust: Annotated[
        bool, Meta(description="Whether every Appraiser notes its trust, for studies and viewers")
    ] = False

    @property
    def open_market(self) -> bool:
        """Whether seats may leave, and join under new names."""
        return self.names > 1


class AppraisalRules(PublicRules, frozen=True):
    """All the rules."""

    steps: Annotated[int, Meta(ge=1, le=100_000, description="Steps in a match")] = 100
    clients: Annotated[int, Meta(ge=1, le=5000, description="Mean paintings per seat per step")] = (
        20
    )
    effort_factor: Annotated[
        float, Meta(ge=0, le=1000, description="An opinion's noise is expertise + this / effort")
    ] = 0.5
    loyalty: Annotated[
        float, Meta(ge=0, le=1, description="How much of a client count carries over")
    ] = 0.1
    drift_rounds: Annotated[
        int, Meta(ge=0, le=200, description="Changes of expertise per seat per step")
    ] = 0
    drift_size: Annotated[float, Meta(ge=0, le=100, description="The size of each change")] = 0.05
