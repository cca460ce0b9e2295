"""The three markets of a step: reputations, certainties and opinions.

Each is made from the buyers' requests, shows sellers theirs, takes their answers, and tells buyers
what came of it. Whatever it hands out is picked by an array of places, and so is a copy.
"""

import numpy as np

from arena import derive
from arena.arrays import Floats, Ints
from arena_appraisal import observations as seen
from arena_appraisal.game.ledger import appraise, mark_delivered, measure_errors, pay, spend
from arena_appraisal.game.names import Names
from arena_appraisal.game.random_draws import draw_opinions, draw_paintings
from arena_appraisal.game.requests import Actions, Asked, Book, by_seat, gather
from arena_appraisal.rules import MOST_REQUESTS, AppraisalRules


class Gallery:
    """A step's paintings, owner by owner."""

    def __init__(self, clients: Ints, era_count: int, seed: int, step: int) -> None:
        count = sum(clients.tolist())
        self.starts = np.empty(len(clients) + 1, np.int64)
        self.eras, self.values = np.empty(count, np.int64), np.empty(count)
        keys = derive(seed, "eras", step), derive(seed, "values", step)
        draw_paintings(clients, era_count, *keys, self.starts, self.eras, self.values)
        self.owned = by_seat(np.arange(count), self.starts)
        """By seat, the places of its paintings."""


class ReputationMarket:
    """Steps 2 and 3 of the rules."""

    def __init__(self, rules: AppraisalRules, names: Names, asked: Asked) -> None:
        self.rules = rules
        as_topics = np.array([[1, 0], [0, rules.eras], [0, 1]], np.int32)
        rows = {seat: rows @ as_topics for seat, rows in asked.items()}
        self.book = Book(rows, names, MOST_REQUESTS)
        # There is no cap, so repeats could otherwise run a seller out of time.
        self.originals = self.book.merge_repeats()
        self.subjects, self.eras = np.divmod(self.book.topics, rules.eras)

    def observe(self) -> dict[int, seen.AnswerReputations]:
        book, subjects, eras = self.book, self.subjects, self.eras
        return {
            seat: seen.AnswerReputations(
                seen.Questions(
                    book.buyer_names[own], subjects[own], eras[own], book.names_asked(own)
                )
            )
            for seat, own in enumerate(book.shown)
            if len(own)
        }

    def answer(self, actions: Actions, ledger: Floats) -> None:
        book = self.book
        self.values = book.gather(actions, "answers")[self.originals]
        accepts, silent = book.gather(actions, "accepts")[self.originals], np.isnan(self.values)
        accepted = np.where(np.isnan(accepts), ~silent, accepts == 1)
        due = np.where(accepted, 1.0, np.nan)
        pay(ledger, book.buyers, book.sellers, due, self.rules.reputation_price)
        self.answered, self.withheld = accepted & ~silent, accepted & silent

    def answers(self, buyer: int) -> seen.Reputations | None:
        """What `buyer` hears, if it asked anything."""
        sellers, own = self.book.seller_names, self.book.made[buyer]
        if not len(own):
            return None
        heard, withheld = own[self.answered[own]], own[self.withheld[own]]
        return seen.Reputations(
            sellers[heard],
            self.subjects[heard],
            self.eras[heard],
            self.values[heard],
            sellers[withheld],
        )


class CertaintyMarket:
    """Steps 4 and 5 of the rules."""

    def __init__(self, rules: AppraisalRules, names: Names, asked: Asked) -> None:
        self.price = rules.certainty_price
        self.book = Book(asked, names, rules.certainty_cap)

    def observe(self) -> dict[int, seen.AnswerCertainties]:
        book = self.book
        return {
            seat: seen.AnswerCertainties(
                seen.Requests(book.buyer_names[own], book.topics[own], book.names_asked(own))
            )
            for seat, own in enumerate(book.shown)
            if len(own)
        }

    def answer(self, actions: Actions, ledger: Floats) -> None:
        self.values = self.book.gather(actions, "answers")
        pay(ledger, self.book.buyers, self.book.sellers, self.values, self.price)

    def answers(self, buyer: int) -> seen.Certainties | None:
        """What `buyer` hears, if it asked anything."""
        book, own = self.book, self.book.made[buyer]
        if not len(own):
            return None
        heard = own[~np.isnan(self.values[own])]
        return seen.Certainties(book.seller_names[heard], book.topics[heard], self.values[heard])


