"""Balances and errors that ART 2.1.1 gave: means, and deviations between games, of twenty games."""

import numpy as np
import pytest

from arena.testing import play

GAMES = 20
RULES = {"expertise_levels": 1, "worst_expertise": 0.5}

EQUALS = {"honest,effort=4": (5, 183_615, 78, 0.3523, 0.0026)}
MIXED = {
    "honest,effort=4": (2, 189_795, 1829, 0.4995, 0.0080),
    "honest,effort=0.5": (1, 263_776, 2643, 0.3510, 0.0046),
    "honest,effort=4,opinions=1": (1, 168_907, 2859, 0.6731, 0.0124),
    "honest,effort=4,opinions=0": (1, 129_898, 1014, 1, 0),
}


@pytest.mark.parametrize("line_up", [EQUALS, MIXED])
def test_balances_and_errors_agree_within_sampling_error(line_up):
    entrants = [entrant for entrant, (copies, *_) in line_up.items() for _ in range(copies)]
    games = [play("appraisal", entrants, rules=RULES, seed=seed).seats for seed in range(GAMES)]
    ours = np.array([[(seat.score, seat.metrics["error"]) for seat in seats] for seats in games])
    allowed = 3.3 * np.sqrt(2 / GAMES)  # standard errors of a difference between two means
    for entrant, (_, balance, balance_spread, error, error_spread) in line_up.items():
        means = ours[:, [name == entrant for name in entrants]].mean(axis=(0, 1))
        assert means[0] == pytest.approx(balance, abs=allowed * balance_spread)
        assert means[1] == pytest.approx(error, abs=allowed * error_spread)
