"""What both ends of a connection share: the socket's options, and the size of a frame."""

import socket
from typing import Any

import zmq

from arena_protocols.tickets import Address

FRAME = 1 << 19
"""The most that a client sends at once. A larger message goes in parts."""
ROUTE_BYTES = 16
"""Anyone can claim the routing id of a client that has left, so it must be too long to guess."""
NOW = int(zmq.NOBLOCK)
"""Flags are plain numbers, since arithmetic on pyzmq's enums costs more than a system call."""
send_frame = zmq.backend.Socket.send


class UnreachableError(Exception):
    """The other end cannot be reached, or has gone."""


def resolve(address: Address) -> Address:
    """The address with a number for its host: IPv4 if the name has one, and otherwise IPv6."""
    if address.host.startswith("["):
        return address
    try:
        found = socket.getaddrinfo(address.host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UnreachableError(f"no host is called {address.host}") from None
    family, *_, place = min(found, key=lambda each: each[0] != socket.AF_INET)
    host = str(place[0])
    return Address(host if family == socket.AF_INET else f"[{host}]", address.port)


def open_socket(context: zmq.Context[Any], kind: int, address: Address) -> zmq.Socket[bytes]:
    """TCP finds dead peers for us. ZeroMQ's heartbeats would cut off a slow, large message."""
    made: zmq.Socket[bytes] = context.socket(kind)
    made.linger = 0
    made.ipv6 = address.host.startswith("[")
    made.tcp_keepalive, made.tcp_keepalive_cnt = 1, 3
    made.tcp_keepalive_idle, made.tcp_keepalive_intvl = 5, 3
    made.tcp_maxrt = 20_000
    return made
