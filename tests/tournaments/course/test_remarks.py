import json
from pathlib import Path

from arena.catalogue.registry import registry
from arena_tournaments.course.same_code import code_fingerprint

QUICK = ["--seeds", 1, "--seed", 1, "--host", "inline", "--set", "rounds=120", "--out", "class.db"]
COIN = "return int(self.seat.rng.random() < {})"


def copies(cli, *words):
    document = json.loads(cli("run", "dilemma", "class/*", *QUICK, *words, "--json").stdout)
    return {(remark["kind"], *remark["entrants"]) for remark in document["copies"]}


def test_moves_are_remarked_only_where_chance_would_not_explain_them(cli, write_agent):
    bodies = {
        "coin": COIN.format(0.3),
        "disguised": "draw = self.seat.rng.random()\nif draw < 0.3:\n    return 1",
        "unsound": "if self.seat.index and move == 99:\n    return 2\n" + COIN.format(0.5),
        "near": COIN.format(0.35),
        "pasted": COIN.format(0.5),
        "echo": "return observation.theirs or 0",
        "echo2": "if observation.theirs == 1:\n    return 1",
        "pavlov": "return int(observation.mine != observation.theirs)",
        "pavlov2": "return (observation.mine or 0) ^ (observation.theirs or 0)",
        "kind": "pass",
    }
    for name, body in bodies.items():
        write_agent(body, f"class/{name}.py")
    expected = {("same moves", "coin", "disguised"), ("built-in moves", "pasted")}
    assert copies(cli, "--format", "gauntlet") == expected
    Path("class.db").unlink()
    assert copies(cli) == expected


def test_remarks_reach_the_organiser_and_no_page(cli, write_agent):
    write_agent(name="class/ann.py", top="from arena_dilemma.agents import Defector")
    source = Path(write_agent("return 1", "class/bo/agent.py")).read_text()
    Path("class/cy.py").write_bytes(source.replace("\n", "\r\n").encode())
    assert copies(cli) == {("imports", "ann"), ("same files", "bo", "cy")}
    assert "bo and cy have the same files" in cli("standings", "class.db").stdout
    assert "same files" not in cli("standings", "class.db", "--csv").stdout
    cli("report", "class.db")
    for name in ("class.html", "class.db"):
        assert b"same files" not in Path(name).read_bytes()


def test_one_file_with_two_sets_of_parameters_is_no_copy(cli):
    cli("new", "dilemma", "mine.py")
    assert "Remarks" not in cli("run", "dilemma", "a=mine.py", "b=mine.py", *QUICK).stdout


def test_code_is_the_same_under_other_names_but_not_with_other_numbers():
    def fingerprint(code):
        return code_fingerprint("agent.py", {"agent.py": code.encode()})

    code = registry().arenas["appraisal"].starter()
    disguised = code.replace("accuracy", "a").replace("memory", "m").replace("Careful", "Mine")
    assert fingerprint(code) == fingerprint(f"# mine\n{disguised}".replace("Asks the", "Uses"))
    assert fingerprint(code) != fingerprint(code.replace("0.8", "0.9"))
    assert fingerprint("class Mine(Agent):\n    def act(self, seen):\n        return 0") is None


def test_built_ins_can_be_barred_from_all_but_the_house(cli, write_agent):
    for name in ("class/ann.py", "staff.py"):
        write_agent(name=name, top="from arena_dilemma.agents import Defector")
    write_agent(name="class/bo.py")
    words = [
        "dilemma",
        "class/*",
        "--format",
        "gauntlet",
        "--against",
        "staff.py",
        "--no-built-ins",
    ]
    assert "imports built-in code (defector)" in cli("check", *words, status=1).stdout
    standings = json.loads(cli("run", *words, *QUICK, "--json").stdout)["standings"]
    assert [(line["entrant"], line["score"]) for line in standings] == [("bo", 360), ("ann", 0)]
