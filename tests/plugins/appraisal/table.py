"""Steps a game by hand, so that tests can script agents and look at what each one saw."""

from collections import defaultdict

import numpy as np

from arena import Seat, stream
from arena_appraisal import Appraisal, Appraiser
from arena_appraisal.rules import AppraisalRules


def scripted(**methods):
    """An appraiser with these methods. A plain value is what the method always returns."""

    def method(given):
        return given if callable(given) else lambda self, *seen: given

    return type("Scripted", (Appraiser,), {name: method(m) for name, m in methods.items()})()


def seller(**methods):
    """An appraiser that buys nothing."""
    return scripted(**{"ask_opinions": None, **methods})


class Table:
    """A finished match. `seen[seat][phase]` and `did[seat][phase]` list what happened."""

    def __init__(self, agents, seed=0, **rules):
        self.rules = AppraisalRules(**rules)
        self.game = game = Appraisal().game(self.rules, len(agents), seed)
        self.seen = [defaultdict(list) for _ in agents]
        self.did = [defaultdict(list) for _ in agents]
        for index, agent in enumerate(agents):
            agent.seat = Seat(index, len(agents), self.rules, None, stream(seed, "agent", index))
            agent.start()
        while observations := game.observe():
            actions = {}
            for seat, observation in observations.items():
                phase = observation.__struct_config__.tag
                actions[seat] = game.check(seat, agents[seat].act(observation))
                self.seen[seat][phase].append(observation)
                self.did[seat][phase].append(actions[seat])
            game.step(actions)
        self.scores = game.scores()

    def openings(self, seat):
        return self.seen[seat]["ask_reputations"]

    def results(self, seat):
        return [opening.results for opening in self.openings(seat)[1:]]

    def opinions(self, seat, column):
        return np.concatenate([getattr(result.opinions, column) for result in self.results(seat)])

    def paintings(self, seat, column):
        return np.concatenate([getattr(result.paintings, column) for result in self.results(seat)])
