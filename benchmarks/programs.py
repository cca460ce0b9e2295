"""What it costs to launch a program, and an agent that imports a heavy library."""

import shutil
import tempfile
from collections.abc import Iterator
from importlib import util
from itertools import count
from pathlib import Path

from arena_tournaments import run
from benchmarks.measure import Row, cpu_seconds

DEFECTOR = r"""
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"start\"")) puts("{\"type\": \"ready\"}");
        else if (strstr(line, "\"observe\"")) puts("{\"type\": \"act\", \"action\": 1}");
        fflush(stdout);
    }
}
"""
POLICY = """
import torch

from arena import Agent


class Policy(Agent):
    def start(self):
        layers = torch.nn.Linear(2, 64), torch.nn.ReLU(), torch.nn.Linear(64, 2)
        self.network = torch.nn.Sequential(*layers)

    def act(self, observation):
        seen = torch.tensor([observation.mine or 0.0, observation.theirs or 0.0]).float()
        return int(self.network(seen).argmax())
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        outs = (Path(folder, f"{number}.db") for number in count())

        def tournament(entrants: list[object], seeds: int, rounds: int, repeats: int = 3) -> float:
            def work() -> None:
                options = {"seeds": seeds, "rules": {"rounds": rounds}, "workers": 1}
                results = run("dilemma", entrants, out=next(outs), **options)
                assert not any(line.faults for line in results.standings)

            return cpu_seconds(work, repeats)

        def each_further_match(agent: Path, seeds: int, repeats: int) -> float:
            """The difference leaves out what is done once: the build, or the import."""
            few, many = (tournament([agent, "random"], n, 1, repeats) for n in (1, 1 + seeds))
            return (many - few) / (2 * seeds)

        if shutil.which("cc"):
            program = Path(folder, "defector.c")
            program.write_text(DEFECTOR)
            start = each_further_match(program, 100, 3)
            yield Row("a confined C program's match of one move", start * 1e3, "ms", 10)
            few, many = (tournament([program, program], 1, rounds) for rounds in (1, 25_001))
            yield Row("a decision by a confined C program", (many - few) / 1e5 * 1e6, "µs", 17)
        if util.find_spec("torch"):
            policy = Path(folder, "policy.py")
            policy.write_text(POLICY)
            match = each_further_match(policy, 50, 2)
            yield Row("one more match for a confined agent that uses torch", match * 1e3, "ms", 50)
