"""A ticket: one string with a server's address, its public key and the holder's secret key."""

import base64
import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from arena_protocols.codec import ProtocolError

KEY_BYTES = 32

_ADDRESS = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", re.ASCII)
_TICKET = re.compile(r"arena://([^/]+)/([\w-]{86})", re.ASCII)


class Address(NamedTuple):
    """A TCP endpoint. An IPv6 host keeps its square brackets."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _ADDRESS.fullmatch(text.strip().removeprefix("tcp://"))
        if not found or int(found[2]) > 65_535:
            raise ProtocolError(f"{text[:80]!r} is not of the form HOST:PORT")
        return cls(found[1], int(found[2]))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Ticket:
    """`arena://HOST:PORT/KEYS`, where KEYS is both keys in URL-safe base64 without padding."""

    address: Address
    server: bytes
    secret: bytes = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """A mail program may have broken the line. The error never repeats the secret."""
        found = _TICKET.fullmatch("".join(text.split()))
        if not found:
            raise ProtocolError(
                "the ticket is not whole: one is arena://HOST:PORT/ and 86 more characters"
            )
        keys = base64.urlsafe_b64decode(found[2] + "==")
        return cls(Address.parse(found[1]), keys[:KEY_BYTES], keys[KEY_BYTES:])

    def text(self) -> str:
        keys = base64.urlsafe_b64encode(self.server + self.secret).decode().rstrip("=")
        return f"arena://{self.address}/{keys}"
