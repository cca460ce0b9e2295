from dataclasses import replace

import pytest

from arena.testing import play
from arena_uav.studies import LEARNERS, IccaStudy


def findings(**substitutes):
    """A small run of the study, in which some labels may fly other agents."""
    study = IccaStudy()
    settings = study.tournaments(quick=True)["paper"]
    rules = settings["rules"] | {"episodes": 60}
    entrants = [
        f"{label}={substitutes.get(label, label)}" + ",steps=8000" * (label in LEARNERS)
        for label in settings["entrants"]
    ]
    matches = [
        replace(play("uav", [entrant], rules=rules, seed=trial), trial=trial)
        for trial in range(6)
        for entrant in entrants
    ]
    return study.assess({"paper": matches})


def test_the_study_draws_both_figures_and_says_which_claims_held():
    found = findings()
    assert [claim.held for claim in found.claims] == [True, True, False, False, True]
    curves, table = found.scene
    assert [line.label for line in curves.lines] == ["icca", "actor-critic", "optimal", "cbba"]
    assert curves.lines[2].y == pytest.approx([574.75] * 2)
    assert table.rows[0][:2] == ["optimal", "100.0 ± 0.0%"]


def test_the_claims_follow_the_data():
    assert not any(claim.held for claim in findings(icca="actor-critic").claims)
