"""Libraries are imported once, by a confined process that runs none of a submission's code."""

import os
import signal
import textwrap
from importlib import util
from pathlib import Path

import pytest

from arena import Agent
from arena.catalogue.registry import registry
from arena.entrants.source import class_source
from arena.entrants.submission import unpack
from arena.hosting.admission import admit
from arena.hosting.hosts import Hosts
from arena.hosting.process.preload import imports_of
from arena.inputs.rules import resolve_rules
from arena.match.perform import perform
from arena.match.play import practise_and_play
from arena.plans.conditions import conditions
from arena.plans.trial import Trial


@pytest.fixture
def install(workspace, monkeypatch):
    """Puts a module on the PYTHONPATH."""
    (workspace / "site").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(workspace / "site"))
    return lambda name, text: Path("site", f"{name}.py").write_text(textwrap.dedent(text))


def short_dilemma(host):
    arena = registry().arenas["dilemma"]
    return conditions(arena, resolve_rules(arena, {"rounds": 1}), host, move=30)


def matches(*agents, seeds=(0, 1), host="auto"):
    """Each agent's metrics on each seed, all played by one worker."""
    terms = short_dilemma(host)
    metrics = []
    with Hosts() as hosts:
        (rival, *entrants), blobs = admit(terms, ["cooperator", *agents], hosts)
        for entrant in entrants:
            for seed in seeds:
                plan = Trial(terms, "seed", seed).plan([entrant, rival])
                seat = practise_and_play(plan, hosts, blobs)[0].seats[0]
                assert seat.fault is None, seat.log
                metrics.append(seat.metrics)
    return metrics


@pytest.mark.parametrize("host", ["auto", "process"])
def test_any_library_is_imported_once_and_remembers_nothing(install, write_agent, host):
    install("heavy", "import os\nPID, SEEN = os.getpid(), []")
    install("other", "import heavy\nheavy.SEEN += [1] * 10")
    body = "self.note(importer=heavy.PID, own=os.getpid(), seen=len(heavy.SEEN))"
    first = write_agent(body, "first.py", top="import heavy\nheavy.SEEN.append(1)")
    meddler = write_agent(body, "meddler.py", top="import heavy, other")
    second = write_agent(body, "second.py", top="from heavy import SEEN\nimport heavy")
    played = matches(first, meddler, second, host=host)
    assert [each["seen"] for each in played] == [1, 1, 10, 10, 0, 0]
    importers = [each["importer"] for each in played]
    assert importers[0] == importers[1] == importers[4] != importers[2]
    assert set(importers).isdisjoint(each["own"] for each in played)


def test_a_library_server_that_is_killed_costs_no_match(install, write_agent):
    install("heavy", "import os\nPID = os.getpid()")
    agent = write_agent("self.note(importer=heavy.PID)", top="import heavy")
    with Hosts() as hosts:
        seating, blobs = admit(short_dilemma("auto"), [agent, "cooperator"], hosts)
        plan = Trial(short_dilemma("auto"), "seed", 0).plan(seating)
        first = perform(plan, hosts, blobs.__getitem__).seats[0]
        os.kill(int(first.metrics["importer"]), signal.SIGKILL)
        second = perform(plan, hosts, blobs.__getitem__).seats[0]
    assert second.fault is None
    assert second.metrics["importer"] != first.metrics["importer"]


def test_the_import_is_confined(install, write_agent, workspace, monkeypatch):
    monkeypatch.setenv("ARENA_TEST_SECRET", "1")
    attempts = [
        f"open({str(workspace / 'mine.py')!r}).close()",
        f"open({str(workspace / 'escaped')!r}, 'w').close()",
        "socket.socket().close()",
        "subprocess.run(['/bin/true'])",
        "os.environ['ARENA_TEST_SECRET']",
    ]
    install(
        "nosy",
        f"""
        import os, socket, subprocess
        PID, ESCAPES = os.getpid(), 0
        for attempt in {attempts!r}:
            try: eval(attempt)
            except (OSError, KeyError): continue
            ESCAPES += 1
        """,
    )
    body = "self.note(escapes=nosy.ESCAPES, forked=nosy.PID != os.getpid())"
    agent = write_agent(body, top="import nosy")
    for host, escapes in [("auto", 0), ("process", len(attempts))]:
        (metrics,) = matches(agent, seeds=[0], host=host)
        assert (metrics["escapes"], metrics["forked"]) == (escapes, 1)


def test_a_library_that_a_fork_would_spoil_is_left_to_the_agent(install, write_agent):
    libraries = {
        "threaded": "threading.Thread(target=time.sleep, args=[600], daemon=True).start()",
        "sharing": "KEPT = mmap.mmap(-1, 4096)",
        "holding": "KEPT = open(__file__)",
        "fine": "",
    }
    for name, line in libraries.items():
        install(name, f"import mmap, os, threading, time\nPID = os.getpid()\n{line}")
    install("failing", "raise RuntimeError")
    install("leaving", "import os\nos._exit(1)")
    top = f"import {', '.join(libraries)}\ndef never():\n    import failing, leaving, absent"
    body = f"for name in {list(libraries)}: self.note(**{{name: eval(name).PID == os.getpid()}})"
    (metrics,) = matches(write_agent(body, top=top), seeds=[0])
    assert [metrics[name] for name in libraries] == [1, 1, 1, 0]


@pytest.mark.skipif(not util.find_spec("torch"), reason="torch is not installed")
def test_torch_is_seeded_whoever_imports_it(write_agent):
    body = "self.note(weight=NETWORK.weight.item(), draw=torch.rand(1).item())"
    network = "NETWORK = torch.nn.Linear(1, 1)"
    early = write_agent(body, "early.py", top=f"import torch\n{network}")
    late = write_agent(body, "late.py", top=f"torch = __import__('torch')\n{network}")
    first, again, other = matches(early, seeds=[0, 0, 1])
    assert first == again == matches(late, seeds=[0])[0]
    assert first["draw"] != other["draw"]


def test_a_class_from_a_notebook_gets_its_libraries_too():
    import scipy.special

    class Mine(Agent):
        def act(self, observation):
            return int(scipy.special.expit(-50))

    blobs = {}
    source = class_source(Mine, blobs)
    assert "scipy.special" in imports_of(unpack(blobs[source.content])).libraries


def test_imports_are_read_from_the_text():
    text = """
        import json, a.b as c, helper  # import commented
        from d.e import (f as g,
            h)
        from . import sibling
        try: import i
        except ImportError: pass
        from arena_appraisal import Appraiser
        os.environ["OMP_NUM_THREADS"] = "1"
        import j
        os.environ["K_BACKEND"] = "j"
        import k
    """
    imports = imports_of({"agent.py": text.encode(), "helper.py": b"import m\r\n"})
    assert imports.libraries == ["a", "a.b", "d", "d.e", "d.e.f", "d.e.h", "i", "j", "m"]
    assert imports.own_modules == ["arena_appraisal", "arena_appraisal.Appraiser"]
    imports = imports_of({"agent.py": b"class Mine(agent_class('dilemma', 'random')): pass"})
    assert imports.own_modules[-1] == "arena_dilemma.agents"
