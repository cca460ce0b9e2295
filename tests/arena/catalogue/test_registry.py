import subprocess
import sys
import textwrap
from importlib.metadata import EntryPoint

import pytest

from arena import InputError
from arena.catalogue.registry import Registry, registry

DILEMMA = EntryPoint("dilemma", "arena_dilemma", "arena")
HALF_WRITTEN = """
from arena_dilemma import Dilemma
class Bare(Rules, frozen=True):
    size: int
class Mine({}):
    def game(self, rules, seats, seed): ...
    {}
@hookimpl
def arena_arenas(): return [Mine()]
"""


@pytest.fixture
def plugin(tmp_path, monkeypatch, request):
    """Makes a plugin of this source, and gives its entry point."""
    name = f"plugin_{abs(hash(request.node.name))}"
    monkeypatch.syspath_prepend(tmp_path)

    def make(source):
        (tmp_path / f"{name}.py").write_text("from arena import *\n" + textwrap.dedent(source))
        return EntryPoint("added", name, "arena")

    return make


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import missing_library", "No module named 'missing_library'"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("@hookimpl\ndef arena_arenas(): 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef arena_agents(): return ['text']", "'text' is not a named Arena"),
        ("@hookimpl\ndef arena_agent(): return []", "unknown hook 'arena_agent'"),
        (HALF_WRITTEN.format("Arena", "pass"), "Mine does not state its name, summary, rules, obs"),
        (HALF_WRITTEN.format("Dilemma", "rules = Bare"), "the rule size of Mine has no default"),
    ],
)
def test_a_broken_plugin_is_named_and_the_others_load(plugin, source, reason):
    loaded = Registry([plugin(source), DILEMMA])
    assert list(loaded.broken) == ["added"]
    assert reason in loaded.broken["added"]
    assert list(loaded.arenas.items) == ["dilemma"]
    with pytest.raises(InputError, match=r"unknown arena 'mine'.*\nPlugin added is broken"):
        loaded.arenas["mine"]


def test_a_plugin_adds_agents_and_studies_without_importing_them(plugin):
    added = plugin("""
        @hookimpl
        def arena_agents():
            yield AgentEntry("dilemma", "extra", "nowhere:Extra", "")
            yield AgentEntry(None, "learner", "nowhere:Learner", "")
        @hookimpl
        def arena_studies():
            yield StudyEntry("figure-1", "nowhere:Figure", "")
    """)
    loaded = Registry([added, DILEMMA])
    agents = loaded.agents(loaded.arenas["dilemma"])
    assert set(agents.items) >= {"extra", "learner", "cooperator", "tit-for-tat"}
    assert "learner" in loaded.agents(registry().arenas["mountain-car"]).items
    assert loaded.studies["figure-1"].reference == "nowhere:Figure"


def test_nobody_wins_a_name_that_two_plugins_claim(plugin):
    added = plugin("""
        from arena_dilemma import Dilemma
        @hookimpl
        def arena_arenas(): return [Dilemma()]
        @hookimpl
        def arena_agents(): return [AgentEntry("dilemma", "random", "x:Y", "")]
    """)
    loaded = Registry([added, DILEMMA])
    with pytest.raises(InputError, match="plugins 'added' and 'dilemma' both define arena"):
        loaded.arenas["dilemma"]
    with pytest.raises(InputError, match="both define dilemma agent 'random'"):
        loaded.agents(registry().arenas["dilemma"])["random"]


def test_plugins_hear_of_each_match_once_and_cannot_stop_the_run(plugin, cli, monkeypatch, caplog):
    added = plugin("""
        heard = []
        @hookimpl
        def arena_match_recorded(record):
            heard.append([seat.score for seat in record.seats])
            raise RuntimeError("my bug")
    """)
    monkeypatch.setattr(registry(), "announce", Registry([added]).announce)
    cli("run", "dilemma", "defector", "cooperator", "--seeds", 1, "--workers", 1)
    assert sorted(added.load().heard) == [[0, 1000], [1000, 0]]
    assert "my bug" in caplog.text


def test_every_built_in_plugin_loads_without_slow_libraries_or_agents():
    code = """
        import sys
        from arena.catalogue.describe import describe_all
        from arena.catalogue.registry import registry
        assert not describe_all()["broken_plugins"]
        arenas = registry().arenas.items.values()
        entries = [each for arena in arenas for each in registry().agents(arena).items.values()]
        late = {"numba", "scipy", "textual", "zmq"} | {e.reference.split(":")[0] for e in entries}
        print(sorted(late & set(sys.modules)))
    """
    assert subprocess.check_output([sys.executable, "-c", textwrap.dedent(code)]) == b"[]\n"
