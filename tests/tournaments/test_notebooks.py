"""Arena as it is used from Jupyter."""

import functools
import sys
from pathlib import Path

import pytest
from msgspec import structs

import arena_tournaments as tournaments
from arena import Agent
from arena.testing import play
from arena_tournaments import Entry, InputError, replay, run
from tests.tournaments.web.test_in_a_browser import CHROMIUM, browser, page  # noqa: F401

QUICK = {"seed": 1, "seeds": 2, "workers": 1, "host": "inline", "rules": {"rounds": 5}}

CELLS = [
    """
from arena import Agent
from arena_tournaments import figure, ratings, replay, rows, run

def policy(observation):
    return 1

class Mine(Agent):
    def act(self, observation):
        return policy(observation)

class Broken(Agent):
    def act(self, observation):
        raise ValueError("costs $5 <b>or</b> $6")

results = run("dilemma", [Mine, Broken, "cooperator"], seeds=2, rules={"rounds": 9}, workers=1)
results
""",
    "max(row['score'] for row in rows(results))",
    "ratings(results)",
    "figure(results)",
    "replay(results, entrant='cooperator')",
    (Path(__file__).parents[2] / "examples" / "race_to_20.py").read_text(encoding="utf-8")
    + """
own = run(Race(), [Perfect, AlwaysOne], seeds=1, workers=1)
assert "No picture" not in replay(own)._repr_html_()
ratings(own).ratings[0].entrant
""",
]


class Mine(Agent):
    def act(self, observation):
        return 0


def policy(observation):
    return 0


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """What a real kernel sends to its notebook for each cell, by media type."""
    pytest.importorskip("ipykernel")
    from jupyter_client import KernelManager

    folder, shown = tmp_path_factory.mktemp("notebook"), []

    def keep(message):
        if message["msg_type"] == "execute_result":
            shown.append(message["content"]["data"])

    manager = KernelManager(
        transport="ipc", ip=str(folder / "k"), connection_file=str(folder / "k.json")
    )
    manager.kernel_spec.argv[0] = sys.executable
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder))
        manager.start_kernel(cwd=str(folder))
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready()
        for cell in CELLS:
            reply = client.execute_interactive(cell, output_hook=keep)["content"]
            assert reply["status"] == "ok", "\n".join(reply["traceback"])
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return shown


def test_a_kernel_shows_results_ratings_and_figures(outputs):
    results, best, ratings, figure, _, own_arenas_best = outputs
    assert ">Mine</td>" in results["text/html"]
    assert ">45.00</td>" in results["text/html"]
    assert "Broken finished no match" in results["text/html"]
    assert "costs <span>$</span>5 &lt;b&gt;or" in results["text/html"]
    assert best["text/plain"] == "45.0"
    assert ">1640</td>" in ratings["text/html"]  # half of 400 log10(2.5 / 0.5) above the mean
    assert "perfect" in own_arenas_best["text/plain"].lower()
    assert figure["image/png"].startswith("iVBORw0KGgo")


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
def test_a_match_plays_in_a_cells_output(outputs, page):  # noqa: F811
    page.set_content(outputs[4]["text/html"])
    player = page.frame_locator("iframe")
    player.get_by_text("step 9 of 9").wait_for()  # it starts at step 0, and plays by itself
    player.get_by_label("Position in the match").fill("3")
    assert sorted(player.locator(".scores b").all_inner_texts()) == ["0", "15"]
    assert page.locator("iframe").evaluate("frame => frame.style.height") != "600px"


def test_results_stand_for_their_file(workspace):
    results = run("dilemma", ["defector", "cooperator"], out="r.db", **QUICK)
    assert list(tournaments.rows(results)) == list(tournaments.rows("r.db"))
    assert tournaments.load(results) == tournaments.resume(results) == results
    assert tournaments.load(tournaments.copy(results, "copy.db")).digest == results.digest
    tournaments.trust_arena(results)
    assert len(tournaments.add(results, ["random"], workers=1).standings) == 3
    assert len(tournaments.remove(results, ["random"], workers=1).standings) == 2
    assert replay(results, 2).match.number == 2
    field = ["cooperator", "defector"]
    knockout = run("dilemma", field, format="knockout", seeding=results, **QUICK)
    assert knockout.details["bracket"][0][0]["labels"] == ["defector", "cooperator"]
    with pytest.raises(InputError, match="came from a server"):
        tournaments.ratings(structs.replace(results, path=None))
    with pytest.raises(InputError, match="pass results or the path of their file, not a list"):
        list(tournaments.rows(results.standings))
    Path("r.db").unlink()
    assert ">defector</td>" in results._repr_html_()


def test_a_sweep_shows_its_plot_and_a_comparison_its_verdict(workspace):
    swept = run("dilemma", ["random"], format="solo", sweep={"random.p": [0, 1]}, **QUICK)
    assert 'alt="By random.p" src="data:image/png' in swept._repr_html_()
    compared = tournaments.compare("dilemma", "defector", "cooperator", **QUICK | {"seeds": 7})
    assert compared.verdict[-1] in compared._repr_html_()
    assert "95%</th>" not in compared._repr_html_()


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (Mine(), "pass the class Mine, and not an instance"),
        (policy, r"return policy\(observation\)"),
        (lambda observation: 0, r"class Mine\(arena.Agent\)"),
        (functools.partial(Mine), r"pass Entry\(Mine, parameters="),
        ({"mine": Mine}, r"pass Entry\(source, label\)"),
        (7, "is not a name, a path or an Agent class"),
    ],
)
def test_what_cannot_enter_is_told_what_to_pass(workspace, given, advice):
    for enter in (
        lambda: run("dilemma", [given]),
        lambda: run("dilemma", given),
        lambda: run("dilemma", ["random"], house=given),
        lambda: run("dilemma", [Entry(given, "label")]),
        lambda: tournaments.compare("dilemma", given, "random"),
        lambda: play("dilemma", [given, "random"]),
    ):
        with pytest.raises(InputError, match=advice):
            enter()
    assert not list(workspace.iterdir())


def test_a_lone_class_needs_no_list(workspace):
    results = run("dilemma", Mine, format="gauntlet", against=Mine, **QUICK)
    assert [(line.entrant, line.score) for line in results.standings] == [("Mine", 15)]
