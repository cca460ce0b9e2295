"""Compressing what is stored, with Zstandard."""

import threading

import zstandard


class _Compressors(threading.local):
    """Setting a compressor up costs more than a short match does, and threads cannot share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress


_local = _Compressors()


def compress(data: bytes) -> bytes:
    """One Zstandard frame."""
    return _local.compress(data)
