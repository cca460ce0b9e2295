"""The studies run, and their verdicts follow the data."""

import numpy as np
import pytest
from msgspec import structs

from arena import Played
from arena.testing import play
from arena_appraisal.studies.ams import Affinity, Retaliation
from arena_appraisal.studies.attacks import MODELS, Attacks, fidelity, rank_correlation, real_noise


def briefly(study, steps, seeds):
    def match(settings, seed):
        played = play("appraisal", settings["entrants"], rules={"steps": steps}, seed=seed)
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
    assert np.shape(money.values) == np.shape(truth.values) == (8, 6)

    view = matches["on-off"][0].view()
    noise = real_noise(view, [11, 12])[:, -1]
    assert noise - view.backdrop["expertise"][-1] == pytest.approx(
        np.repeat([[0.125], [500]], 10, 1)
    )
    for note in view.notes[0]["trust"]:
        note.value = 1 / real_noise(view, [note.time])[0]
    assert fidelity(view, "beta") == pytest.approx(1, abs=1e-3)


def test_rank_correlation_matches_a_worked_example():
    # 1 - 6 (0 + 1 + 1 + 0) / (4 (16 - 1))
    assert rank_correlation(np.array([[1, 2, 3, 4]]), np.array([[1, 30, 20, 99]])) == pytest.approx(
        0.8
    )
