"""Going through a recorded match again: to verify it, or to debug one of its agents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import structs

from arena.actions import show
from arena.errors import IllegalActionError, InputError
from arena.game import Game
from arena.hosting.hosts import Hosts
from arena.hosting.switchboard import Switchboard
from arena.plans import Host, MatchPlan, decode_plan
from arena.playing import match_digest, new_game, outcome, play, start_players
from arena.recording import Actions, Tape, read_tape
from arena.records import MatchRecord, SeatResult
from arena.referee import decide
from arena.sources import Fetch
from arena_protocols.codec import ProtocolError, encode


class MismatchError(Exception):
    """A record is not what its plan and the rules give."""


def replay(game: Game, kept: bytes) -> Iterator[tuple[Mapping[int, Any], Actions]]:
    """Step `game` through recorded actions. Yields each step's observations and actions first."""
    try:
        for number, recorded in enumerate(read_tape(kept), 1):
            observations = game.observe()
            if observations.keys() != recorded.keys():
                raise MismatchError(f"step {number} has actions for the wrong seats")
            try:
                actions = {seat: game.check(seat, recorded[seat]) for seat in observations}
            except IllegalActionError as error:
                raise MismatchError(f"step {number}: {error}") from None
            yield observations, actions
            game.step(actions)
    except ProtocolError as error:
        raise MismatchError(f"its actions are damaged: {error}") from None
    if game.observe():
        raise MismatchError("its actions end before the game does")


def verify(record: MatchRecord, hosts: Hosts, fetch: Fetch, host: Host = "auto") -> None:
    """Raise `MismatchError` unless the rules give this record.

    Where only the actions' hash was kept, the agents play again in `host`.
    """
    try:
        plan = _hosted(decode_plan(record.plan), host)
    except ProtocolError as error:
        raise MismatchError(f"its plan is damaged: {error}") from None
    planned = [(seat.entrant.number, seat.entrant.label) for seat in plan.seats]
    place = (plan.id, plan.round, plan.position, plan.trial, plan.point, planned)
    seated = [(seat.entrant, seat.label) for seat in record.seats]
    if place != (record.id, record.round, record.position, record.trial, record.point, seated):
        raise MismatchError("it is not the match that its plan describes")

    results: list[tuple[float, dict[str, float]]]
    if record.actions is None:
        again = play(plan, hosts, fetch)
        actions_hash, results = again.actions_hash, [(seat.score, {}) for seat in again.seats]
    else:
        _, game, forfeit = new_game(plan)
        tape = Tape()
        for _, actions in replay(game, record.actions):
            tape.add(actions)
        actions_hash, results = tape.finish()[0], []
        for index, seat in enumerate(record.seats):
            own = outcome(game, index)
            results.append((min(own.score, forfeit) if seat.fault else own.score, own.metrics))

    if actions_hash != record.actions_hash:
        raise MismatchError("its actions are not those that were played")
    for seat, (score, metrics) in zip(record.seats, results, strict=True):
        stored = {"score": seat.score} | {name: seat.metrics.get(name) for name in metrics}
        for name, value in ({"score": score} | metrics).items():
            if stored[name] != value:
                raise MismatchError(
                    f"{seat.label} has {name} {stored[name]}; the rules give {value}"
                )
    if match_digest(plan, actions_hash, record.seats) != record.digest:
        raise MismatchError("its digest does not fit its results")


@dataclass(frozen=True)
class Rerun:
    """What one agent did when it was run again."""

    result: SeatResult
    change: str | None = None
    """Its first move that differs from the record."""
    crash: BaseException | None = None
    """Its exception, if it ran inline."""


def debug(record: MatchRecord, seat: int, hosts: Hosts, fetch: Fetch, host: Host = "auto") -> Rerun:
    """Run one seat's agent on what it saw."""
    plan = _hosted(decode_plan(record.plan), host)
    if record.actions is None:
        return Rerun(play(plan, hosts, fetch).seats[seat])
    _, game, _ = new_game(plan)
    change = None
    with Switchboard() as board:
        start_players(plan, game, board, hosts, fetch, only=[seat])
        player = board.players[seat]
        try:
            for observations, recorded in replay(game, record.actions):
                if seat in observations and player.fault is None:
                    action = decide(game, board, {seat: observations[seat]})[seat]
                    if not (change or player.fault) and encode(action) != encode(recorded[seat]):
                        was = show(recorded[seat])
                        change = f"move {player.moves}: it played {show(action)}, not {was}"
        except MismatchError as error:
            raise InputError(f"match {record.id} cannot be replayed: {error}") from None
        board.tell({seat: outcome(game, seat)}, "finish")
    result = structs.replace(record.seats[seat], fault=player.fault, log=player.log.text())
    return Rerun(result, change, player.crash)


def _hosted(plan: MatchPlan, host: Host) -> MatchPlan:
    """A results file may be a stranger's, so it does not get to choose the host."""
    return structs.replace(plan, conditions=structs.replace(plan.conditions, host=host))
