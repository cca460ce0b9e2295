"""Each study, given made-up runs that do and that do not agree with the report."""

import numpy as np
import pytest

from arena import PRACTICE, Note, Played, SeatResult, View
from arena_control.studies import AgainstCmac, AgainstNeat, StateBound


def verdicts(study, made_up):
    def played(name, arena, label, trial):
        metrics = {"rounds": 2, "score": 0} | made_up(name, label, trial)
        network = np.ones((1, 3 if arena == "mountain-car" else 7))
        notes = {
            "test_score": [Note(PRACTICE, 0, metrics["score"])],
            "network": [Note(PRACTICE, 0, network)],
        }
        return Played(
            trial, [SeatResult(0, label, 0, metrics)], lambda: View([], None, [], [notes])
        )

    matches = {
        name: [
            played(name, settings["arena"], entrant.split(",")[0].split("=")[0], trial)
            for trial in range(settings["seeds"])
            for entrant in settings["entrants"]
        ]
        for name, settings in study.tournaments(quick=True).items()
    }
    return [claim.held for claim in study.assess(matches).claims]


@pytest.mark.parametrize("agrees", [True, False])
def test_against_neat(agrees):
    def made_up(name, label, trial):
        worse = (label == "neat") == agrees
        return {"rounds": 5 + worse * (20 + trial), "links": 5 + 9 * worse, "solved": 1 - worse}

    assert verdicts(AgainstNeat(), made_up) == [agrees] * 5


@pytest.mark.parametrize("agrees", [True, False])
def test_against_cmac(agrees):
    def made_up(name, label, trial):
        cost = 9 if label == "rl-sane" else 1
        solved = (name != "double-pole cmac") == agrees
        return {"updates": cost, "cpu_seconds": cost, "states": 10 - cost, "solved": solved}

    assert verdicts(AgainstCmac(), made_up) == [agrees] * 5


@pytest.mark.parametrize("agrees", [True, False])
def test_state_bound(agrees):
    def made_up(method, bound, trial):
        hurt = method == "fixed" if agrees else method != "fixed"
        return {"score": 1000 - hurt * int(bound) * (2 if method == "large" else 1)}

    assert verdicts(StateBound(), made_up) == [agrees] * 6
