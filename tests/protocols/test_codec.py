import contextlib
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from arena_protocols.agent_messages import Act, Answer, Failed, Message, Noted, Practised, Ready
from arena_protocols.codec import Decoder, ProtocolError, decode, encode
from arena_protocols.framing import FrameReader, frame

decode_answer = Decoder(Answer)

ELEMENTS = st.sampled_from(["?", "i1", "u2", "i4", "i8", "f4", "f8"])
VALID = [
    Act({"move": np.arange(6).reshape(2, 3), "why": [1.5, None, "é"]}),
    Noted([("x", 1.0), ("y", np.ones(3))]),
    Failed("crash", "no"),
    Practised(b"abc"),
    Ready(),
]


def test_an_array_has_the_documented_bytes():
    payload = b"i2" + bytes([2]) + struct.pack("<II", 1, 2) + struct.pack("<hh", 7, -1)
    expected = b"\x92\xa3act" + bytes([0xC7, len(payload), 1]) + payload
    assert encode(Act(np.array([[7, -1]], np.int16))) == expected


@given(arrays.arrays(ELEMENTS, arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_come_back_equal_and_writable(array):
    for sent in (array, array.T):
        received = decode(encode(sent))
        np.testing.assert_array_equal(received, sent, strict=True)
        assert received.flags.writeable


@pytest.mark.parametrize("value", [object(), np.array(["a"]), np.array([None]), 2**70, 1j])
def test_what_cannot_travel_is_a_clean_error(value):
    with pytest.raises(ProtocolError):
        encode(Act(value))


def assert_message_or_clean_error(data):
    with contextlib.suppress(ProtocolError):
        assert isinstance(decode_answer(data), Message)


@settings(max_examples=400)
@given(st.sampled_from([b"", b"\x92\xa3act", b"\x92\xa5noted"]), st.binary(max_size=40))
def test_any_bytes_give_a_message_or_a_clean_error(start, rest):
    assert_message_or_clean_error(start + rest)


@settings(max_examples=400)
@given(st.sampled_from(VALID), st.lists(st.tuples(st.integers(0), st.integers(0, 255)), max_size=3))
def test_so_does_any_damaged_message(message, changes):
    data = bytearray(encode(message))
    for place, byte in changes:
        data[place % len(data)] = byte
    assert_message_or_clean_error(bytes(data))


@pytest.mark.parametrize(
    "action",
    [
        b"\x91" * 100_000 + b"\x00",
        b"\xdd\xff\xff\xff\xff",
        b"\xc7\x0b\x01f8\x02" + b"\xff" * 8,
        b"\xc7\x0f\x01O8\x01\x01\x00\x00\x00" + bytes(8),
        b"\xc7\x00\x01",
        b"\x81\x80\x00",
    ],
    ids=["deep", "long list", "huge array", "objects", "no header", "map as key"],
)
def test_hostile_actions_are_refused(action):
    with pytest.raises(ProtocolError):
        decode_answer(b"\x92\xa3act" + action)


@given(st.lists(st.binary(max_size=20)), st.integers(1, 30))
def test_frames_survive_any_cutting_of_the_stream(payloads, size):
    stream, frames = b"".join(map(frame, payloads)), FrameReader()
    pieces = [stream[start : start + size] for start in range(0, len(stream), size)]
    assert [payload for piece in pieces for payload in frames.feed(piece)] == payloads


def test_a_huge_frame_is_refused_from_its_header():
    with pytest.raises(ProtocolError, match="101 bytes is over 100"):
        FrameReader(100).feed((101).to_bytes(4))
