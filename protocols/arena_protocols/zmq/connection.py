"""A client's end of the network: one connection to a server."""

import secrets
import time
from collections.abc import Callable
from itertools import repeat
from typing import Any

import zmq
from zmq.backend import zmq_poll
from zmq.utils import z85
from zmq.utils.monitor import recv_monitor_message

from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.server_messages import FromServer, Part
from arena_protocols.tickets import Ticket
from arena_protocols.zmq.sockets import (
    FRAME,
    NOW,
    ROUTE_BYTES,
    UnreachableError,
    open_socket,
    resolve,
    send_frame,
)

REACH_SECONDS = 4.0
_READABLE = int(zmq.POLLIN)
Readers = dict[int, Callable[[], object]]
"""What to call when a descriptor is readable."""
_decode_from_server: Decoder[FromServer] = Decoder(FromServer)


class DeniedError(Exception):
    """The server does not let this ticket's key in."""


def _has_message(source: zmq.Socket[bytes]) -> bool:
    return bool(zmq_poll([(source, _READABLE)], 0))


class Connection:
    """One connection to a server. It never reconnects by itself, which would hide lost messages.

    Sending and receiving raise `UnreachableError` once it is broken.
    """

    def __init__(self, ticket: Ticket) -> None:
        self._address = ticket.address
        try:
            self._endpoint = resolve(ticket.address)
        except UnreachableError as error:
            raise UnreachableError(f"cannot reach the server at {self._address}: {error}") from None
        dealer = self._socket = open_socket(zmq.Context.instance(), zmq.DEALER, self._endpoint)
        dealer.curve_serverkey, dealer.curve_secretkey = ticket.server, ticket.secret
        dealer.curve_publickey = zmq.curve_public(z85.encode(ticket.secret))
        dealer.routing_id = b"a" + secrets.token_bytes(ROUTE_BYTES)
        dealer.reconnect_ivl, dealer.sndhwm = -1, 0
        self._monitor = dealer.get_monitor_socket(
            zmq.EVENT_ALL & ~(zmq.EVENT_CONNECTED | zmq.EVENT_CONNECT_DELAYED),
            f"inproc://{secrets.token_hex(8)}",
        )
        self._broken = False
        self.readers: Readers = {self._monitor.fileno(): self._check}
        """Attended to while `receive` waits. Callers may add their own."""
        try:
            self._shake_hands()
            self._check()
        except BaseException:
            self.close()
            raise

    def _shake_hands(self) -> None:
        try:
            self._socket.connect(f"tcp://{self._endpoint}")
        except zmq.ZMQError:
            raise UnreachableError(f"{self._address} is not an address") from None
        answered = self._monitor.poll(int(1000 * REACH_SECONDS))
        event = recv_monitor_message(self._monitor)["event"] if answered else None
        if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
            raise DeniedError("the server does not accept this ticket: it is revoked or mistyped")
        if event in (None, zmq.EVENT_CLOSED, zmq.EVENT_CONNECT_RETRIED):
            raise UnreachableError(f"cannot reach the server at {self._address}")
        if event != zmq.EVENT_HANDSHAKE_SUCCEEDED:
            raise UnreachableError(f"what answers at {self._address} is not this ticket's server")

    def send(self, message: object) -> None:
        payload = encode(message)
        try:
            if len(payload) <= FRAME:
                send_frame(self._socket, payload, NOW)
                return
            size = FRAME // 2
            for start in range(0, len(payload), size):
                part = Part(payload[start : start + size], start + size >= len(payload))
                self._socket.send(encode(part), NOW)
        except zmq.Again:
            raise self._lost() from None

    def receive(self, seconds: float) -> FromServer:
        """The server's next message, which must come within `seconds`."""
        deadline, readers, dealer = time.monotonic() + seconds, self.readers, self._socket
        while True:
            # In short waits, since Windows delivers Ctrl-C only between them.
            watched: Any = [*zip(readers, repeat(_READABLE)), (dealer, _READABLE)]
            source: Any
            for source, _ in zmq_poll(watched, 0 if self._broken else 100):
                if source is dealer:
                    try:
                        return _decode_from_server(dealer.recv(NOW))
                    except ProtocolError as error:
                        raise UnreachableError(f"the server is not understood: {error}") from None
                if read := readers.get(source):
                    read()
            if self._broken and not _has_message(dealer):
                raise self._lost()
            if time.monotonic() >= deadline:
                raise UnreachableError(f"the server at {self._address} does not answer")

    def close(self) -> None:
        if not self._socket.closed:
            self._socket.disable_monitor()
            self._monitor.close(linger=0)
            self._socket.close()

    def _check(self) -> None:
        """After the handshake, any event ends the connection. Asking also rearms the descriptor."""
        self._broken = self._broken or _has_message(self._monitor)

    def _lost(self) -> UnreachableError:
        return UnreachableError(f"lost the server at {self._address}")
