"""Where the parts of a scene come to lie on a page, and which frames a replay keeps."""

import gzip
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from arena.records.results import Fault, SeatResult
from arena.records.view import Frame, View
from arena.scene import Edge, Graph, Grid, Line, Mark, Matrix, Node, Series, Shapes, Table
from arena.scene import Path as Stroke
from arena_tournaments.feed import Replay
from arena_tournaments.report.replays import FEWEST_FRAMES, MOST_FRAMES, packed_frames
from arena_tournaments.report.scenes import figure_html
from arena_tournaments.views.entrant_colours import Badges

NAN, INFINITY = float("nan"), float("inf")


def drawn(part):
    return ElementTree.fromstring(figure_html(part, Badges(seats=["a", "b"])))


def points(path):
    """A path's corners, in thousandths of the picture from its top left."""
    return np.array(path.get("d")[1:].split(), int).reshape(-1, 2).cumsum(axis=0).tolist()


def test_a_grid_has_its_origin_at_the_top_left_and_a_later_mark_covers_an_earlier():
    figure = drawn(
        Grid("", 3, 2, [Mark(0, 0, "a"), Mark(2, 1, "b"), Mark(2, 1, "c"), Mark(9, 0, "d")])
    )
    assert figure.find("svg").get("viewBox") == "0 0 60 40"
    marks = [(text.text, text.get("x"), text.get("y")) for text in figure.iter("text")]
    assert marks == [("a", "10", "10"), ("c", "50", "30")]


def test_shapes_have_y_upwards_within_their_bounds():
    figure = drawn(Shapes("", (-1, 1), (0, 4), [Stroke([(-1, 0), (0, 1), (NAN, 0), (1, 4)])]))
    assert points(next(figure.iter("path"))) == [[0, 1000], [500, 750], [1000, 0]]


def test_a_long_curve_keeps_its_one_spike():
    y = np.zeros(100_001)
    y[33_333] = 1
    figure = drawn(Series("", [Line("a", np.arange(len(y)), y)]))
    corners = points(next(figure.iter("path")))
    assert len(corners) < 400
    assert min(corners, key=lambda corner: corner[1]) == [333, 30]


@pytest.mark.parametrize(
    "part",
    [
        Grid("t", 0, 0),
        Grid("t", 2, 1, shades=[[NAN, INFINITY]]),
        Graph("t", [], []),
        Graph("t", [Node(0, 0, "only")], []),
        Shapes("t", (0, 0), (0, 0), [Stroke([])], [Mark(NAN, 0, "x")]),
        Series("t", []),
        Series("t", [Line("a", [0, 1], [1e308, -INFINITY]), Line("b", [3], [3])]),
        Matrix("t", [], [], []),
        Table("t", ["a"], []),
    ],
)
def test_empty_and_extreme_parts_are_drawn(part):
    assert not re.search("malformed|nan|inf", figure_html(part, Badges()))


def test_a_plugins_mistake_spoils_only_its_own_picture():
    assert "malformed" in figure_html(Graph("t", [Node(0, 0, "a")], [Edge(0, 5)]), Badges())


def test_a_long_replay_keeps_its_ends_and_gives_away_the_result_only_in_the_last_frame():
    frames = [Frame(time, [3 * time, 3 * time], [0, 0]) for time in range(1_000)]
    seats = [SeatResult(0, "a", 2997, {}), SeatResult(1, "b", 0, {}, Fault("crash", "private"))]
    replay = Replay(1, "id", seats, View(["a", "b"], None, frames, [{}, {}]))
    packed = json.loads(gzip.decompress(packed_frames("dilemma", replay)))
    times = packed["times"]
    assert (times[0], times[-1]) == (0, 999)
    assert FEWEST_FRAMES <= len(times) <= MOST_FRAMES
    assert np.ptp(np.diff(times)) <= 1
    *earlier, last = ("".join(packed["pieces"][n] for n in frame) for frame in packed["frames"])
    assert not any(re.search("winner|crash", frame) for frame in earlier)
    assert re.search(r"2,997</b><em[^>]*>winner.*>0</b><em[^>]*>crash", last)
    assert "private" not in last
