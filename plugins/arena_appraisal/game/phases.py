"""The ART game, as seven phases a step. A phase in which no seat has a move is passed over.

An open market has one more before each step, in which the seats choose their names.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena import Game, IllegalActionError, derive, show, stream
from arena.arrays import Floats
from arena_appraisal import observations as seen
from arena_appraisal.game.action_checks import (
    Rows,
    check_accepts,
    check_answers,
    check_rows,
    check_weights,
)
from arena_appraisal.game.ledger import (
    APPRAISED,
    BALANCE,
    EFFORT,
    ERRORS,
    LAST_ERROR,
    PURCHASES,
    ROWS,
    SALES,
    count_trade,
    settle,
    share_clients,
)
from arena_appraisal.game.markets import (
    CertaintyMarket,
    Gallery,
    OpinionMarket,
    ReputationMarket,
    no_results,
)
from arena_appraisal.game.names import NOBODY, Names
from arena_appraisal.game.random_draws import draw_expertise, draw_length, drift
from arena_appraisal.game.requests import Actions
from arena_appraisal.rules import MATRIX_SEATS, MOST_REQUESTS, AppraisalRules

(
    ASK_REPUTATIONS,
    ANSWER_REPUTATIONS,
    ASK_CERTAINTIES,
    ANSWER_CERTAINTIES,
    ASK_OPINIONS,
    CHOOSE_EFFORTS,
    DELIVER,
    CHOOSE_NAMES,
) = range(8)

KEYS = (
    ("reputations", "certainties", "opinions"),
    ("accepts", "answers"),
    ("certainties", "opinions"),
    ("answers",),
    ("opinions",),
    ("efforts", "own_efforts"),
    ("weights", "values"),
    ("leave", "join"),
)
"""What an action may hold, by phase. Naming a later market skips the ones before it."""

THE_OPINIONS = "opinions"
"""As the `values` of a delivery, this sends each opinion as it is."""


class AppraisalGame(Game):
    def __init__(self, rules: AppraisalRules, seats: int, seed: int) -> None:
        self.rules, self.seats, self.seed = rules, seats, seed
        self.length, self.names = draw_length(rules, seed), Names(rules, seats, seed)
        self.expertise = draw_expertise(rules, seats, seed)
        self.drift_luck = stream(seed, "drift")
        self.clients = np.full(seats, rules.clients, np.int64)
        self.ledger = np.zeros((len(ROWS), seats))
        self.last: OpinionMarket | None = None
        self._open_step()

    def _open_step(self) -> None:
        self.gallery = Gallery(self.clients, self.rules.eras, self.seed, self.time)
        self.asked: dict[str, dict[int, Rows]] = {key: {} for key in KEYS[0]}
        """By market, the requests of the seats that have made any."""
        self.waiting: dict[int, str | None] = dict.fromkeys(range(self.seats))
        """The seats that have yet to name opinions, each with the last market that it named."""
        self.reputations: ReputationMarket | None = None
        self.certainties: CertaintyMarket | None = None
        self._enter(CHOOSE_NAMES if self.rules.open_market else ASK_REPUTATIONS)

    def _enter(self, phase: int) -> None:
        self.phase = phase
        self.observations = self._observations()
        if not self.observations:
            self.step({})

    def observe(self) -> Mapping[int, seen.Observation]:
        if self.time == self.length:
            return {}
        observations, self.observations = self.observations, {}
        return observations or self._observations()

    def _observations(self) -> Mapping[int, seen.Observation]:
        phase = self.phase
        if phase == ASK_REPUTATIONS:
            return self._opening()
        if phase == ANSWER_REPUTATIONS:
            return self.reputations.observe() if self.reputations else {}
        if phase == ASK_CERTAINTIES:
            return self._after_reputations()
        if phase == ANSWER_CERTAINTIES:
            return self.certainties.observe() if self.certainties else {}
        if phase == ASK_OPINIONS:
            return self._after_certainties()
        if phase == CHOOSE_EFFORTS:
            return self.opinions.observe_requests()
        if phase == DELIVER:
            return self.opinions.observe_orders()
        return {
            seat: seen.ChooseNames(self.time, self.names.held_by(seat), unused)
            for seat, unused in enumerate(self.names.unused.tolist())
        }

    def _opening(self) -> dict[int, seen.AskReputations]:
        last, eras, fee, balances = self.last, self.gallery.eras, self.rules.fee, self.scores()
        is_open = self.rules.open_market
        return {
            seat: seen.AskReputations(
                self.time,
                balances[seat] + fee * len(owned),
                self.expertise[seat].copy(),
                eras[owned],
                last.results(seat) if last else no_results(),
                self.names.held_by(seat) if is_open else None,
                self.names.holders != NOBODY if is_open else None,
            )
            for seat, owned in enumerate(self.gallery.owned)
        }

    def _after_reputations(self) -> dict[int, seen.AskCertainties]:
        market = self.reputations
        return {
            seat: seen.AskCertainties(market.answers(seat) if market else None)
            for seat, named in self.waiting.items()
            if named != "certainties"
        }

    def _after_certainties(self) -> dict[int, seen.AskOpinions]:
        market = self.certainties
        return {
            seat: seen.AskOpinions(market.answers(seat) if market else None)
            for seat in self.waiting
        }

    def check(self, seat: int, action: object) -> dict[str, Any]:
        keys = KEYS[self.phase]
        if action is None:
            return {}
        if not isinstance(action, dict):
            raise IllegalActionError(
                f"action {show(action)} is not a dict of {' or '.join(keys)}; "
                "subclass arena_appraisal.Appraiser to have it built"
            )
        checked = {}
        for key in keys:
            if key in action:
                value = action[key]
                checked[key] = None if value is None else self._check_part(seat, key, value)
        if len(checked) < len(action):
            wrong = next(key for key in action if key not in checked)
            raise IllegalActionError(f"this phase takes {' or '.join(keys)}, not {show(wrong)}")
        if len(checked) > 1 and keys[-1] == "opinions":
            raise IllegalActionError(f"ask in one market at a time, not {' and '.join(checked)}")
        return checked

    def _check_part(self, seat: int, key: str, value: object) -> object:
        rules, names = self.rules, self.names.count
        if key == "weights":
            return check_weights(value, names, rules.eras)
        if key == "values":
            if type(value) is str and value == THE_OPINIONS:
                value = self._opinions_of(seat)
            return check_answers(value, key, len(self.opinions.book.shown[seat]))
        if key == "efforts":
            return check_answers(value, key, len(self.opinions.book.shown[seat]), low=0.0)
        share = MOST_REQUESTS // self.seats
        if key == "certainties":
            most = max(share, rules.certainty_cap)
            return check_rows(value, key, ("seller", "era"), (names, rules.eras, 0), most)
        if key == "reputations":
            counts = names, names, rules.eras
            return check_rows(value, key, ("seller", "subject", "era"), counts, share)
        paintings = len(self.gallery.owned[seat])
        if key == "opinions":
            most = max(share, paintings * rules.opinion_cap)
            return check_rows(value, key, ("seller", "painting"), (names, paintings, 0), most)
        if key == "own_efforts":
            if not rules.own_opinions:
                raise IllegalActionError("own_efforts needs the rule own_opinions")
            return check_answers(value, key, paintings, low=0.0)
        if key == "leave":
            return self.names.check_leave(seat, value)
        if key == "join":
            return self.names.check_join(seat, value)
        market = self.reputations if self.phase == ANSWER_REPUTATIONS else self.certainties
        count = len(market.book.shown[seat]) if market else 0
        return check_accepts(value, count) if key == "accepts" else check_answers(value, key, count)

    def abridge(self, actions: Actions) -> Actions:
        """Most sellers deliver just what their effort produced, and a replay can work that out."""
        if self.phase != DELIVER:
            return actions
        abridged = dict(actions)
        for seat, action in actions.items():
            values = action.get("values")
            if type(values) is np.ndarray and values.tobytes() == self._opinions_of(seat).tobytes():
                abridged[seat] = {**action, "values": THE_OPINIONS}
        return abridged

    def _opinions_of(self, seller: int) -> Floats:
        opinions: Floats = self.opinions.opinions[self.opinions.book.shown[seller]]
        return opinions

    def idle(self, seat: int) -> dict[str, None]:
        return {"opinions": None} if "opinions" in KEYS[self.phase] else {}

    def step(self, actions: Actions) -> None:
        phase = self.phase
        if phase == DELIVER:
            self.opinions.deliver(actions, self.ledger)
            self._close_step()
            return
        if phase == CHOOSE_NAMES:
            price = self.rules.name_price * self.names.change(actions, self.time)
            self.ledger[[PURCHASES, BALANCE]] += price, -price
            self._enter(ASK_REPUTATIONS)
            return
        if phase == CHOOSE_EFFORTS:
            key = derive(self.seed, "noise", self.time)
            self.opinions.order(actions, self.expertise, key, self.ledger)
        elif phase == ANSWER_REPUTATIONS:
            if self.reputations:
                self.reputations.answer(actions, self.ledger)
        elif phase == ANSWER_CERTAINTIES:
            if self.certainties:
                self.certainties.answer(actions, self.ledger)
        else:
            self._take_requests(actions)
        self._enter(phase + 1)

    def _take_requests(self, actions: Actions) -> None:
        for seat, action in actions.items():
            for market, rows in action.items():
                if rows is not None:
                    self.asked[market][seat] = rows
                if market == "opinions":
                    del self.waiting[seat]
                else:
                    self.waiting[seat] = market
        asked = self.asked[KEYS[self.phase][0]]
        if self.phase == ASK_OPINIONS:
            self.opinions = OpinionMarket(self.rules, self.names, asked, self.gallery)
        elif asked:
            if self.phase == ASK_REPUTATIONS:
                self.reputations = ReputationMarket(self.rules, self.names, asked)
            else:
                self.certainties = CertaintyMarket(self.rules, self.names, asked)

    def _close_step(self) -> None:
        rules, ledger, self.last = self.rules, self.ledger, self.opinions
        settle(ledger, self.clients, self.opinions.owners_errors(), rules.fee)
        share_clients(self.clients, ledger[LAST_ERROR], rules.clients * self.seats, rules.loyalty)
        if rules.drift_rounds:
            luck = self.drift_luck.random((self.seats, rules.drift_rounds, 2))
            worst = rules.worst_expertise
            drift(self.expertise, luck, rules.drift_size, worst / rules.expertise_levels, worst)
        self.time += 1
        if self.time < self.length:
            self._open_step()

    def scores(self) -> list[float]:
        balances: list[float] = self.ledger[BALANCE].tolist()
        return balances

    def metrics(self, seat: int) -> dict[str, float]:
        own = self.ledger[:, seat].tolist()
        metrics = {
            "error": own[ERRORS] / max(own[APPRAISED], 1),
            "clients": own[APPRAISED] / max(self.time, 1),
            "sales": own[SALES],
            "purchases": own[PURCHASES],
            "effort": own[EFFORT],
        }
        if self.rules.random_length:
            metrics["steps"] = self.length
        return metrics

    def backdrop(self) -> dict[str, Any]:
        """The expertise by seat and era, before any drift."""
        return {"expertise": draw_expertise(self.rules, self.seats, self.seed)}

    def snapshot(self) -> dict[str, Any]:
        """The next step's client counts, and the last step's errors, trade and names."""
        snapshot: dict[str, Any] = {"clients": self.clients.tolist()}
        if self.rules.open_market:
            snapshot["holders"] = self.names.holders.tolist()
        if (last := self.last) is None:
            return snapshot
        seats, buyers, sellers = self.seats, last.book.buyers, last.book.sellers
        snapshot["errors"] = self.ledger[LAST_ERROR].tolist()
        snapshot["requests"] = np.bincount(sellers, minlength=seats).tolist()
        if seats <= MATRIX_SEATS:
            snapshot["bought"] = np.zeros((seats, seats), np.int32)
            count_trade(buyers, sellers, last.delivered, snapshot["bought"])
        return snapshot
