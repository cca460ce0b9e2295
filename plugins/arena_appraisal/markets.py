"""The three markets of a step: reputations, certainties and opinions.

Each is made from the buyers' requests, shows sellers theirs, checks and takes their answers, and
tells buyers what came of it. Whatever it hands out is a copy.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from arena_appraisal import observations as seen
from arena_appraisal.accounts import appraise, pay, spend
from arena_appraisal.book import Book, gather, spans
from arena_appraisal.checks import Rows
from arena_appraisal.luck import draw_opinions
from arena_appraisal.observations import Floats, Ints
from arena_appraisal.rules import MOST_REQUESTS, AppraisalRules

Actions = Mapping[int, Mapping[str, Any]]
Asked = Mapping[int, Rows | None]


class Gallery(NamedTuple):
    """A step's paintings, owner by owner."""

    starts: Ints
    eras: Ints
    values: Floats


class ReputationMarket:
    """Steps 2 and 3 of the rules."""

    def __init__(self, rules: AppraisalRules, seats: int, asked: Asked) -> None:
        self.rules = rules
        as_topics = np.array([[1, 0], [0, rules.eras], [0, 1]], np.int32)
        rows = {seat: rows @ as_topics for seat, rows in asked.items() if rows is not None}
        self.book = Book(rows, seats, MOST_REQUESTS)
        # There is no cap, so repeats could otherwise run a seller out of time.
        self.book.merge_repeats()
        self.subjects, self.eras = np.divmod(self.book.topics, rules.eras)
        self.answers: dict[int, seen.Reputations] = {}

    def observe(self) -> dict[int, seen.AnswerReputations]:
        book = self.book
        columns = book.buyers, self.subjects, self.eras
        return {
            seat: seen.AnswerReputations(seen.Questions(*(c[book.shown[part]] for c in columns)))
            for seat, part in spans(book.seller_starts)
        }

    def answer(self, actions: Actions, ledger: Floats) -> None:
        book = self.book
        values, accepts = book.gather(actions, "answers"), book.gather(actions, "accepts")
        silent = np.isnan(values)
        accepted = np.where(np.isnan(accepts), ~silent, accepts == 1)
        pay(ledger, book.buyers, book.sellers, accepted, self.rules.reputation_price)
        columns: Any = book.sellers, self.subjects, self.eras, values
        answered, withheld = accepted & ~silent, accepted & silent
        for seat, part in spans(book.buyer_starts):
            sellers, subjects, eras, answers = (c[part][answered[part]] for c in columns)
            unanswered = book.sellers[part][withheld[part]]
            self.answers[seat] = seen.Reputations(sellers, subjects, eras, answers, unanswered)


class CertaintyMarket:
    """Steps 4 and 5 of the rules."""

    def __init__(self, rules: AppraisalRules, seats: int, asked: Asked) -> None:
        self.price = rules.certainty_price
        self.book = Book(asked, seats, rules.certainty_cap)
        self.answers: dict[int, seen.Certainties] = {}

    def observe(self) -> dict[int, seen.AnswerCertainties]:
        book = self.book
        buyers, eras = book.buyers[book.shown], book.topics[book.shown]
        return {
            seat: seen.AnswerCertainties(seen.Requests(buyers[part].copy(), eras[part].copy()))
            for seat, part in spans(book.seller_starts)
        }

    def answer(self, actions: Actions, ledger: Floats) -> None:
        book = self.book
        values = book.gather(actions, "answers")
        answered = ~np.isnan(values)
        pay(ledger, book.buyers, book.sellers, answered, self.price)
        for seat, part in spans(book.buyer_starts):
            kept = answered[part]
            self.answers[seat] = seen.Certainties(
                book.sellers[part][kept], book.topics[part][kept], values[part][kept]
            )


