"""Sampling a game's frames for its replay, and packing them to be stored."""

import zstandard

from arena.game import Game
from arena.records.compression import compress
from arena.records.downsample import Downsampled
from arena.records.view import Frame, View
from arena_protocols.codec import Decoder, encode

_decode_view = Decoder(View)


class FrameSampler(Downsampled[Frame]):
    """An even sample of a game's frames, with the first and the last."""

    def take(self, game: Game) -> int:
        """Keep the present frame. Gives the time at which the next is wanted."""
        return game.time + self.keep(_frame(game))

    def finish(self, game: Game) -> list[Frame]:
        if len(self.items) > 1 and self.items[-1].time == game.time:
            self.items.pop()
        return [*self.items, _frame(game)]


def _frame(game: Game) -> Frame:
    """The scores are copied, since a game may go on changing the list that it handed out."""
    return Frame(game.time, tuple(game.scores()), game.snapshot())


def pack_view(view: View) -> bytes:
    return compress(encode(view))


def unpack_view(packed: bytes) -> View:
    return _decode_view(zstandard.decompress(packed))
