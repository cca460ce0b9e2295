"""A contest's rules and commands, on a server's folder but without its sockets."""

import csv
import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from arena.entrants.submission import pack
from arena.errors import InputError, MachineError
from arena.plans.plan import decode_plan
from arena_protocols.codec import encode
from arena_protocols.server_messages import GetTranscript
from arena_protocols.tickets import Address
from arena_tournaments import load
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.report.tournament import report
from arena_tournaments.running.matches import play_matches
from arena_tournaments.running.pool import OwnProcess
from arena_tournaments.server.closing import parse_closing
from arena_tournaments.server.contest import contest_settings, open_contest
from arena_tournaments.server.keys import Keyring
from arena_tournaments.server.ladder import match_threads
from arena_tournaments.server.ladder.scheduler import Scheduler
from arena_tournaments.server.service import RefusalError, Service, now
from arena_tournaments.server.storage import EVERYONE, ContestStore
from arena_tournaments.server.tickets import invite
from arena_tournaments.settings.options import make_request
from arena_tournaments.store.reader import Reader

FOLDER = Path("cup")
RESULTS = FOLDER / "results.db"
AGENT = "from arena import Agent\nclass Mine(Agent):\n    def act(self, observation): return {}\n"


@pytest.fixture
def start(workspace):
    """Does to the folder what `arena serve` does, and gives the service."""
    FOLDER.mkdir()
    with Keyring(FOLDER, create=True) as keyring:
        keyring.set_addresses(Address("127.0.0.1", 1), Address("127.0.0.1", 1))

        def start(arena, *entrants, **options):
            blobs, request = {}, make_request(arena, entrants, {"seeds": 2} | options)
            settings = contest_settings(request, blobs, field=False)
            with open_contest(FOLDER, settings, blobs, keyring.names()):
                return Service(FOLDER, settings.conditions, keyring)

        yield start


def play():
    """Play the ladder until it rests."""
    scheduler, pool = Scheduler(RESULTS), OwnProcess()
    with ContestStore(RESULTS) as store:
        while batch := scheduler.draw(None, 0.01):
            play_matches(lambda batch=batch: batch.plans, store, pool)
            scheduler.finish(batch, True)
    pool.close()


def player(service, name):
    return service.sign_in(invite(FOLDER, name).secret)


def upload(service, holder, source, began=None):
    _, packed = pack("agent.py", {"agent.py": source.encode()})
    return service.submit(holder, "agent.py:", {}, packed, began)


@pytest.mark.parametrize(
    "text",
    [
        "2031-05-30 18:00 Europe/Paris",
        "2031-05-30T18:00:00+02:00",
        " 2031-05-30  18:00 +0200",
        "2031-05-30T16:00Z",
        "2031-05-30 16:00 UTC",
        "2031-05-30T12:00[America/New_York]",
    ],
)
def test_a_closing_time_is_one_moment_however_it_is_written(text):
    assert parse_closing(text) == datetime(2031, 5, 30, 16, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2031-05-30 18:00", "has no time zone"),
        ("2031-05-30", "not a date and time"),
        ("05/06/2031 18:00 UTC", "not a date and time"),
        ("2031-02-30 18:00Z", "day is out of range"),
        ("2031-05-30 18:00 EST", "unknown time zone EST"),
        ("2031-05-30 18:00 Europe/Pariss", "unknown time zone"),
        ("2031-03-30 02:30 Europe/Paris", "clocks of Europe/Paris change"),
        ("2031-10-26 02:30 Europe/Paris", "clocks of Europe/Paris change"),
    ],
)
def test_a_closing_time_is_never_guessed(text, message):
    with pytest.raises(InputError, match=message):
        parse_closing(text)


def test_an_upload_that_began_in_time_counts(start, cli):
    service = start("dilemma")
    ann, minute = player(service, "ann"), timedelta(minutes=1)
    assert (
        "no closing time"
        in cli("extend", "ann", "2031-05-30T16:00Z", "--dir", FOLDER, status=2).stderr
    )
    with ContestStore(FOLDER) as store:
        store.set_closing(EVERYONE, closes := now() - minute)
    with pytest.raises(RefusalError, match="closed at"):
        upload(service, ann, AGENT.format(0))
    assert not upload(service, ann, AGENT.format(0), closes - minute).failure
    assert [each.received for each in service.uploads(ann)] == [closes - minute]
    with ContestStore(FOLDER) as store:
        store.set_closing(EVERYONE, closes := now() - 16 * minute)
    with pytest.raises(RefusalError, match="closed at"):
        upload(service, ann, AGENT.format(1), closes - minute)
    start("dilemma")
    assert service.closes(ann) == closes


def test_the_check_has_the_seats_that_the_contest_will_reach(start):
    service = start("appraisal", "honest", rules={"steps": 2})
    small = (
        "from arena import agent_class\nclass Small(agent_class('appraisal', 'honest')):\n"
        "    def start(self, *given):\n        assert False, f'{self.seat.count} seats'\n"
    )
    ann, *_ = [player(service, f"student {number}") for number in range(18)]
    assert "19 seats" in upload(service, ann, small).failure


