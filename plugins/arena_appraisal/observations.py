"""What a seat sees in each phase.

Lists of requests and answers are tables: one array per column, all of one length. A `for` loop
gives their rows as plain Python numbers, for authors who would rather not use numpy.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from msgspec import Meta, Struct

from arena.arrays import Flags, Floats, Ints, layout

Buyers = Annotated[Ints, layout("i8", "rows"), Meta(description="The seat that asks")]
Sellers = Annotated[Ints, layout("i8", "rows"), Meta(description="The seat that was asked")]
Subjects = Annotated[
    Ints, layout("i8", "rows"), Meta(description="The seat that the question is about")
]
Eras = Annotated[Ints, layout("i8", "rows"), Meta(description="The era, from 0")]
Asked = Annotated[
    Ints | None,
    layout("i8", "rows"),
    Meta(description="Only in an open market: which of this seat's names was asked"),
]

RowT = TypeVar("RowT", bound=tuple[Any, ...])


class Columns(Struct, frozen=True, gc=False, omit_defaults=True):
    """A table, whose first fields are the columns of its row type, in order."""

    def __len__(self) -> int:
        return len(getattr(self, self.__struct_fields__[0]))

    def _rows(self, row: type[RowT]) -> Iterator[RowT]:
        names = self.__struct_fields__[: len(row.__annotations__)]
        return map(row, *(getattr(self, name).tolist() for name in names))


class Painting(NamedTuple):
    era: int
    value: float
    appraisal: float


class Paintings(Columns, frozen=True):
    """This seat's paintings of the last step."""

    eras: Eras
    values: Annotated[Floats, layout("f8", "rows"), Meta(description="The true value")]
    appraisals: Annotated[
        Floats, layout("f8", "rows"), Meta(description="What the client was told")
    ]

    def __iter__(self) -> Iterator[Painting]:
        return self._rows(Painting)


class Opinion(NamedTuple):
    seller: int
    painting: int
    era: int
    delivered: bool
    value: float
    error: float


class Opinions(Columns, frozen=True):
    """What came of each opinion that this seat asked for, or ordered from itself, last step."""

    sellers: Sellers
    paintings: Annotated[
        Ints, layout("i8", "rows"), Meta(description="The painting's place in last step's list")
    ]
    eras: Eras
    delivered: Annotated[
        Flags, layout("b1", "rows"), Meta(description="Whether the seller delivered")
    ]
    values: Annotated[
        Floats, layout("f8", "rows"), Meta(description="The value that it delivered, or 0")
    ]
    errors: Annotated[
        Floats, layout("f8", "rows"), Meta(description="|value - true value| / true value")
    ]

    def __iter__(self) -> Iterator[Opinion]:
        return self._rows(Opinion)


class Results(Struct, frozen=True, gc=False):
    """How the last step went. Both tables are empty at step 0."""

    paintings: Annotated[Paintings, Meta(description="Last step's paintings")]
    opinions: Annotated[Opinions, Meta(description="The opinions asked for about them")]


class Reputation(NamedTuple):
    seller: int
    subject: int
    era: int
    value: float


class Reputations(Columns, frozen=True):
    """The answers to this step's reputation requests."""

    sellers: Sellers
    subjects: Subjects
    eras: Eras
    values: Annotated[
        Floats,
        layout("f8", "rows"),
        Meta(description="By custom 0 to 1, but anything within ±1e12"),
    ]
    withheld: Annotated[
        Ints,
        layout("i8", "withheld"),
        Meta(description="Not a column: the seller of each request accepted but unanswered"),
    ]

    def __iter__(self) -> Iterator[Reputation]:
        return self._rows(Reputation)


class Certainty(NamedTuple):
    seller: int
    era: int
    value: float


class Certainties(Columns, frozen=True):
    """The answers to this step's certainty requests."""

    sellers: Sellers
    eras: Eras
    values: Annotated[
        Floats,
        layout("f8", "rows"),
        Meta(description="If true, 1 - the seller's expertise, but anything within ±1e12"),
    ]

    def __iter__(self) -> Iterator[Certainty]:
        return self._rows(Certainty)


class Question(NamedTuple):
    buyer: int
    subject: int
    era: int


class Questions(Columns, frozen=True):
    """Reputation requests to this seat."""

    buyers: Buyers
    subjects: Subjects
    eras: Eras
    names: Asked = None

    def __iter__(self) -> Iterator[Question]:
        return self._rows(Question)


class Request(NamedTuple):
    buyer: int
    era: int


class Requests(Columns, frozen=True):
    """Certainty or opinion requests to this seat."""

    buyers: Buyers
    eras: Eras
    names: Asked = None

    def __iter__(self) -> Iterator[Request]:
        return self._rows(Request)


