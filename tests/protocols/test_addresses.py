import socket
from contextlib import closing

import pytest
import zmq
from zmq.utils import z85

from arena_protocols.tickets import Address, Ticket
from arena_protocols.zmq.connection import Connection
from arena_protocols.zmq.listener import Listener
from arena_protocols.zmq.sockets import resolve

V4 = socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", 0)
V6 = socket.AF_INET6, socket.SOCK_STREAM, 6, "", ("::1", 0, 0, 0)


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known = {"both.test": [V6, V4], "six.test": [V6]}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: known[host])


def test_a_name_with_both_kinds_of_address_takes_ipv4():
    assert resolve(Address("both.test", 7)) == Address("127.0.0.1", 7)
    assert resolve(Address("six.test", 7)) == Address("[::1]", 7)


def test_a_name_with_only_an_ipv6_address_is_served_and_reached():
    try:
        with socket.socket(socket.AF_INET6) as probe:
            probe.bind(("::1", 0))
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    (public, secret), (_, own) = (map(z85.decode, zmq.curve_keypair()) for _ in range(2))
    with closing(Listener(Address("six.test", 0), secret, lambda key: True)) as listener:
        ticket = Ticket(Address("six.test", listener.port), public, own)
        with closing(Connection(ticket)) as connection:
            connection.send(1)
            assert listener.socket.poll(60_000)
            assert listener.receive().payload == b"\x01"
