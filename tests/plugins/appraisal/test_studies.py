"""The studies run, and their verdicts follow the data."""

import numpy as np
import pytest
from msgspec import structs

from arena import Played, SeatResult
from arena.testing import play
from arena_appraisal import Appraiser
from arena_appraisal.studies.ams import Affinity, Retaliation
from arena_appraisal.studies.attacks import MODELS, Attacks
from arena_appraisal.studies.contest import Contest
from arena_appraisal.studies.fidelity import fidelity, rank_correlation, real_noise


def briefly(study, steps, seeds):
    def match(settings, seed):
        rules, preset = settings.get("rules", {}) | {"steps": steps}, settings.get("preset")
        played = play("appraisal", settings["entrants"], rules=rules, preset=preset, seed=seed)
        return Played(seed, played.seats, played.view)

    return {
        name: [match(settings, seed) for seed in range(seeds)]
        for name, settings in study.tournaments(quick=True).items()
    }


def test_whether_ams_is_competitive_follows_from_its_balance():
    matches = briefly(Affinity(), 8, 2)
    for share, held in [(0.9, True), (0.8, False)]:
        for match in matches["field"]:
            match.seats[-1] = structs.replace(match.seats[-1], score=share * match.seats[-2].score)
        findings = Affinity().assess(matches)
        assert findings.claims[0].held is held
    assert [part.title[:11] for part in findings.scene] == ["Figure 4.19"] + ["Figure 4.20"] * 4


def test_equal_results_show_no_gain_from_perceived_affinity():
    matches = briefly(Retaliation(), 12, 2)
    assert not Retaliation().assess({**matches, "ams": matches["ams-plus"]}).claims[1].held


def test_every_model_is_ranked_under_every_attack():
    matches = briefly(Attacks(), 16, 1)
    ranking, money, truth = Attacks().assess(matches).scene
    assert {row[0] for row in ranking.rows} == set(MODELS)
    assert np.shape(money.values) == np.shape(truth.values) == (8, 8)

    view = matches["on-off"][0].view()
    noise = real_noise(view, [11, 12])[:, -1]
    assert noise - view.backdrop["expertise"][-1] == pytest.approx(
        np.repeat([[0.125], [500]], 10, 1)
    )
    for note in view.notes[0]["trust"]:
        note.value = 1 / real_noise(view, [note.time])[0]
    assert fidelity(view, 0, np.ones(11, bool)) == pytest.approx(1, abs=1e-3)

    # Real quality follows the names: a whitewasher's second one serves well again.
    view = matches["whitewasher"][0].view()
    second = view.frames[16].snapshot["holders"].index(8)
    extra = real_noise(view, [14, 15])[[0, 1], [8, second]] - view.backdrop["expertise"][8]
    assert extra[:, 0] == pytest.approx([500, 0.125])
    view = matches["sybil"][0].view()
    names = np.flatnonzero(np.equal(view.frames[1].snapshot["holders"], 8))
    extra = real_noise(view, [0])[0, names] - view.backdrop["expertise"][8]
    assert extra[:, 0] == pytest.approx([0.125, 500, 500, 500])


def test_anyones_model_enters_the_attack_study_and_gets_its_fidelity():
    class Faithful(Appraiser):
        pass

    class Broken(Appraiser):
        def start(self):
            raise KeyError("oops")

    study = Attacks()
    study.enter(["twin=kalman", Faithful, Broken])
    faults, ranking, *_ = study.assess(briefly(study, 6, 1)).scene
    assert [row[0] for row in faults.rows] == ["Broken"]
    fidelities = {row[0]: row[2] for row in ranking.rows}
    assert (fidelities["Faithful"], fidelities["Broken"]) == ("0.00", "no table of trust")
    assert float(fidelities["twin"]) == pytest.approx(float(fidelities["kalman"]), abs=0.15)


def test_what_wins_follows_from_the_balances():
    def matches(name, trial):
        score = 100 + trial + bonus(name)
        return Played(trial, [SeatResult(0, "tested", score, {})], None)

    def bonus(name):
        return {"ART: rider": 50, "contest: rider": 9, "contest: bayesian": 5}.get(name, 0)

    played = {name: [matches(name, 0), matches(name, 1)] for name in Contest().tournaments(True)}
    verdicts = [claim.verdict for claim in Contest().assess(played).claims]
    assert verdicts == ["held", "not held", "held"]


def test_rank_correlation_matches_a_worked_example():
    # 1 - 6 (0 + 1 + 1 + 0) / (4 (16 - 1))
    assert rank_correlation(np.array([[1, 2, 3, 4]]), np.array([[1, 30, 20, 99]])) == pytest.approx(
        0.8
    )
