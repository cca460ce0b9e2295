import pytest

from arena import Agent
from arena_tournaments import Entry, run

HOSTILE = "[b]x[/]<i>=1+1"


class Quitter(Agent):
    def act(self, observation):
        self.note(mood=observation.round % 3, memory=[1, observation.round])
        self.note(odd=[[[float("nan")]]] if observation.round % 2 else 1e308, none=[])
        if observation.round == 6 and self.seat.index == 0:
            print("\x1b[31m[red]giving up[/red]")
            raise ValueError("[blink]tired[/]")
        return 0


@pytest.fixture(autouse=True)
def plain_and_prompt(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("arena_tui.app.feed_poller.POLL_SECONDS", 0.05)
    monkeypatch.setattr("arena_tui.app.feed_poller.SHARE", 1)


@pytest.fixture(scope="session")
def dilemma(tmp_path_factory):
    """Twelve matches of ten rounds, three of them with a crash."""
    entrants = ["cooperator", "defector", "tit-for-tat", Entry(Quitter, HOSTILE)]
    out = str(tmp_path_factory.mktemp("watched") / "dilemma.db")
    rules = {"rounds": 10}
    options = {"seeds": 1, "seed": 7, "workers": 1, "host": "process"}
    return run("dilemma", entrants, rules=rules, out=out, **options).path
