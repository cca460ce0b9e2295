"""The agent's messages as JSON objects, one to a line, for programs.

The object has the message's name under `type`, and its fields under their own names. Arrays are
nested lists. JSON has no NaN or infinity, so they are sent as null.
"""

import typing
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from arena_protocols.agent_messages import Answer, Message
from arena_protocols.codec import ProtocolError

SEEDS = 2**53
"""Seeds are below this, so that a language with only doubles reads them exactly."""


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent")


def _with_names(kind: type[Message]) -> type[msgspec.Struct]:
    fields = [(field.name, field.type) for field in structs.fields(kind)]
    tag = kind.__struct_config__.tag
    return msgspec.defstruct(kind.__name__, fields, tag=tag, tag_field="type")


_ANSWERS: dict[Any, Any] = {_with_names(kind): kind for kind in typing.get_args(Answer)}
_NAMES = [kind.__struct_config__.tag for kind in _ANSWERS]
_encode = msgspec.json.Encoder(enc_hook=_plain).encode
_decode_answer = msgspec.json.Decoder(typing.Union[*_ANSWERS]).decode


def encode_line(message: Message, **fields: object) -> bytes:
    """Give a message's line. `fields` are added to its own, or replace them."""
    name = message.__struct_config__.tag
    return _encode({"type": name, **structs.asdict(message), **fields}) + b"\n"


def decode_line(line: bytes) -> Answer | None:
    """Give the answer on a line, or None if it is some other output.

    An object that has an answer's `type` but not its fields is a `ProtocolError`.
    """
    try:
        named = _decode_answer(line)
    except (ValueError, RecursionError) as error:
        if _names_an_answer(line):
            raise ProtocolError(str(error)) from None
        return None
    answer: Answer = _ANSWERS[type(named)](*structs.astuple(named))
    return answer


def _names_an_answer(line: bytes) -> bool:
    try:
        value = msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict) and value.get("type") in _NAMES