class Order(NamedTuple):
    buyer: int
    era: int
    value: float


class Orders(Columns, frozen=True):
    """The opinion requests to this seat, each with the opinion that its effort produced."""

    buyers: Buyers
    eras: Eras
    values: Annotated[
        Floats,
        layout("f8", "rows"),
        Meta(description="The opinion, or NaN if the request was declined"),
    ]
    names: Asked = None

    def __iter__(self) -> Iterator[Order]:
        return self._rows(Order)


class Phase(Struct, frozen=True, gc=False, tag_field="phase", omit_defaults=True):
    """An observation. Its `phase` tag says which action is wanted."""


class ChooseNames(Phase, frozen=True, tag="choose_names"):
    """In an open market, every seat gets this before a step opens."""

    step: Annotated[int, Meta(description="Steps finished so far")]
    names: Annotated[
        Ints,
        layout("i8", "own names"),
        Meta(description="The names that this seat holds, the oldest first"),
    ]
    unused: Annotated[int, Meta(description="How many more names it may take in this match")]


class AskReputations(Phase, frozen=True, tag="ask_reputations"):
    """A step opens. Every seat gets this."""

    step: Annotated[int, Meta(description="Steps finished so far")]
    balance: Annotated[float, Meta(description="This seat's money, with this step's fees")]
    expertise: Annotated[
        Floats, layout("f8", "eras"), Meta(description="This seat's noise by era; lower is better")
    ]
    paintings: Annotated[
        Ints, layout("i8", "paintings"), Meta(description="The era of each painting to appraise")
    ]
    results: Annotated[Results, Meta(description="How the last step went")]
    names: Annotated[
        Ints | None,
        layout("i8", "own names"),
        Meta(description="Only in an open market: the names that this seat holds"),
    ] = None
    present: Annotated[
        Flags | None,
        layout("b1", "names"),
        Meta(description="Only in an open market: whether anybody holds each name"),
    ] = None


class AnswerReputations(Phase, frozen=True, tag="answer_reputations"):
    questions: Annotated[Questions, Meta(description="Who asks about whom, in which era")]


class AskCertainties(Phase, frozen=True, tag="ask_certainties"):
    reputations: Annotated[Reputations | None, Meta(description="Answers, if any were asked for")]


class AnswerCertainties(Phase, frozen=True, tag="answer_certainties"):
    requests: Annotated[Requests, Meta(description="Who asks about which era")]


class AskOpinions(Phase, frozen=True, tag="ask_opinions"):
    certainties: Annotated[Certainties | None, Meta(description="Answers, if any were asked for")]


class ChooseEfforts(Phase, frozen=True, tag="choose_efforts"):
    requests: Annotated[Requests, Meta(description="Who wants an opinion, in which era")]


class Deliver(Phase, frozen=True, tag="deliver"):
    orders: Annotated[Orders, Meta(description="The same requests, with this seat's opinions")]


Observation = (
    ChooseNames
    | AskReputations
    | AnswerReputations
    | AskCertainties
    | AnswerCertainties
    | AskOpinions
    | ChooseEfforts
    | Deliver
)

Numbers = float | list[float | None] | None


class Action(Struct):
    """The keys of an action, for readers of the schema. A key that is left out means nothing."""

    leave: Annotated[
        list[int] | None, Meta(description="choose_names: own names to give up for good")
    ] = None
    join: Annotated[int | None, Meta(description="choose_names: how many new names to take")] = None
    reputations: Annotated[
        list[tuple[int, int, int]] | None,
        Meta(description="ask_reputations: rows of (seller, subject, era)"),
    ] = None
    certainties: Annotated[
        list[tuple[int, int]] | None,
        Meta(description="ask_certainties, or earlier to skip ahead: rows of (seller, era)"),
    ] = None
    opinions: Annotated[
        list[tuple[int, int]] | None,
        Meta(description="ask_opinions, or earlier to skip ahead: rows of (seller, painting)"),
    ] = None
    accepts: Annotated[
        bool | list[bool] | None,
        Meta(description="answer_reputations: which to accept; by default, those answered"),
    ] = None
    answers: Annotated[
        Numbers, Meta(description="answer_reputations, answer_certainties: one per request")
    ] = None
    efforts: Annotated[
        Numbers, Meta(description="choose_efforts: one per request; none declines")
    ] = None
    own_efforts: Annotated[
        Numbers, Meta(description="choose_efforts, with own_opinions: one per own painting")
    ] = None
    weights: Annotated[
        float | list[float | list[float]] | None,
        Meta(description="deliver: one for all, one per seller, or one per seller and era"),
    ] = None
    values: Annotated[
        Numbers | Literal["opinions"],
        Meta(description='deliver: one per request, or "opinions" to send them as they are'),
    ] = None