class OpinionMarket:
    """Steps 6 to 10 of the rules.

    The columns list the requests, and then any opinions that owners ordered from themselves.
    """

    def __init__(self, rules: AppraisalRules, names: Names, asked: Asked, gallery: Gallery) -> None:
        self.rules, self.names, self.gallery = rules, names, gallery
        self.book = book = Book(asked, names, rules.opinion_cap, per_topic=True)
        self._list(book.buyers, book.sellers, book.seller_names, book.topics)
        self.bought = book.made
        """By seat, the places of the opinions about its paintings."""

    def _list(self, buyers: Ints, sellers: Ints, names: Ints, topics: Ints) -> None:
        self.buyers, self.sellers, self.seller_names, self.topics = buyers, sellers, names, topics
        self.paintings = self.gallery.starts[buyers] + topics
        self.eras = self.gallery.eras[self.paintings]
        self.truths = self.gallery.values[self.paintings]
        self.cells = names * self.rules.eras + self.eras
        """Places in a flattened table by name and era."""

    def observe_requests(self) -> dict[int, seen.ChooseEfforts]:
        book, eras, everyone = self.book, self.eras, self.rules.own_opinions
        return {
            seat: seen.ChooseEfforts(
                seen.Requests(book.buyer_names[own], eras[own], book.names_asked(own))
            )
            for seat, own in enumerate(book.shown)
            if len(own) or everyone
        }

    def order(self, actions: Actions, expertise: Floats, key: int, ledger: Floats) -> None:
        """Charge the efforts, and make the opinions."""
        efforts, repeats = self.book.gather(actions, "efforts"), self.book.repeats
        if self.rules.own_opinions:
            own = gather(actions, "own_efforts", self.gallery.owned, len(self.gallery.eras))
            paintings = np.flatnonzero(~np.isnan(own))
            self._add_own(paintings)
            efforts, repeats = np.append(efforts, own[paintings]), np.append(repeats, 0 * paintings)
        spend(ledger, self.sellers, efforts)
        self.opinions = np.empty(len(efforts))
        draw_opinions(
            self.buyers,
            self.seller_names,
            self.topics,
            repeats,
            self.truths,
            expertise[self.sellers, self.eras],
            efforts,
            self.rules.effort_factor,
            self.rules.least_effort,
            key,
            self.opinions,
        )

    def _add_own(self, paintings: Ints) -> None:
        starts = self.gallery.starts
        owners = starts.searchsorted(paintings, side="right") - 1
        topics = np.append(self.topics, paintings - starts[owners])
        names = np.append(self.seller_names, self.names.buying[owners])
        self._list(np.append(self.buyers, owners), np.append(self.sellers, owners), names, topics)
        order = self.buyers.argsort(kind="stable")
        self.bought = by_seat(order, self.buyers[order].searchsorted(np.arange(len(starts))))

    def observe_orders(self) -> dict[int, seen.Deliver]:
        book, eras, opinions = self.book, self.eras, self.opinions
        return {
            seat: seen.Deliver(
                seen.Orders(book.buyer_names[own], eras[own], opinions[own], book.names_asked(own))
            )
            for seat, own in enumerate(book.shown)
            if len(own) or len(self.bought[seat])
        }

    def deliver(self, actions: Actions, ledger: Floats) -> None:
        """Charge the deliveries, and appraise the paintings."""
        rules, book = self.rules, self.book
        values, weights = book.gather(actions, "values"), self._weights(actions)
        pay(ledger, book.buyers, book.sellers, values, rules.opinion_price)
        if rules.own_opinions:
            values = np.append(values, self.opinions[len(values) :])
        self.appraisals = np.empty(len(self.gallery.values))
        appraise(
            self.paintings,
            self.seller_names,
            values,
            weights,
            rules.silence_counts,
            self.appraisals,
        )
        self.values, self.errors = values, np.empty(len(values))
        self.delivered = np.empty(len(values), np.bool_)
        mark_delivered(values, self.delivered)
        measure_errors(values, self.truths, self.errors)

    def _weights(self, actions: Actions) -> Floats:
        weights = np.zeros(len(self.buyers))
        for seat, action in actions.items():
            given, own = action.get("weights"), self.bought[seat]
            if type(given) is np.ndarray:
                weights[own] = given.ravel()[
                    (self.cells if given.ndim == 2 else self.seller_names)[own]
                ]
            elif given is not None:
                weights[own] = given
        return weights

    def owners_errors(self) -> Floats:
        """By seat, the sum of its appraisals' errors."""
        errors = np.empty(len(self.appraisals))
        measure_errors(self.appraisals, self.gallery.values, errors)
        sums: Floats = np.add.reduceat(errors, self.gallery.starts[:-1])
        return sums

    def results(self, seat: int) -> seen.Results:
        """What an owner learns of its paintings and of the opinions about them."""
        gallery, owned, own = self.gallery, self.gallery.owned[seat], self.bought[seat]
        return seen.Results(
            seen.Paintings(gallery.eras[owned], gallery.values[owned], self.appraisals[owned]),
            seen.Opinions(
                self.seller_names[own],
                self.topics[own],
                self.eras[own],
                self.delivered[own],
                self.values[own],
                self.errors[own],
            ),
        )


def no_results() -> seen.Results:
    """What a seat is told of the step before the first."""
    ints = [np.empty(0, np.int64) for _ in range(4)]
    return seen.Results(
        seen.Paintings(ints[0], np.empty(0), np.empty(0)),
        seen.Opinions(ints[1], ints[2], ints[3], np.empty(0, np.bool_), np.empty(0), np.empty(0)),
    )
