"""Each arena's match screen, as text. `pytest --snapshot-update` writes them anew."""

import numpy as np
import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from arena import Agent
from arena_tournaments import run
from tests.tui.app.viewer import LARGE, in_a_loop, watching


class Text(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


class Coasting(Agent):
    """Notes what a learner would. A real one's evolution would magnify rounding differences."""

    def start(self):
        for fitness in (3, 11, 12, 27):
            self.note(fitness=fitness)

    def act(self, observation):
        inputs = observation.state.shape[1] + 1
        self.note(network=[[(-1) ** n * (n + 1) for n in range(inputs)]])
        return np.ones(len(observation.state), int)


MATCHES = {
    "appraisal": (["honest", "cheat", "ams"], {"steps": 10}),
    "dilemma": (["tit-for-tat", "random"], {"rounds": 40}),
    "double-pole": ([Coasting], {}),
    "flocking": (["boids", "still"], {}),
    "gridworld": (["kalman"], {"steps": 30}),
    "mountain-car": ([Coasting], {}),
    "uav": (["cbba"], {"scenario": "paper", "episodes": 1}),
}


@pytest.mark.parametrize("arena", MATCHES)
@in_a_loop
async def test_match(arena, workspace, snapshot):
    entrants, rules = MATCHES[arena]
    format = "solo" if len(entrants) == 1 else None
    options = {"seeds": 1, "seed": 7, "workers": 1, "host": "inline"}
    results = run(arena, entrants, rules=rules, format=format, **options)
    async with watching(results.path) as viewer:
        small = await viewer.press("w", "3")
        await viewer.pilot.resize_terminal(*LARGE)
        large = await viewer.press("escape")
    assert "malformed" not in small + large
    assert "No picture" not in small + large
    assert small + large == snapshot(extension_class=Text)
