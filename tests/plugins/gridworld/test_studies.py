from dataclasses import replace

import pytest
from msgspec import structs

from arena.testing import play
from arena_gridworld.studies.crowds import Interference, Scaling
from arena_gridworld.studies.parameters import Exploration, LearningRate, Variance


def shortened(study):
    """The study's quick tournaments, with one seed and few steps."""
    return {
        name: [
            play(
                "gridworld", [entrant], preset=plan["preset"], rules=plan["rules"] | {"steps": 100}
            )
            for entrant in plan["entrants"]
        ]
        for name, plan in study.tournaments(quick=True).items()
    }


def ending_with(matches, reward):
    """The same matches, with final rewards made up by a function of the walkers and the label."""

    def altered(name, match):
        (seat,) = match.seats
        metrics = {"final_reward": reward(int(name.split("-")[0]), seat.label)}
        return replace(match, seats=[structs.replace(seat, metrics=metrics)])

    return {name: [altered(name, match) for match in group] for name, group in matches.items()}


def test_the_studies_draw_figures_9_to_18():
    titles = [
        part.title.partition(":")[0]
        for study in (Interference, Scaling, LearningRate, Exploration, Variance)
        for part in study().assess(shortened(study())).scene[:-1]
    ]
    assert titles == [f"Figure 4.{number}" for number in range(9, 19)]


@pytest.mark.parametrize(
    ("study", "as_published"),
    [
        (Interference(), lambda n, label: 3.3 if label == "kalman" else 1.3),
        (Scaling(), lambda n, label: 3.5 / n**0.4),
        (Exploration(), lambda n, label: 3 - abs(float(label) - n / 300)),
    ],
)
def test_a_claim_of_difference_holds_only_where_the_data_differ(study, as_published):
    matches = shortened(study)
    assert study.assess(ending_with(matches, as_published)).claims[0].held
    assert not study.assess(ending_with(matches, lambda n, label: 2.0)).claims[0].held


@pytest.mark.parametrize("study", [LearningRate(), Variance()])
def test_a_claim_of_indifference_holds_only_where_the_data_agree(study):
    single = shortened(study)
    assert study.assess(ending_with(single, lambda n, label: 2.0)).claims[0].inconclusive
    matches = {
        name: [replace(match, trial=trial) for match in group for trial in (0, 1)]
        for name, group in single.items()
    }
    assert study.assess(ending_with(matches, lambda n, label: 2.0)).claims[0].held
    assert not study.assess(ending_with(matches, lambda n, label: float(label))).claims[0].held
