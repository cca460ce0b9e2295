"""A ladder without sockets, files or games. Scores come from a formula whose means are known."""

import random
from itertools import count, islice

import numpy as np
from msgspec import json, structs

from arena import TimeLimits
from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena.plans.conditions import Conditions
from arena_tournaments.formats.ladder import Ladder
from arena_tournaments.ranking.metrics import no_metrics
from arena_tournaments.ranking.scores import ROW
from arena_tournaments.server.ladder.history import History
from arena_tournaments.server.ladder.pairing import advance, missing_matches
from arena_tournaments.server.ladder.situation import Situation
from arena_tournaments.settings.ladder import LadderState
from arena_tournaments.settings.settings import Settings

SHAPES = {
    "pairs": ("dilemma", "ladder", None),
    "alone": ("dilemma", "solo-ladder", None),
    "table": ("appraisal", "ladder", None),
    "threes": ("appraisal", "ladder", 3),
}
BROKEN = -1000


class Simulation:
    """A seat scores its skill, less half its rivals' mean skill, plus its seed's and own luck.

    An agent whose skill is `BROKEN` faults in every match, and its rivals then gain a windfall.
    """

    def __init__(self, shape, seed, seeds=4):
        arena, format, seats = SHAPES[shape]
        terms = Conditions(arena, 1, {}, TimeLimits(), "auto")
        self.base = Settings(terms, format, seats, seeds, None, kind="server")
        self.rng, self.secrets = random.Random(seed), random.Random(f"secrets {seed}")
        self.state, self.entrants, self.current = LadderState(), [], {}
        self.online, self.withdrawn, self.rows, self.plans = set(), set(), [], []
        self.entered_after = {}
        """How many matches had been played when each entrant came."""
        self.history, self.serials = History([]), count()

    def enter(self, label, skill, remote=False):
        number = len(self.entrants)
        source = Source("remote" if remote else "submission", "", f"version {number}")
        self.entrants.append(Entrant(number, label, source, {"skill": skill}))
        self.online.discard(self.current.get(label))
        self.current[label], self.entered_after[number] = number, len(self.plans)
        if remote:
            self.online.add(number)

    def connect(self, label):
        if self.entrants[self.current[label]].source.kind == "remote":
            self.online.add(self.current[label])

    def leave(self, label):
        self.online.discard(self.current[label])

    def withdraw(self, label):
        self.leave(label)
        del self.current[label]
        self.withdrawn |= {each.number for each in self.entrants if each.label == label}

    def restart(self):
        """Only what is on disk survives."""
        self.state = json.decode(json.encode(self.state), type=LadderState)
        self.history = History([])
        self.history.add(self.scores)

    @property
    def scores(self):
        return np.array(self.rows, ROW)

    @property
    def settings(self):
        state, current = self.state, sorted(self.current.values())
        named = {*state.round.field, *state.settled.field, *state.settled.nonfinishers}
        replaced = [self.entrants[n] for n in sorted(named - {*current} - self.withdrawn)]
        entrants = tuple(self.entrants[number] for number in current)
        return structs.replace(self.base, entrants=entrants, ladder=state, replaced=tuple(replaced))

    def play(self, most=10**6):
        """Play so many matches, or until the ladder rests. Gives whether it rests."""
        while True:
            settings = self.settings
            away = {e.number for e in settings.entrants if e.source.kind == "remote"} - self.online
            now = Situation(settings, self.history, self.online, away, self._secret())
            now, needs = advance(now)
            self.state = now.settings.ladder
            if not needs or not most:
                return not needs
            missing = missing_matches(now, needs, 0, self.serials, self._secret)
            plans, first = list(islice(missing, min(most, 50))), len(self.rows)
            assert plans
            for plan in plans:
                self._play(plan)
            self.history.add(np.array(self.rows[first:], ROW))
            most -= len(plans)

    def ranking(self):
        return Ladder(self.settings).rank(self.scores, no_metrics)

    def standings(self):
        return {line.entrant: line for line in self.ranking().standings}

    def act_at_random(self, labels):
        """One event of a busy contest, and then a few matches."""
        label, event = self.rng.choice(labels), self.rng.random()
        if label not in self.current or event < 0.3:
            self.enter(label, self.rng.gauss(0, 2), remote=self.rng.random() < 0.4)
        elif event < 0.5:
            self.leave(label)
        elif event < 0.8:
            self.connect(label)
        elif event < 0.9:
            self.withdraw(label)
        else:
            self.restart()
        self.play(self.rng.choice([0, 1, 5, 20, 100]))

    def _secret(self):
        return str(self.secrets.getrandbits(64))

    def _play(self, plan):
        self.plans.append(plan)
        number, luck = len(self.plans), random.Random(plan.seed).gauss(0, 3)
        seated = plan.entrants()
        assert all(each.source.kind != "remote" or each.number in self.online for each in seated)
        for index, seat in enumerate(plan.seats):
            own = seat.entrant
            rivals = [each.parameters["skill"] for each in seated if each.number != own.number]
            score = own.parameters["skill"] - sum(rivals) / max(1, len(rivals)) / 2 + luck
            score += random.Random(seat.seed).gauss(0, 1)
            fault = own.parameters["skill"] == BROKEN
            place = plan.round, plan.position, plan.trial, 0, number
            self.rows.append((number, *place, index, own.number, 0 if fault else score, fault))
