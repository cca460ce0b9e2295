"""Compressing what is stored, with Zstandard."""

import threading

import zstandard

LARGE = 1 << 20
"""From this size on, a higher level pays, since it looks further back."""


class _Compressors(threading.local):
    """Setting a compressor up costs more than a short match does, and threads cannot share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.compress_large = zstandard.ZstdCompressor(level=3).compress


_local = _Compressors()


def compress(data: bytes) -> bytes:
    """One Zstandard frame."""
    return _local.compress(data) if len(data) < LARGE else _local.compress_large(data)
