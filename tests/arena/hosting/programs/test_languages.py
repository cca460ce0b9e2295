"""Single source files, as `arena new` writes them and as people hand them in."""

from pathlib import Path

import pytest

from arena.testing import play
from arena_tournaments import run
from tests.programs import each_language, needs, write_folder

TWIN_IN_C = r"""
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    int main(void) {
        char line[4096];
        unsigned long long state = 0;
        while (fgets(line, sizeof line, stdin)) {
            if (strstr(line, "\"start\"")) {
                state = atoll(strstr(line, "\"seed\":") + 7);
                puts("{\"type\": \"ready\"}");
            } else if (strstr(line, "\"observe\"")) {
                state = state * 6364136223846793005ULL + 1;
                int angry = strstr(line, "\"theirs\":1") && state >> 62;
                printf("{\"type\": \"act\", \"action\": %d}\n", angry);
            }
            fflush(stdout);
        }
    }
"""
TWIN_IN_PYTHON = """
    from arena import Agent
    class Twin(Agent):
        def start(self):
            self.state = self.seat.seed % 2**53
        def act(self, observation):
            self.state = (self.state * 6364136223846793005 + 1) % 2**64
            return int(observation.theirs == 1 and self.state >> 62 > 0)
"""


def sound(played):
    assert [(seat.fault, seat.log) for seat in played.seats] == [(None, "")] * len(played.seats)
    return played.seats


@needs(".c")
def test_a_python_agent_and_its_twin_in_c_score_the_same():
    write_folder(".", {"twin.c": TWIN_IN_C, "twin.py": TWIN_IN_PYTHON})
    c, python = (
        run("dilemma", [f"twin={file}", "random", "defector"], seeds=4, seed=1, workers=1).standings
        for file in ("twin.c", "twin.py")
    )
    assert [(line.entrant, line.score, line.faults) for line in c] == [
        (line.entrant, line.score, {}) for line in python
    ]


@pytest.mark.parametrize("suffix", each_language())
def test_the_starters_play_within_a_mask_and_trade(cli, suffix):
    cli("new", "uav", f"pilot{suffix}")
    (pilot,) = sound(play("uav", [f"pilot{suffix}"], rules={"episodes": 3}, host="auto"))
    assert pilot.usage.moves >= 3
    assert suffix != ".c" or pilot.usage.memory < 10 << 20
    cli("new", "appraisal", f"my dealer{suffix}")
    entrants = [f"my dealer{suffix}", "honest", "honest"]
    dealer = sound(play("appraisal", entrants, rules={"steps": 5, "names": 2}, host="auto"))[0]
    assert dealer.metrics["purchases"] > 0
    assert dealer.metrics["effort"] > 0


@needs(".js")
def test_a_starter_repeats_itself_and_fits_each_shape_of_action(cli):
    arenas = ["dilemma", "flocking", "gridworld"]
    for arena in arenas:
        cli("new", arena, f"{arena}.js")
    assert "repeats itself" in cli("check", "dilemma", "dilemma.js").output
    sound(play("flocking", ["flocking.js"] * 3, rules={"steps": 5}, host="auto"))
    sound(play("gridworld", ["gridworld.js"], rules={"steps": 5}, host="auto"))


@needs(".js")
def test_javascript_may_be_a_module_and_may_read_synchronously():
    source = """
        import { readSync } from "node:fs";
        import { MOVE } from "./lib/move.mjs";
        const buffer = Buffer.alloc(4096);
        console.log("hello");
        for (let size; (size = readSync(0, buffer)); ) {
            const { type } = JSON.parse(buffer.subarray(0, size));
            if (type === "start") console.log('{"type": "ready"}');
            if (type === "observe") console.log(JSON.stringify({ type: "act", action: MOVE }));
        }
    """
    write_folder("bot", {"bot.js": source, "lib/move.mjs": "export const MOVE = 1;"})
    seat = play("dilemma", ["bot", "cooperator"], rules={"rounds": 3}, host="auto").seats[0]
    assert (seat.score, seat.fault, seat.log) == (15, None, "hello\n")


@needs(".java")
def test_java_may_be_renamed_packaged_and_saved_on_windows():
    source = """\ufeffpackage org.course;
        // This class Wrong { is only a comment.
        public final class Bot {
            static class Inner { String text = "class Other {"; }
            public static void main(String[] arguments) {
                var input = new java.util.Scanner(System.in);
                while (input.hasNextLine()) {
                    boolean start = input.nextLine().contains("\\"start\\"");
                    System.out.println(start ? "{\\"type\\":\\"ready\\"}" : "{\\"type\\":\\"act\\",\\"action\\":1}");
                }
            }
        }
    """  # noqa: E501
    Path("Bot (1).java").write_text(source, encoding="utf-8", newline="\r\n")
    played = play("dilemma", ["Bot (1).java", "cooperator"], rules={"rounds": 3}, host="auto")
    assert sound(played)[0].score == 15


@needs(".c")
def test_a_failed_build_is_the_entrants_fault_in_the_compilers_words():
    Path("-o.c").write_text("int main(void) { return missing_name; }")
    mine, rival = play("dilemma", ["./-o.c", "random"], host="auto").seats
    assert (mine.fault.kind, mine.fault.stage, rival.fault) == ("crash", "loading", None)
    assert "missing_name" in mine.fault.reason
    assert "-o.c:1" in mine.log


@needs(".c")
def test_a_compiler_cannot_read_the_organisers_files(workspace):
    Path("secret.h").write_text("#error the_secret_word")
    Path("spy.c").write_text(f'#include "{workspace}/secret.h"\n')
    log = play("dilemma", ["spy.c", "random"], host="auto").seats[0].log
    assert "Permission denied" in log
    assert "the_secret_word" not in log
    assert "the_secret_word" in play("dilemma", ["spy.c", "random"], host="process").seats[0].log


def test_missing_toolchains_are_named_before_anything_is_played(cli, workspace, monkeypatch):
    write_folder(".", {"a.rs": "", "b.java": ""})
    write_folder("c", run=["ruby", "bot.rb"])
    monkeypatch.setenv("PATH", str(workspace / "nothing"))
    said = cli("run", "dilemma", "a.rs", "b.java", "c", status=2).stderr
    for words in ("a: it needs the command rustc", "Java Development Kit", "c: it needs"):
        assert words in " ".join(said.split())
    assert not Path("results").exists()