def test_a_transcript_holds_neither_the_seed_nor_a_rival(start):
    service = start("dilemma", "random,p=0.123456789", seeds=1, rules={"rounds": 3})
    upload(service, ann := player(service, "ann"), AGENT.format(1))
    play()
    with Reader(FOLDER) as reader:
        record = reader.record(1)
    sent = bytes(service.read(ann, GetTranscript(1, record.id)))
    for secret in (decode_plan(record.plan).seed, 0.123456789):
        assert encode(secret) in record.plan
        assert encode(secret) not in sent


def test_provisional_entrants_show_everywhere_and_a_removal_lasts(start, cli):
    given = "dilemma", "cooperator", "defector", "tit-for-tat"
    start(*given)
    play()
    start(*given, "<new>=random")
    lacks = "12 matches against cooperator, defector, tit-for-tat"
    document = json.loads(cli("standings", FOLDER, "--json").stdout)
    (line,) = document["provisional"]
    assert (line["entrant"], line["rank"], line.pop("lacks")) == ("<new>", None, lacks)
    assert line.keys() == document["standings"][0].keys()
    assert lacks in cli("standings", FOLDER).stdout
    *_, row = csv.DictReader(cli("standings", FOLDER, "--csv").stdout.splitlines())
    assert (row["entrant"], row["score"], row["provisional"]) == ("<new>", "", f"lacks {lacks}")
    page = report(FileFeed(FOLDER))
    assert lacks in page
    assert "<new>" not in page

    assert "unknown entrant" in cli("remove", FOLDER, "<new>", "nobody", status=2).stderr
    cli("remove", FOLDER, "defector", "<new>")
    for _ in range(2):
        results = load(FOLDER)
        assert [(e.entrant, e.score) for e in results.standings] == [
            ("cooperator", 600), ("tit-for-tat", 600)
        ]  # fmt: skip
        assert not results.provisional
        start(*given)
        play()


def test_a_match_that_the_machine_fails_is_played_again_and_blames_nobody(start, monkeypatch):
    monkeypatch.setattr(match_threads, "RETRY_SECONDS", 0)
    start("dilemma", "cooperator", "defector")
    failures = [MachineError("the disk is full")] * 2

    class Failing(OwnProcess):
        def perform(self, plans, *rest):
            if (plans := list(plans)) and failures:
                super().perform(plans[:1], *rest)
                raise failures.pop()
            super().perform(plans, *rest)

    class Stopping(Scheduler):
        def draw(self, table, patience):
            return super().draw(table, 0.01) or sys.exit()

    with pytest.raises(SystemExit):  # once the ladder rests
        match_threads.play_local_matches(RESULTS, Stopping(RESULTS), Failing)
    assert not failures
    lines = load(FOLDER).standings
    assert [(e.score, e.matches, e.faults) for e in lines] == [(1000, 4, {}), (0, 4, {})]


def test_namesakes_on_a_roster_get_tickets_and_labels_of_their_own(start, cli):
    start("dilemma", "defector")

    def invite_all(*rows):
        Path("roster.csv").write_text("Name;ID\n" + "\n".join(rows), encoding="utf-8-sig")
        printed = cli("invite", "--roster", "roster.csv", "--dir", FOLDER).stdout
        return [(row["name"], row["id"]) for row in csv.DictReader(printed.splitlines())]

    first = "Li Wei;1", "Li Wei;2", "=Zoë;3"
    assert invite_all(*first) == [("Li Wei (1)", "1"), ("Li Wei (2)", "2"), ("'=Zoë", "3")]
    assert invite_all(*first, "=Zoë;4") == [("'=Zoë (4)", "4")]
    Path("roster.csv").write_text("Name,ID\nAnn,5\ndefector,6\n")
    said = cli("invite", "--roster", "roster.csv", "--dir", FOLDER, status=2).stderr
    assert "own entrants" in said
    assert invite_all("Ann;5") == [("Ann", "5")]


def test_a_final_between_the_best_does_not_trust_a_ladder_that_has_not_ranked_them(start, cli):
    for name, action in [("a", 0), ("b", 1), ("c", 1)]:
        Path(f"{name}.py").write_text(AGENT.format(action) + f"# {name}\n")
    start("dilemma", "a.py", "b.py", "c.py", "tit-for-tat", seeds=1, rules={"rounds": 3})
    done = cli("final", FOLDER, "--top", 2, "--workers", 1, "--json")
    assert "all qualify first" in done.stderr
    assert [line["entrant"] for line in json.loads(done.stdout)["standings"]] == ["b", "c"]
    words = "--format", "knockout", "--qualify", 2, "--with-field", "--workers", 1, "--json"
    document = json.loads(cli("final", FOLDER, *words, "--out", "cup.db").stdout)
    assert (document["winner"], len(document["standings"])) == ("b", 4)
    assert "exists already" in cli("final", FOLDER, "--out", "cup.db", status=2).stderr
    assert "holds a tournament" in cli("final", "cup.db", status=2).stderr
