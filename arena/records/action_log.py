"""A match's actions, which are hashed, bounded and compressed as they come."""

import hashlib
import io
from collections.abc import Iterator, Mapping
from typing import Any

import zstandard

from arena import limits
from arena.game import Game
from arena.records.compression import compress
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.framing import CHUNK, FrameReader, frame

Actions = dict[int, Any]
"""One step's checked actions by seat."""

STEPS_PER_CHUNK = 64
"""Part of the stored format, since the hash is over the chunks."""
COMPRESSED_TOGETHER = 8 * limits.MIB
"""A table that changes little from step to step is stored afresh after this many bytes."""

_decode_chunk = Decoder(list[Actions])


class ActionLog:
    """Hashes all actions, and keeps them too while they fit the limit.

    If a `game` is given, what is kept is its abridged form. The hash is always of the whole.
    """

    def __init__(self, game: Game | None = None) -> None:
        self._abridge = game.abridge if game and type(game).abridge is not Game.abridge else None
        self._abridged: list[Mapping[int, Any]] = []
        self._steps: list[Actions] = []
        self._hash = hashlib.sha256()
        self._raw = bytearray()
        self._kept: bytearray | None = bytearray()

    def add(self, actions: Actions) -> None:
        """Add a step's actions, before the game takes the step."""
        self._steps.append(actions)
        if self._abridge and self._kept is not None:
            self._abridged.append(self._abridge(actions))
        if len(self._steps) == STEPS_PER_CHUNK:
            self._flush(at=COMPRESSED_TOGETHER)

    def finish(self) -> tuple[bytes, bytes | None]:
        """The hash, and the compressed actions if they were kept."""
        self._flush(at=0)
        return self._hash.digest(), None if self._kept is None else bytes(self._kept)

    def _flush(self, at: int) -> None:
        chunk = frame(encode(self._steps))
        self._steps.clear()
        self._hash.update(chunk)
        if self._kept is not None:
            self._raw += frame(encode(self._abridged)) if self._abridge else chunk
            self._abridged.clear()
            if len(self._raw) >= at:
                self._kept += compress(bytes(self._raw))
                self._raw.clear()
                if len(self._kept) > limits.ACTIONS_KEPT:
                    self._kept = None


def read_actions(kept: bytes) -> Iterator[Actions]:
    """The steps that an `ActionLog` kept."""
    frames = FrameReader()
    try:
        reader = zstandard.ZstdDecompressor().stream_reader(
            io.BytesIO(kept), read_across_frames=True
        )
        while data := reader.read(CHUNK):
            for chunk in frames.feed(data):
                yield from _decode_chunk(chunk)
    except zstandard.ZstdError as error:
        raise ProtocolError(str(error)) from None
