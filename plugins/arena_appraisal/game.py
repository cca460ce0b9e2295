"""The ART game, as seven phases a step. A phase in which no seat has a move is passed over."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena import Game, IllegalActionError, derive, show, stream
from arena_appraisal import observations as seen
from arena_appraisal.accounts import EFFORT, FEES, PURCHASES, SALES, share_clients
from arena_appraisal.checks import Rows, check_accepts, check_answers, check_rows, check_weights
from arena_appraisal.luck import draw_expertise, draw_paintings, drift
from arena_appraisal.markets import (
    Actions,
    CertaintyMarket,
    Gallery,
    OpinionMarket,
    ReputationMarket,
    no_results,
)
from arena_appraisal.rules import MOST_REQUESTS, AppraisalRules

(
    ASK_REPUTATIONS,
    ANSWER_REPUTATIONS,
    ASK_CERTAINTIES,
    ANSWER_CERTAINTIES,
    ASK_OPINIONS,
    CHOOSE_EFFORTS,
    DELIVER,
) = range(7)

KEYS = (
    ("reputations", "certainties", "opinions"),
    ("accepts", "answers"),
    ("certainties", "opinions"),
    ("answers",),
    ("opinions",),
    ("efforts", "own_efforts"),
    ("weights", "values"),
)
"""What an action may hold, by phase. Naming a later market skips the ones before it."""

MATRIX_SEATS = 40
"""With more seats, a snapshot leaves out who bought from whom."""


class AppraisalGame(Game):
    def __init__(self, rules: AppraisalRules, seats: int, seed: int) -> None:
        self.rules, self.seats, self.seed = rules, seats, seed
        self.expertise = draw_expertise(rules, seats, seed)
        self.drift_luck = stream(seed, "drift")
        self.clients = np.full(seats, rules.clients, np.int64)
        self.ledger = np.zeros((4, seats))
        self.appraised = np.zeros(seats, np.int64)
        self.error_sums = np.zeros(seats)
        self.balances: list[float] = [0.0] * seats
        """As the last step left them."""
        self.last: OpinionMarket | None = None
        self.last_errors = np.zeros(seats)
        self._open_step()

    def _open_step(self) -> None:
        keys = derive(self.seed, "eras", self.time), derive(self.seed, "values", self.time)
        self.gallery = Gallery(*draw_paintings(self.clients, self.rules.eras, *keys))
        self.starts: list[int] = self.gallery.starts.tolist()
        self.ledger[FEES] += self.rules.fee * self.clients
        self.asked: dict[str, dict[int, Rows | None]] = {key: {} for key in KEYS[0]}
        self.reputations: ReputationMarket | None = None
        self.certainties: CertaintyMarket | None = None
        self._enter(ASK_REPUTATIONS)

    def _enter(self, phase: int) -> None:
        self.phase = phase
        self.observations = self._observations()
        if not self.observations:
            self.step({})

    def observe(self) -> Mapping[int, seen.Observation]:
        if self.time == self.rules.steps:
            return {}
        observations, self.observations = self.observations, {}
        return observations or self._observations()

    def _observations(self) -> Mapping[int, seen.Observation]:
        phase, everyone = self.phase, range(self.seats)
        if phase == ASK_REPUTATIONS:
            return self._opening()
        if phase == CHOOSE_EFFORTS:
            return self.opinions.observe_requests()
        if phase == DELIVER:
            return self.opinions.observe_orders()
        if phase == ANSWER_REPUTATIONS:
            return self.reputations.observe() if self.reputations else {}
        if phase == ANSWER_CERTAINTIES:
            return self.certainties.observe() if self.certainties else {}
        waiting = [seat for seat in everyone if seat not in self.asked["opinions"]]
        if phase == ASK_CERTAINTIES:
            reputations = self.reputations.answers if self.reputations else {}
            return {
                seat: seen.AskCertainties(_copy(reputations.get(seat)))
                for seat in waiting
                if seat not in self.asked["certainties"]
            }
        certainties = self.certainties.answers if self.certainties else {}
        return {seat: seen.AskOpinions(_copy(certainties.get(seat))) for seat in waiting}

    def _opening(self) -> dict[int, seen.AskReputations]:
        results = self.last.results() if self.last else [no_results() for _ in range(self.seats)]
        eras, starts, fee = self.gallery.eras, self.starts, self.rules.fee
        return {
            seat: seen.AskReputations(
                self.time,
                self.balances[seat] + fee * (starts[seat + 1] - starts[seat]),
                self.expertise[seat].copy(),
                eras[starts[seat] : starts[seat + 1]].copy(),
                results[seat],
            )
            for seat in range(self.seats)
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
                checked[key] = self._check_part(seat, key, action[key])
        if len(checked) < len(action):
            wrong = next(key for key in action if key not in checked)
            raise IllegalActionError(f"this phase takes {' or '.join(keys)}, not {show(wrong)}")
        if len(checked) > 1 and keys[-1] == "opinions":
            raise IllegalActionError(f"ask in one market at a time, not {' and '.join(checked)}")
        return checked

    def _check_part(self, seat: int, key: str, value: object) -> object:
        rules, seats = self.rules, self.seats
        if key == "weights":
            return check_weights(value, seats, rules.eras)
        if key == "values":
            return check_answers(value, key, self.opinions.book.count_for(seat))
        if key == "efforts":
            return check_answers(value, key, self.opinions.book.count_for(seat), low=0.0)
        share = MOST_REQUESTS // seats
        if key == "certainties":
            most = max(share, rules.certainty_cap)
            return check_rows(value, key, ("seller", "era"), (seats, rules.eras, 0), most)
        if key == "reputations":
            counts = seats, seats, rules.eras
            return check_rows(value, key, ("seller", "subject", "era"), counts, share)
        paintings = self.starts[seat + 1] - self.starts[seat]
        if key == "opinions":
            most = max(share, paintings * rules.opinion_cap)
            return check_rows(value, key, ("seller", "painting"), (seats, paintings, 0), most)
        if key == "own_efforts":
            if value is not None and not rules.own_opinions:
                raise IllegalActionError("own_efforts needs the rule own_opinions")
            return check_answers(value, key, paintings, low=0.0)
        market = self.reputations if self.phase == ANSWER_REPUTATIONS else self.certainties
        count = market.book.count_for(seat) if market else 0
        return check_accepts(value, count) if key == "accepts" else check_answers(value, key, count)

    def idle(self, seat: int) -> dict[str, None]:
        return {"opinions": None} if "opinions" in KEYS[self.phase] else {}

    def step(self, actions: Actions) -> None:
        phase = self.phase
        if phase == DELIVER:
            self.opinions.deliver(actions, self.ledger)
            self._close_step()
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
                self.asked[market][seat] = rows
        asked = self.asked[KEYS[self.phase][0]]
        if self.phase == ASK_OPINIONS:
            self.opinions = OpinionMarket(self.rules, self.seats, asked, self.gallery)
        elif any(rows is not None for rows in asked.values()):
            if self.phase == ASK_REPUTATIONS:
                self.reputations = ReputationMarket(self.rules, self.seats, asked)
            else:
                self.certainties = CertaintyMarket(self.rules, self.seats, asked)

    def _close_step(self) -> None:
        rules, gallery, ledger = self.rules, self.gallery, self.ledger
        errors = np.abs(self.opinions.appraisals - gallery.values) / gallery.values
        sums = np.add.reduceat(errors, gallery.starts[:-1])
        self.error_sums += sums
        self.appraised += self.clients
        self.last, self.last_errors = self.opinions, sums / self.clients
        self.balances = (ledger[FEES] + ledger[SALES] - ledger[PURCHASES] - ledger[EFFORT]).tolist()
        total = rules.clients * self.seats
        self.clients = share_clients(self.clients, self.last_errors, total, rules.loyalty)
        if rules.drift_rounds:
            luck = self.drift_luck.random((self.seats, rules.drift_rounds, 2))
            worst = rules.worst_expertise
            drift(self.expertise, luck, rules.drift_size, worst / rules.expertise_levels, worst)
        self.time += 1
        if self.time < rules.steps:
            self._open_step()

    def scores(self) -> list[float]:
        return self.balances.copy()

    def metrics(self, seat: int) -> dict[str, float]:
        return {
            "error": float(self.error_sums[seat] / max(self.appraised[seat], 1)),
            "clients": float(self.appraised[seat] / max(self.time, 1)),
            "sales": float(self.ledger[SALES, seat]),
            "purchases": float(self.ledger[PURCHASES, seat]),
            "effort": float(self.ledger[EFFORT, seat]),
        }

    def backdrop(self) -> dict[str, Any]:
        """The expertise by seat and era, before any drift."""
        return {"expertise": draw_expertise(self.rules, self.seats, self.seed)}

    def snapshot(self) -> dict[str, Any]:
        """The next step's client counts, and the last step's errors and trade."""
        snapshot: dict[str, Any] = {"clients": self.clients.tolist()}
        if (last := self.last) is None:
            return snapshot
        seats, buyers, sellers = self.seats, last.book.buyers, last.book.sellers
        snapshot["errors"] = self.last_errors.tolist()
        snapshot["requests"] = np.bincount(sellers, minlength=seats).tolist()
        if seats <= MATRIX_SEATS:
            pairs = (buyers * seats + sellers)[last.delivered[: len(buyers)]]
            bought = np.bincount(pairs, minlength=seats * seats).reshape(seats, seats)
            snapshot["bought"] = bought.astype(np.int32)
        return snapshot


def _copy(table: Any) -> Any:
    if table is None:
        return None
    return type(table)(*(getattr(table, name).copy() for name in table.__struct_fields__))
