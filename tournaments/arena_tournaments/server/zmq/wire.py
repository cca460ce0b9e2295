"""From a client's bytes to its message, and from what came of that to a reply or a refusal."""

import logging
from collections.abc import Callable
from typing import Any

from msgspec import Raw

from arena import limits
from arena.errors import InputError, StoppedError
from arena.text import one_line
from arena_protocols import server_messages
from arena_protocols.agent_messages import VERSION
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.server_messages import Refused, Reply
from arena_tournaments.server.service import RefusalError

_decode: Decoder[server_messages.FromClient] = Decoder(server_messages.FromClient)
_decode_heading = Decoder(server_messages.Heading)

log = logging.getLogger("arena.server")


def parse(payload: bytes) -> server_messages.FromClient:
    """Another version of the protocol is told so, even where its message cannot be read."""
    try:
        message = _decode(payload)
        version = message.version if isinstance(message, server_messages.Request) else VERSION
    except ProtocolError as error:
        garbage = RefusalError(f"not a valid message: {one_line(str(error), limits.REASON)}")
        try:
            heading = _decode_heading(payload)
        except ProtocolError:
            raise garbage from None
        if (version := heading.version) == VERSION or heading.name == "response":
            raise garbage from None
    if version != VERSION:
        raise RefusalError(
            f"this server speaks version {VERSION} of the protocol, not {version}. "
            "Install the same version of Arena as the organiser."
        )
    return message


def reply(value: object) -> Reply:
    return Reply(Raw(encode(value)))


def attempt(job: Callable[[], Any]) -> Any:
    """What the job gives, or a refusal. An unforeseen error is for the organiser's eyes only."""
    try:
        return job()
    except RefusalError as refusal:
        return Refused(str(refusal), refusal.later)
    except (InputError, StoppedError, ProtocolError) as error:
        return Refused(str(error))
    except Exception:
        log.exception("A request failed.")
        return Refused("the server failed to answer. Its log says why.")