class OpinionMarket:
    """Steps 6 to 10 of the rules.

    The columns list the requests, and then any opinions that owners ordered from themselves.
    """

    def __init__(self, rules: AppraisalRules, seats: int, asked: Asked, gallery: Gallery) -> None:
        self.rules, self.seats, self.gallery = rules, seats, gallery
        self.book = book = Book(asked, seats, rules.opinion_cap, per_topic=True)
        self.buyers, self.sellers, self.topics = book.buyers, book.sellers, book.topics
        self.paintings = gallery.starts[book.buyers] + book.topics
        self.eras = gallery.eras[self.paintings]
        self.shown_buyers, self.shown_eras = book.buyers[book.shown], self.eras[book.shown]
        self.sold = list(map(slice, book.seller_starts, book.seller_starts[1:]))
        self.bought: list[Any] = list(map(slice, book.buyer_starts, book.buyer_starts[1:]))
        """By seat, what picks its purchases out of the columns."""

    def observe_requests(self) -> dict[int, seen.ChooseEfforts]:
        buyers, eras, everyone = self.shown_buyers, self.shown_eras, self.rules.own_opinions
        return {
            seat: seen.ChooseEfforts(seen.Requests(buyers[part].copy(), eras[part].copy()))
            for seat, part in enumerate(self.sold)
            if part.stop > part.start or everyone
        }

    def order(self, actions: Actions, expertise: Floats, key: int, ledger: Floats) -> None:
        """Charge the efforts, and make the opinions."""
        efforts, repeats = self.book.gather(actions, "efforts"), self.book.repeats
        if self.rules.own_opinions:
            own = gather(actions, "own_efforts", self.gallery.starts.tolist())
            paintings = np.flatnonzero(~np.isnan(own))
            self._add_own(paintings)
            efforts, repeats = np.append(efforts, own[paintings]), np.append(repeats, 0 * paintings)
        spend(ledger, self.sellers, efforts)
        self.truths = self.gallery.values[self.paintings]
        self.made = draw_opinions(
            self.buyers,
            self.sellers,
            self.topics,
            repeats,
            self.truths,
            expertise[self.sellers, self.eras],
            efforts,
            self.rules.effort_factor,
            key,
        )

    def _add_own(self, paintings: Ints) -> None:
        starts = self.gallery.starts
        owners = starts.searchsorted(paintings, side="right") - 1
        self.buyers, self.sellers = np.append(self.buyers, owners), np.append(self.sellers, owners)
        self.topics = np.append(self.topics, paintings - starts[owners])
        self.paintings = np.append(self.paintings, paintings)
        self.eras = self.gallery.eras[self.paintings]
        ends = np.bincount(self.buyers, minlength=self.seats).cumsum()
        self.bought = np.split(self.buyers.argsort(kind="stable"), ends[:-1])

    def observe_orders(self) -> dict[int, seen.Deliver]:
        buyers, eras, made = self.shown_buyers, self.shown_eras, self.made[self.book.shown]
        return {
            seat: seen.Deliver(
                seen.Orders(buyers[part].copy(), eras[part].copy(), made[part].copy())
            )
            for seat, part in enumerate(self.sold)
            if part.stop > part.start or len(self.buyers[self.bought[seat]])
        }

    def deliver(self, actions: Actions, ledger: Floats) -> None:
        """Charge the deliveries, and appraise the paintings."""
        rules, book = self.rules, self.book
        weights = np.zeros(len(self.buyers))
        for seat, action in actions.items():
            given, part = action.get("weights"), self.bought[seat]
            if type(given) is np.ndarray:
                sellers = self.sellers[part]
                weights[part] = (
                    given[sellers, self.eras[part]] if given.ndim == 2 else given[sellers]
                )
            elif given is not None:
                weights[part] = given
        values = book.gather(actions, "values")
        pay(ledger, book.buyers, book.sellers, ~np.isnan(values), rules.opinion_price)
        if rules.own_opinions:
            values = np.append(values, self.made[len(values) :])
        self.appraisals = appraise(
            len(self.gallery.values),
            self.paintings,
            self.sellers,
            values,
            weights,
            rules.silence_counts,
        )
        self.delivered = ~np.isnan(values)
        self.values = np.where(self.delivered, values, 0.0)
        self.errors = np.abs(self.values - self.truths) / self.truths

    def results(self) -> list[seen.Results]:
        """What each owner learns of its paintings and of the opinions about them."""
        sellers, paintings, eras = self.sellers, self.topics, self.eras
        delivered, values, errors = self.delivered, self.values, self.errors
        gallery, appraisals, owned = self.gallery, self.appraisals, self.gallery.starts.tolist()
        results = []
        for seat, part in enumerate(self.bought):
            own = slice(owned[seat], owned[seat + 1])
            appraised = seen.Paintings(
                gallery.eras[own].copy(), gallery.values[own].copy(), appraisals[own].copy()
            )
            opinions = seen.Opinions(
                sellers[part].copy(),
                paintings[part].copy(),
                eras[part].copy(),
                delivered[part].copy(),
                values[part].copy(),
                errors[part].copy(),
            )
            results.append(seen.Results(appraised, opinions))
        return results


def no_results() -> seen.Results:
    """What a seat is told of the step before the first."""
    ints = [np.empty(0, np.int64) for _ in range(4)]
    return seen.Results(
        seen.Paintings(ints[0], np.empty(0), np.empty(0)),
        seen.Opinions(ints[1], ints[2], ints[3], np.empty(0, np.bool_), np.empty(0), np.empty(0)),
    )
