"""Tit for tat in a `dilemma` contest, with nothing of Arena's. docs/protocol.md explains it.

pip install pyzmq msgpack
python client.py TICKET
"""

import base64
import os
import sys

import msgpack
import zmq
from zmq.utils import z85

VERSION = 1


def answer(message):
    """The agent. `message` is one of the referee's."""
    if message[0] == "observe":
        return ["act", message[1]["theirs"] or 0]
    if message[0] == "practise":
        return ["practised", None]
    return ["ready"]  # to start and to finish


def dial(ticket):
    address, _, keys = ticket.removeprefix("arena://").partition("/")
    keys = base64.urlsafe_b64decode(keys + "==")
    socket = zmq.Context.instance().socket(zmq.DEALER)
    socket.curve_serverkey, socket.curve_secretkey = keys[:32], keys[32:]
    socket.curve_publickey = zmq.curve_public(z85.encode(keys[32:]))
    socket.routing_id = os.urandom(16).hex().encode()
    socket.linger, socket.reconnect_ivl = 0, -1
    socket.connect(f"tcp://{address}")
    return socket


def play(socket):
    socket.send(msgpack.packb(["connect", VERSION, "tit for tat, first try", False]))
    # The server pings four times a second, so silence means that it has gone.
    while socket.poll(10_000):
        match msgpack.unpackb(socket.recv()):
            case ["question", conversation, message]:
                socket.send(msgpack.packb(["response", conversation, answer(message)]))
            case ["call"]:
                socket.send(msgpack.packb(["present"]))
            case ["result", match, score, fault]:
                print(match, score, fault or "", flush=True)
            case ["refused", reason, _]:
                sys.exit(reason)
    sys.exit("the server does not answer")


if __name__ == "__main__":
    play(dial(sys.argv[1]))
