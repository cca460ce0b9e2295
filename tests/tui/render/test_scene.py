import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from arena.records.view import Frame, View
from arena.scene import Edge, Graph, Grid, Line, Mark, Matrix, Node, Path, Series, Shapes, Table
from arena_tournaments.views.geometry import ticks
from arena_tournaments.views.match_scene import match_scene
from arena_tui.render.layout import need_of, pages
from arena_tui.render.scene import picture


def lines(part, width=40, height=12):
    canvas = picture(part, width, height)
    return ["".join(segment.text for segment in canvas.line(y)) for y in range(height)]


def every_part(text, a, b):
    return [
        Grid(text, 2, 1, [Mark(0, 0, text)], [[a, b]], text),
        Graph(text, [Node(0, 0, text), Node(1, 1, text)], [Edge(0, 1, -1)], [Mark(0, 0, text)]),
        Shapes(text, (0, 1), (0, 1), [Path([(0, 0), (0.5, 9)])], [Mark(0, 0, text)], text),
        Series(text, [Line(text, [0, 1], [a, b])], text, text),
        Matrix(text, [text], [text, text], [[a, b]]),
        Table(text, [text, text], [[text, a], [text, b]], [0, None]),
    ]


@settings(max_examples=60)
@given(st.text(max_size=12), st.floats(), st.floats(), st.integers(1, 90), st.integers(1, 30))
@pytest.mark.filterwarnings("error")
def test_any_text_and_numbers_fill_exactly_the_room(text, a, b, width, height):
    for part in every_part(text + "\x1b[2J漢", a, b):
        for line in lines(part, width, height):
            assert line.isprintable()
            assert cell_len(line) == width
            assert "This pic" not in line


def test_ticks_are_round_numbers_within_the_range():
    assert list(ticks(0.03, 0.97, 5).values()) == ["0.2", "0.4", "0.6", "0.8"]
    assert list(ticks(-100, 250_000, 3).values()) == ["0", "100k", "200k"]
    assert list(ticks(1, 3, 10, whole=True).values()) == ["1", "2", "3"]


def test_a_point_lies_level_with_its_value_and_above_its_place():
    drawn = lines(Series("", [Line("a", [0, 10, 20], [0, 100, 50])]), 44, 16)
    level = next(line for line in drawn if "100┤" in line)
    assert drawn[-3][level.index("●") :].startswith("10")


def test_a_grid_that_is_too_large_shows_where_the_marks_are():
    drawn = lines(Grid("", 500, 500, [Mark(400, 300, "A"), Mark(403, 300, "B")]))
    row = next(line for line in drawn if "A" in line)
    assert row.index("B") - row.index("A") == 6


def test_a_table_shows_a_long_text_whole_and_aligns_only_figures_to_the_right():
    assert "x" * 70 in "".join(lines(Table("", ["verdict"], [["x" * 70]]), 80))
    table = Table("", ["place", "entrant", "gain"], [["a", "e1", -1e-9], ["b", "e100", 250.0]])
    first, second = (line for line in lines(table) if "e1" in line)
    assert first.index("e1") == second.index("e100")
    assert first.index(" 0.0") == second.index("50.0")


def test_a_faulty_picture_or_a_missing_arena_says_so():
    assert "malformed" in "".join(lines(Graph("", [Node(0, 0, "a")], [Edge(0, 5)])))
    view = View(["a", "b"], None, [Frame(0, [0.0, 0.0], None)], [{}, {}])
    (problem, scores), _ = match_scene("chess", view)
    assert "chess is not installed" in problem.rows[0][0]
    assert scores.title == "Scores"
    assert "KeyError" in str(
        match_scene("flocking", View(view.labels, {}, view.frames, view.notes))
    )


@settings(max_examples=20)
@given(st.permutations(every_part("part", 0, 1)), st.integers(20, 200), st.integers(5, 60))
def test_pages_hold_each_part_once_and_cover_the_screen(scene, width, height):
    tiled = pages(tuple(need_of(part, (width, height)) for part in scene), (width, height), 6)
    assert [place for page in tiled for place in page] == list(range(6))
    for page in tiled:
        cells = [(x + i, y + j) for x, y, w, h in page.values() for i in range(w) for j in range(h)]
        assert sorted(cells) == [(x, y) for x in range(width) for y in range(height)]
