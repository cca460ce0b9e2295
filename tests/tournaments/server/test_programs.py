"""Programs in a contest, uploaded and remote, and on a cluster."""

from pathlib import Path

from arena_tournaments import run
from tests.programs import needs, write_folder
from tests.tournaments.running.test_dask_pool import cluster  # noqa: F401

DEFECTOR = r"""
    #include <stdio.h>
    #include <string.h>
    int main(void) {
        char line[4096];
        while (fgets(line, sizeof line, stdin)) {
            if (strstr(line, "\"start\"")) puts("hello\n{\"type\": \"ready\"}");
            if (strstr(line, "\"observe\"")) puts("{\"type\": \"act\", \"action\": 1}");
            fflush(stdout);
        }
    }
"""


@needs(".c")
def test_a_program_is_uploaded_and_plays_from_afar(contest, cli, own_cache):
    server = contest("dilemma", "cooperator", "--set", "rounds=10", "--seeds", 2)
    ann, bob = server.invite("ann"), server.invite("bob")
    write_folder(".", {"bot.c": DEFECTOR, "bad.c": "int main(void) { return missing_name; }"})
    for command in ("submit", "connect"):
        assert "missing_name" in cli(command, "bad.c", "--ticket", ann, status=1).output
    cli("submit", "bot.c", "--ticket", ann)
    player = server.connect(Path("bot.c").absolute(), bob)
    # A defector takes 50 from the cooperator, and 10 from the other defector.
    server.played("bob", 4)
    server.rest()
    for name in ("ann", "bob"):
        line = server.standings()[name]
        assert (line.score, line.faults) == (30, {})
    assert "hello" in player.said()


@needs(".c")
def test_a_cluster_builds_and_plays_a_program(own_cache, cluster):  # noqa: F811
    write_folder(".", {"bot.c": DEFECTOR})
    options = {"seeds": 2, "rules": {"rounds": 10}, "cluster": cluster.scheduler_address}
    best = run("dilemma", ["bot.c", "cooperator"], **options).standings[0]
    assert (best.entrant, best.score, best.faults) == ("bot", 50, {})
