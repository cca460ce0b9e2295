"""One seed, one digest; and no memory from one match to the next."""

import json
import os

import pytest

from arena_tournaments import rows, run
from tests.processes import arena

SHORT = {"seeds": 2, "seed": 7, "rules": {"rounds": 20}}


@pytest.mark.parametrize(
    ("name", "rules"), [("dilemma", {"rounds": 20}), ("appraisal", {"steps": 12})]
)
def test_the_digest_depends_on_the_seed_and_not_on_workers_or_hosts(workspace, name, rules):
    def outcome(workers, host, seed=7):
        results = run(name, seeds=2, seed=seed, rules=rules, workers=workers, host=host)
        assert not any(line.faults for line in results.standings)
        return results.digest, results.standings

    first = outcome(1, "inline")
    for workers, host in [(2, "inline"), (1, "process"), (2, "confined")]:
        assert outcome(workers, host) == first
    assert outcome(1, "inline", seed=8)[0] != first[0]


def test_the_digest_does_not_depend_on_string_hashing(write_agent):
    words = ["run", "dilemma", write_agent("return hash(str(move)) % 2"), "random", "--json"]
    words += ["--seed=7", "--seeds=1", "--workers=1"]
    runs = [arena(*words, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    assert json.loads(runs[0].stdout) == json.loads(runs[1].stdout)


def test_global_generators_repeat_yet_differ_between_seeds_and_seats(write_agent):
    top = "EARLY = random.random()"
    body = "self.note(a=EARLY, b=np.random.rand(), c=self.seat.rng.random())"
    body += "\nreturn random.randrange(2)"
    entrants = [write_agent(body, top=top), "defector", "cooperator"]
    first, second = (run("dilemma", entrants, workers=n, **SHORT) for n in (1, 2))
    assert first.digest == second.digest
    mine = [row for row in rows(first.path) if row["entrant"] == "mine"]
    draws = {(row["trial"], row["seat"], name, row[name]) for row in mine for name in "abc"}
    assert len({draw for *_, draw in draws}) == len(draws) == 2 * 2 * 3


def test_reseeding_does_not_shift_a_rivals_draws(write_agent):
    rival = write_agent("return random.random() < np.random.rand()", "rival.py")
    digests = {
        run("dilemma", [write_agent(body), rival], workers=1, **SHORT).digest
        for body in ("pass", "random.seed(0); np.random.seed(0)")
    }
    assert len(digests) == 1


def test_nothing_is_remembered_between_matches(write_agent):
    body = """
        global count
        count += 1
        Mine.count = getattr(Mine, "count", 0) + 1
        self.own = getattr(self, "own", 0) + 1
        np.count = getattr(np, "count", 0) + 1
        open("count", "a").write("x")
        assert count == Mine.count == self.own == np.count == os.path.getsize("count") == move
    """
    agent = write_agent(body, top="count = 0")
    results = run("dilemma", [agent, agent], workers=1, **SHORT)
    assert [(line.score, line.faults) for line in results.standings] == [(60, {})] * 2
