from arena import Agent
from arena.testing import play
from arena_flocking import Flocking


class Eastward(Agent):
    def act(self, observation):
        return int(observation.step == 0), 0


def test_the_scene_shows_bodies_trails_and_collisions():
    values = {"starts": [[1, 5], [3, 5]], "leader": {"through": [[5, 0], [5, 9]], "speed": 1}}
    view = play("flocking", [Eastward, "still"], preset="still", rules=values).view()

    def picture(step):
        grid, _ = Flocking().draw(view.until(step))
        return {(mark.x, mark.y): mark.glyph for mark in grid.marks}

    assert picture(0) == {(5, 0): "★", (1, 5): "1", (3, 5): "2"}
    assert picture(2) == {
        (5, 0): "∘",
        (5, 1): "∘",
        (5, 2): "★",
        (1, 5): "·",
        (2, 5): "·",
        (3, 5): "✖",
    }
    _, table = Flocking().draw(view.until(2))
    assert table.rows[1] == ["2 still", 30 + 25 + 50, 5, 1]
