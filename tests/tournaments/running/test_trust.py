"""`--trust`, with the example agent and a mock of a model's API on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from arena_tournaments import InputError, add, run
from arena_tournaments.store.reader import Reader

EXAMPLE = Path(__file__).parents[3] / "examples" / "language_model.py"
KEY = "sk-test-5f0c1d2e3a"
SHORT = {"rules": {"rounds": 3}, "seeds": 1, "move_time": 60}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.headers["Authorization"], body["model"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "Defect."}}]}).encode())

    def log_message(self, *words):
        pass


@pytest.fixture
def requests(workspace, monkeypatch):
    """What the mock has been sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("MODEL_API_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("MODEL_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server.seen
        server.shutdown()


@pytest.mark.parametrize("workers", [1, 2])
def test_only_the_trusted_entrant_reaches_the_model(requests, workers):
    entrants = [f"llm={EXAMPLE},model=mine", f"twin={EXAMPLE},model=other", "cooperator"]
    results = run("dilemma", entrants, trust=["llm"], workers=workers, **SHORT)
    lines = {line.entrant: line for line in results.standings}
    assert (lines["llm"].score, lines["llm"].faults) == (15, {})
    assert set(lines["twin"].faults) == {"crash"}
    assert set(requests) == {(f"Bearer {KEY}", "mine")}


def test_a_key_that_is_printed_or_raised_is_not_stored(requests, write_agent):
    agent = write_agent("print(key := os.environ['MODEL_API_KEY']); raise ValueError(key)")
    results = run("dilemma", [agent, "random"], trust=["mine"], workers=1, **SHORT)
    with Reader(results.path) as reader:
        (seat,) = (seat for seat in reader.record(1).seats if seat.label == "mine")
    assert seat.fault.reason == "move 1: ValueError: [MODEL_API_KEY]"
    assert seat.log.startswith("[MODEL_API_KEY]\n")
    assert KEY not in seat.log


def test_no_file_grants_trust(requests, cli):
    entrants = [f"llm={EXAMPLE}", "cooperator"]
    results = run("dilemma", entrants, trust=["llm"], workers=1, **SHORT)
    with Reader(results.path) as reader:
        match = reader.record(1).id
    requests.clear()
    with pytest.raises(InputError, match="llm has played unconfined"):
        add(results.path, ["defector"], workers=1)
    assert "KeyError" in cli("debug", results.path, match, "llm").output
    Path("cup.toml").write_text('arena = "dilemma"\ntrust = ["llm"]')
    assert "Give --trust" in cli("run", "cup.toml", *entrants, status=2).stderr
    assert not requests

    assert "no fault" in cli("debug", results.path, match, "llm", "--trust", "llm").output
    said = cli("add", results.path, "defector", "--trust", "llm", "--workers", 1, "--json").stdout
    assert [line["faults"] for line in json.loads(said)["standings"]] == [{}] * 3
    cli("check", "dilemma", entrants[0], "--trust", "llm", "--set", "rounds=2", "--move-time", 60)


def test_the_label_must_name_one_entrant(cli, write_agent):
    stranger, mine = write_agent(name="class/mine.py"), write_agent()
    said = cli("run", "dilemma", stranger, mine, "--trust", "mine", status=2).stderr
    assert "could mean mine or mine-2" in said
    assert "Did you mean 'mine'?" in cli("run", "dilemma", mine, "--trust", "min", status=2).stderr
