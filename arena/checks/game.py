"""Whether a game keeps the promises that hosts, replays and viewers rely on."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct, structs

from arena.errors import MismatchError
from arena.hosting.agent_side.driver import setup_decoder
from arena.hosting.agent_side.responder import match_decoder
from arena.match.play import new_game, outcome
from arena.match.replay import replay, walkover_scores
from arena.plans.plan import MatchPlan
from arena.records.frames import unpack_view
from arena.records.results import MatchRecord
from arena.scene import Part
from arena_protocols.agent_messages import Observe
from arena_protocols.codec import ProtocolError, encode


def check_game(plan: MatchPlan, record: MatchRecord) -> None:
    """Replay a match in two games, and vandalise all that one hands out. Raises on a breach."""
    arena, clean, forfeit = new_game(plan)
    abused = new_game(plan)[1]
    _require(math.isfinite(forfeit), "the forfeit is not finite")
    _require(record.actions is not None, "the match is too long to check: set the arena's `brief`")
    assert record.actions is not None
    seats = range(len(plan.seats))
    held: list[tuple[Any, bytes]] = []
    try:
        for seat in seats:
            setup_decoder(arena.name)(encode(clean.setup(seat)))
        steps = zip(
            replay(clean, record.actions, record.walkover),
            replay(abused, record.actions, record.walkover),
            strict=True,
        )
        for (seen, _), (copies, _) in steps:
            for old, as_sent in held:
                _require(encode(old) == as_sent, "a step changed an observation or a snapshot")
            held = [(each, encode(each)) for each in (*seen.values(), clean.snapshot())]
            for seat, observation in seen.items():
                match_decoder(arena.name)(encode(Observe(observation)))
                _require(
                    encode(copies[seat]) == encode(observation),
                    "an observation shares an array with the game, or the game does not repeat",
                )
                _vandalise(copies[seat])
                abused.check(seat, abused.idle(seat))
    except ProtocolError as error:
        raise MismatchError(f"an observation or setup does not fit its type: {error}") from None

    for seat in seats:
        _require(
            outcome(clean, seat, walkover_scores(clean, record))
            == outcome(abused, seat, walkover_scores(abused, record)),
            "changing an observation changed the result",
        )
    view = unpack_view(record.view)
    for index in (0, len(view.frames) // 2, -1):
        scene = arena.draw(view.until(index))
        _require(all(isinstance(part, Part) for part in scene), "draw gave no list of parts")


def _require(holds: bool, breach: str) -> None:
    if not holds:
        raise MismatchError(breach)


def _vandalise(value: Any) -> None:
    for part in list(_parts(value)):
        if isinstance(part, np.ndarray) and part.flags.writeable:
            part[...] = part == 0
        elif isinstance(part, list | dict):
            part.clear()


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, Struct):
        value = structs.astuple(value)
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
