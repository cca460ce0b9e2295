"""What one real server refuses, while a player that behaves plays on."""

import os
import socket
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import pytest
import zmq
from msgspec import Raw
from zmq.utils import z85

from arena.checks.agent import Verdict
from arena.entrants.source import Source
from arena.entrants.submission import pack
from arena.errors import InputError
from arena_protocols import server_messages as wire
from arena_protocols.agent_messages import VERSION
from arena_protocols.codec import decode, encode
from arena_protocols.tickets import Address, Ticket
from arena_protocols.zmq.listener import FRAME_READ, new_keys
from arena_protocols.zmq.sockets import FRAME
from arena_tournaments.client.connection import Client, RefusedError
from arena_tournaments.server import uploads
from arena_tournaments.server.keys import Holder
from arena_tournaments.server.service import now
from arena_tournaments.store.writer import Store
from tests.processes import eventually
from tests.tournaments.server.contest import Server

SLOW_COOPERATOR = """
import time
from arena import Agent
class Slow(Agent):
    def act(self, observation):
        time.sleep(0.02)
        return 0
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    home = tmp_path_factory.mktemp("refusals")
    words = "dilemma", "tit-for-tat", "--set", "rounds=3", "--seeds", 100_000, "--move-time", 20
    with Server(home, *words) as server:
        (home / "slow.py").write_text(SLOW_COOPERATOR)
        server.start().connect(home / "slow.py", server.invite("good"), "--host", "inline")
        yield server


@pytest.fixture
def server(running):
    """After each test, the good player must still be playing, unharmed."""
    yield running
    line = running.played("good", running.played("good").matches + 1)
    assert (line.score, line.faults) == (9, {})
    assert "Traceback" not in running.process.said()


@pytest.fixture
def dial():
    """Opens a bare socket with a ticket."""
    with zmq.Context() as context, ExitStack() as stack:

        def dial(text, route=None, curve=True, **options):
            ticket, dealer = Ticket.parse(text), stack.enter_context(context.socket(zmq.DEALER))
            if curve:
                dealer.curve_serverkey, dealer.curve_secretkey = ticket.server, ticket.secret
                dealer.curve_publickey = zmq.curve_public(z85.encode(ticket.secret))
            dealer.routing_id = route or new_keys()[0].hex().encode()
            dealer.linger, dealer.rcvtimeo, dealer.reconnect_ivl = 0, 30_000, -1
            for name, value in options.items():
                setattr(dealer, name, value)
            dealer.connect(f"tcp://{ticket.address}")
            return dealer

        yield dial


def heard(dealer, *kinds):
    while (message := decode(dealer.recv()))[0] not in kinds:
        pass
    return message


def refusal(dealer, *frames):
    dealer.send_multipart([each if isinstance(each, bytes) else encode(each) for each in frames])
    kind, reason, *_ = heard(dealer, "refused", "reply")
    assert kind == "refused"
    return reason


def test_nobody_gets_in_without_a_ticket(server, cli, dial):
    real = Ticket.parse(server.invite("real"))
    forged = replace(real, secret=new_keys()[1]).text()
    assert "does not accept this ticket" in cli("standings", "--ticket", forged, status=1).stderr
    foreign = replace(real, server=new_keys()[0]).text()
    assert "not this ticket's server" in cli("standings", "--ticket", foreign, status=1).stderr
    assert "not whole" in cli("standings", "--ticket", real.text()[:-1], status=2).stderr
    assert "--ticket" in cli("submit", "defector", status=2).stderr

    plain = dial(real.text(), curve=False)
    with suppress(zmq.Again):  # it may have been turned away already
        plain.send(encode(["standings", VERSION]), zmq.NOBLOCK)
    assert not plain.poll(300)


def test_a_revoked_ticket_stops_working_at_once(server, cli, dial):
    ticket = server.invite("gone")
    assert "has a ticket already" in cli("invite", "gone", "--dir", server.folder, status=2).stderr
    playing = dial(ticket)
    playing.send(encode(["connect", VERSION, "x"]))
    heard(playing, "reply")
    with Client(ticket) as client:
        cli("revoke", "gone", "--dir", server.folder)
        with pytest.raises(RefusedError, match="revoked"):
            client.standings()
    assert "revoked" in heard(playing, "refused")[1]
    assert "revoked" in cli("submit", "defector", "--ticket", ticket, status=1).stderr
    cli("standings", "--ticket", server.invite("gone"))


def test_a_ticket_cannot_take_the_name_of_the_servers_own_entrant(server, cli):
    assert "own entrants" in cli("invite", "tit-for-tat", "--dir", server.folder, status=2).stderr


def test_a_spectator_cannot_enter(server, cli, dial):
    ticket = server.invite("audience", spectator=True)
    assert "spectator" in cli("submit", "defector", "--ticket", ticket, status=1).stderr
    dealer = dial(ticket)
    assert "spectator" in refusal(dealer, ["submit", VERSION, "agent.py:", {}, b""])
    assert "spectator" in refusal(dealer, ["connect", VERSION, "x"])
    assert "spectator" in refusal(dealer, ["part", b"x", False])


def test_a_move_for_anothers_seat_is_refused(server, dial):
    dealer = dial(server.invite("meddler"))
    first = server.count()
    while server.count() < first + 2:
        for conversation in range(max(1, first - 2), first + 8):
            assert "not yours" in refusal(dealer, ["response", conversation, ["act", 1]])
        dealer.poll(40)


def test_what_is_no_valid_message_gets_a_reason(server, dial):
    ticket = server.invite("babbler")
    dealer = dial(ticket)
    assert "version 1 of the protocol, not 99" in refusal(dealer, ["about", 99])
    assert "not 2" in refusal(dealer, ["newfangled", 2, {"a": 1}])
    for garbage in (b"", b"\xc1\xff", b"\x91" * 100_000, ["match", VERSION, "x"], {"a": 1}, [7]):
        assert "not a valid message" in refusal(dealer, garbage)
    assert "at most 524,288 bytes" in refusal(dealer, bytes(FRAME + 1))
    assert "one frame" in refusal(dealer, *[bytes(60_000)] * 100)
    assert "routing id" in refusal(dial(ticket, route=b"short"), ["about", VERSION])
    assert "no match number 999999" in refusal(dealer, ["match", VERSION, 999_999])

    for _ in range(65 * 4):
        dealer.send(encode(["part", bytes(FRAME // 2), False]))
    assert "65 MiB" in refusal(dealer, ["part", b"x", False])
    dealer.send(bytes(FRAME_READ + 1))
    eventually(lambda: not dealer.poll(10, zmq.POLLOUT), 10)


def test_a_message_of_too_many_frames_is_cut_off_and_many_whole_ones_are_not(server, dial):
    ticket = server.invite("long-winded", spectator=True)
    steady = dial(ticket)
    for _ in range(250):  # 125 MiB
        assert "not a valid message" in refusal(steady, bytes(FRAME))

    # ZeroMQ sends nothing until the last frame, and then all of them, from this one buffer.
    endless, piece = dial(ticket), zmq.Frame(bytes(FRAME))
    endless.send_multipart([piece] * 8_192, copy=False)
    eventually(lambda: "message does not end" in server.process.said())
    eventually(lambda: not endless.poll(10, zmq.POLLOUT), 10)
    assert "not a valid message" in refusal(steady, b"")


def test_a_flood_of_uploads_is_limited(server, dial):
    ticket = server.invite("uploader")
    # Large enough to travel in parts.
    _, outside = pack("x", {"../agent.py": b"", "noise": os.urandom(FRAME)})
    upload = wire.Submit(VERSION, "agent.py:", Raw(encode({})), outside)
    with Client(ticket) as client, pytest.raises(RefusedError, match="outside its folder"):
        client.ask(upload, Verdict)
    dealer = dial(ticket)
    for number in range(4):
        dealer.send(encode(["connect", VERSION, f"agent {number}"]))
        heard(dealer, "reply")
    reasons = [refusal(dealer, ["submit", VERSION, "agent.py:", {}, b""]) for _ in range(3)]
    assert all("too many new agents. Try again in" in reason for reason in reasons)


def test_one_players_uploads_are_limited_in_all(contest, monkeypatch):
    server = contest("dilemma", "--no-field")
    monkeypatch.setattr(uploads, "MOST_STORED", 2 << 20)
    with Store(server.folder) as store:
        first = Source("submission", "agent.py:", "hash of the first")
        store.enter("hoarder", first, {}, {first.content: bytes(1 << 20)})
        store.withdraw("hoarder")
        taker = uploads.Uploads(server.folder, store.settings().conditions)
    upload = wire.Submit(VERSION, "agent.py:", Raw(encode({})), bytes((1 << 20) + 1))
    with pytest.raises(InputError, match="your uploads are over 2 MiB"):
        taker.submit(Holder("hoarder", False), upload, now())
    other = server.invite("another")  # this one gets as far as its check
    with Client(other) as client, pytest.raises(RefusedError, match="is damaged"):
        client.ask(upload, Verdict)


def test_a_flood_of_requests_is_limited_and_starves_nobody(server, dial):
    dealer = dial(server.invite("flooder"))
    with Client(server.invite("patient")) as client:
        for _ in range(10):
            for _ in range(300):
                dealer.send(encode(["entrant", VERSION, "good"]))
            assert client.standings().standings
    assert "too many requests" in heard(dealer, "refused")[1]


def test_a_stalled_spectator_is_not_queued_for(server, dial):
    ticket = server.invite("stalled", spectator=True)
    dealer = dial(ticket, rcvhwm=1, rcvbuf=4096)
    status = Path(f"/proc/{server.process.pid}/status")

    def resident_after(requests):
        for _ in range(requests):
            dealer.send(encode(["state", VERSION]))
        server.played("good", server.played("good").matches + 3)
        return int(status.read_text().partition("VmRSS:")[2].split()[0])

    before = resident_after(5_000)
    assert resident_after(40_000) - before < 2_000  # kB; the answers alone would be far more


def test_a_server_that_does_not_confine_takes_no_uploads(contest, cli):
    server = contest("dilemma", "--no-field", "--host", "process")
    said = cli("submit", "defector", "--ticket", server.invite("ann"), status=1).stderr
    assert "takes no uploads" in said


def test_a_server_that_never_answers_is_given_up(cli, monkeypatch):
    monkeypatch.setattr("arena_protocols.zmq.connection.REACH_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        ticket = Ticket(Address(*mute.getsockname()), *new_keys()).text()
        assert "cannot reach" in cli("connect", "defector", "--ticket", ticket, status=1).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--format", "evolution"], "round-robin or solo"),
        (["--bind", "nowhere"], "HOST:PORT"),
        (["--bind", "0.0.0.0:0"], "--address"),
        (["--seats", 3], "2 seats"),
    ],
)
def test_bad_options_are_named(cli, words, message):
    assert message in cli("serve", "dilemma", "--dir", "d", *words, status=2).stderr
    assert "no server has run" in cli("invite", "ann", "--dir", "elsewhere", status=2).stderr
