"""What works under `python agent.py` works in a match."""

import pickle
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from arena.testing import play
from tests.programs import write_folder


def score(agent, host="auto"):
    seat = play("dilemma", [agent, "cooperator"], rules={"rounds": 1}, host=host).seats[0]
    assert (seat.fault, seat.log) == (None, "")
    return seat.score


def test_files_that_were_handed_in_open_by_their_names(write_agent):
    body = """
        assert len(open("weights.bin").read()) == 2_000_000
        move = int(open("params.json").read()) * int(open("data/move.txt").read())
        open("params.json", "w").write("0")
        return move
    """
    write_agent(body, "mine/agent.py")
    write_folder("mine", {"params.json": "1", "data/move.txt": "1", "weights.bin": "w" * 2_000_000})
    assert score("mine") == 5
    assert Path("mine/params.json").read_text() == "1"


@pytest.mark.parametrize("host", ["inline", "confined"])
def test_a_helper_may_have_a_librarys_name(write_agent, host):
    top = "from statistics import MOVE\nfrom json.own import ONE"
    write_agent("return MOVE * ONE", "mine/agent.py", top=top)
    files = {"statistics.py": "MOVE = 1", "json/__init__.py": "", "json/own.py": "ONE = 1"}
    assert score(write_folder("mine", files), host) == 5
    assert sys.modules["statistics"] is statistics
    assert hasattr(sys.modules["json"], "dumps")


def test_a_package_may_be_called_agent(write_agent):
    write_agent("return MOVE", "mine/agent.py", top="from agent.moves import MOVE")
    assert score(write_folder("mine", {"agent/__init__.py": "", "agent/moves.py": "MOVE = 1"})) == 5


def test_a_script_reads_its_options_and_what_it_pickled_in_training(write_agent):
    top = """
        import argparse, pickle
        argparse.ArgumentParser().parse_args()
        class Policy:
            move = 1
        if __name__ == "__main__":
            pickle.dump(Policy(), open("policy.pkl", "wb"))
    """
    write_agent("return pickle.load(open('policy.pkl', 'rb')).move", "mine/agent.py", top=top)
    subprocess.run([sys.executable, "agent.py"], cwd="mine", check=True)
    with pytest.raises(AttributeError):
        pickle.loads(Path("mine/policy.pkl").read_bytes())
    assert score("mine") == 5


def test_only_an_unconfined_agent_has_the_environment(write_agent, monkeypatch):
    monkeypatch.setenv("MOVE", "1")
    agent = write_agent("return int(os.environ.get('MOVE', 0))")
    assert (score(agent, "process"), score(agent, "confined")) == (5, 3)
