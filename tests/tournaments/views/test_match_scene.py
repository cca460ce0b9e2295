"""What arenas draw must agree with itself, and with the match."""

import re

import pytest

from arena.testing import play
from arena_tournaments.views.match_scene import main_scene


def test_a_large_market_plots_the_shares_of_its_table_and_its_balances_once():
    view = play("appraisal", ["honest", "cheat"] * 5, rules={"steps": 8}).view()
    for frame in range(len(view.frames)):
        market, balances, shares, _ = main_scene("appraisal", view.until(frame))
        listed = {
            seat: row[2].split("%")[0] for seat, row in zip(market.seats, market.rows, strict=True)
        }
        assert [int(listed[line.seat]) for line in shares.lines] == [
            round(line.y[-1]) for line in shares.lines
        ]
    assert balances.title == "Balances of the leading 8"


@pytest.mark.parametrize(
    ("arena", "game"), [("pettingzoo", "connect_four_v3"), ("openspiel", "connect_four")]
)
def test_the_newest_move_comes_first_so_that_a_small_panel_keeps_it(arena, game):
    view = play(arena, ["random", "random"], rules={"game": game}).view().until(6)
    assert [row[0] for row in main_scene(arena, view)[1].rows] == list("654321")


def test_cars_move_for_as_long_as_the_replay_lasts():
    view = play("mountain-car", ["random"], rules={"bodies": 1}, seed=1).view()
    valleys = [main_scene("mountain-car", view.until(n))[0] for n in range(len(view.frames))]
    assert valleys[0].legend.startswith("1 of 1 car under way")
    late = [each for each in valleys if re.match(r"1 car arrived; \d+ unscored", each.legend)]
    assert len(late) > 1
    assert late[0].paths != late[1].paths
