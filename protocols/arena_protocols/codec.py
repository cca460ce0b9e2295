"""MessagePack, with numpy arrays as extension type 1.

An array's payload is two ASCII bytes for its element type (`f8`, `i4`, `b1`, ...), one byte for
the number of axes, a little-endian uint32 per axis, and the little-endian elements in row order.
"""

import math
import struct
from functools import lru_cache
from typing import Any, Generic, TypeVar, overload

import msgspec
import numpy as np

T = TypeVar("T")

ARRAY = 1
_ELEMENTS = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")


class ProtocolError(Exception):
    """Bytes that are not a valid message, or a value that no message can carry."""


@lru_cache(maxsize=4096)
def _header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    element = dtype.str[1:]
    if element not in _ELEMENTS or dtype.str[0] == ">":
        raise TypeError(f"an array of {dtype} cannot be sent")
    return struct.pack(f"<2sB{len(shape)}I", element.encode(), len(shape), *shape)


@lru_cache(maxsize=4096)
def _layout(header: bytes) -> tuple[np.dtype[Any], tuple[int, ...], int]:
    """The element type, the shape, and the size of the whole payload."""
    element = header[:2].decode("latin-1")
    if element not in _ELEMENTS:
        raise ValueError(f"{element!r} is not an element type of arrays")
    dtype, shape = np.dtype("<" + element), struct.unpack(f"<{header[2]}I", header[3:])
    return dtype, shape, len(header) + math.prod(shape) * dtype.itemsize


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return msgspec.msgpack.Ext(ARRAY, _header(value.dtype, value.shape) + value.tobytes())
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent")


def _unpack(code: int, payload: memoryview) -> Any:
    if code != ARRAY:
        raise ValueError(f"extension type {code} is not an array")
    start = 3 + 4 * payload[2]
    dtype, shape, size = _layout(payload[:start].tobytes())
    if len(payload) != size:
        raise ValueError(f"an array of shape {shape} does not fill its {len(payload)} bytes")
    # The copy is aligned, writable and independent of the frame.
    return np.ndarray(shape, dtype, payload, start).copy()


_encoder = msgspec.msgpack.Encoder(enc_hook=_pack)


def encode(value: object) -> bytes:
    """Turn a message, or any plain data with numpy values in it, into bytes."""
    try:
        return _encoder.encode(value)
    except (TypeError, ValueError, OverflowError, RecursionError, struct.error) as error:
        raise ProtocolError(str(error)) from None


class Decoder(Generic[T]):
    """Reads values of one type. Any bytes give such a value or a `ProtocolError`."""

    @overload
    def __init__(self, kind: type[T]) -> None: ...
    @overload
    def __init__(self: "Decoder[Any]", kind: Any = ...) -> None: ...
    def __init__(self, kind: Any = Any) -> None:
        self._decode = msgspec.msgpack.Decoder(kind, ext_hook=_unpack).decode

    def __call__(self, data: bytes | bytearray | memoryview | msgspec.Raw) -> T:
        try:
            value: T = self._decode(data)
        except (
            ValueError,
            TypeError,
            IndexError,
            OverflowError,
            RecursionError,
            struct.error,
        ) as error:
            raise ProtocolError(str(error)) from None
        return value


decode: Decoder[Any] = Decoder()
"""Reads plain data, whatever its type."""
