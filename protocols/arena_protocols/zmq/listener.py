"""A server's end of the network: it admits known keys, and says who sent each message."""

from collections.abc import Callable
from typing import Any, NamedTuple

import zmq
from msgspec import Struct
from zmq.utils import z85

from arena_protocols.codec import encode
from arena_protocols.server_messages import Ping
from arena_protocols.tickets import Address
from arena_protocols.zmq.buffer_limit import BufferLimit
from arena_protocols.zmq.sockets import (
    FRAME,
    NOW,
    UnreachableError,
    open_socket,
    resolve,
    send_frame,
)

FRAME_READ = 4 * FRAME
"""Up to this size a frame is refused with a reason. Past it, ZeroMQ drops the connection."""
QUEUED = 32
"""The messages that may wait on one of a server's connections, each way."""

_DOMAIN = "arena"
_MORE = int(zmq.NOBLOCK | zmq.SNDMORE)


def new_keys() -> tuple[bytes, bytes]:
    """A public key and its secret."""
    public, secret = zmq.curve_keypair()
    return z85.decode(public), z85.decode(secret)


class Arrival(Struct, gc=False):
    """A message, with where replies go and the key that CURVE proved its sender to hold."""

    route: bytes
    key: str
    """In Z85. Unlike the route, which the client chooses, this is an identity."""
    payload: bytes
    single: bool
    """False if more frames followed, which have been dropped."""


class _KeyCheck(NamedTuple):
    callback: Callable[[str, bytes], bool]


class Listener:
    """A ROUTER that never blocks. `admits` is asked about each new key, in another thread."""

    def __init__(self, bind: Address, secret: bytes, admits: Callable[[str], bool]) -> None:
        from zmq.auth.thread import ThreadAuthenticator

        bind = resolve(bind)
        self._context: zmq.Context[Any] = zmq.Context()
        self._authenticator = ThreadAuthenticator(self._context)
        self._authenticator.start()
        key_check = _KeyCheck(lambda domain, key: admits(key.decode()))
        self._authenticator.configure_curve_callback(_DOMAIN, key_check)

        router = self.socket = open_socket(self._context, zmq.ROUTER, bind)
        router.curve_server, router.curve_secretkey = True, secret
        router.zap_domain, router.handshake_ivl = _DOMAIN.encode(), 10_000
        router.set(zmq.ZAP_ENFORCE_DOMAIN, 1)  # with no authenticator, nobody gets in
        router.router_mandatory = True
        router.maxmsgsize, router.backlog = FRAME_READ, 1024
        router.sndhwm = router.rcvhwm = QUEUED
        self.buffer_limit = BufferLimit(router)
        try:
            router.bind(f"tcp://{bind}")
        except (OSError, zmq.ZMQError) as error:
            self.close()
            raise UnreachableError(error.strerror) from None
        self.port = Address.parse(router.getsockopt_string(zmq.LAST_ENDPOINT)).port

    def receive(self) -> Arrival | None:
        """The next message, taking the connections in turn."""
        router = self.socket
        try:
            route, frame = router.recv(NOW), router.recv(copy=False)
        except zmq.Again:
            return None
        self.buffer_limit.count(last := frame)
        while last.more:
            self.buffer_limit.count(last := router.recv(copy=False))
        key: Any = frame.get("User-Id")
        return Arrival(route, key, frame.bytes, last is frame)

    def send(self, route: bytes, message: object) -> bool:
        """False if the client has gone, or has left so much unread that this was dropped."""
        payload = encode(message)
        try:
            send_frame(self.socket, route, _MORE)
        except zmq.ZMQError:
            return False
        send_frame(self.socket, payload, NOW)
        return True

    def ping(self, route: bytes) -> bool:
        """False only if the client has gone. One that is slow to read is still there."""
        try:
            self.socket.send_multipart([route, encode(Ping())], NOW)
        except zmq.ZMQError as error:
            return isinstance(error, zmq.Again)
        return True

    def close(self) -> None:
        self.buffer_limit.close()
        self.socket.close(linger=200)
        self._authenticator.stop()
        self._context.term()
