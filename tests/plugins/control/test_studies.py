"""Each study, given made-up runs that do and that do not agree with the report."""

import numpy as np
import pytest

from arena import PRACTICE, Note, Played, SeatResult, View
from arena_control.studies import AgainstCmac, AgainstNeat, StateBound


def claims(study, made_up):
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
    return study.assess(matches).claims


def verdicts(study, made_up):
    return [claim.held for claim in claims(study, made_up)]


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
        return {"score": 1000 - hurt * int(bound) * (5 if method == "large" else 3)}

    if agrees:
        assert verdicts(StateBound(), made_up) == [True] * 6
    else:  # At the best first bound, neither mutation loses a tenth.
        assert verdicts(StateBound(), made_up) == [False, True, False, True, False, False]


def test_noise_settles_nothing_about_the_state_bound():
    rng = np.random.default_rng(0)
    found = claims(StateBound(), lambda method, bound, trial: {"score": rng.uniform(0, 10_000)})
    assert {claim.verdict for claim in found} == {"inconclusive"}


@pytest.mark.parametrize("study", [AgainstNeat(), AgainstCmac(), StateBound()])
def test_a_full_run_has_the_reports_inputs_runs_and_balancing_time(study):
    for name, settings in study.full_tournaments().items():
        assert settings["rules"] == {"features": "raw"}
        assert settings["preset"] == "afrl"
        assert settings["seeds"] == (1 if "cmac" in name else 25)
