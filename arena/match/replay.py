"""Stepping a game through recorded actions, and verifying a record against the rules."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.entrants.source import Fetch
from arena.errors import IllegalActionError, MismatchError
from arena.game import Game
from arena.hosting.hosts import Hosts
from arena.match.play import final_score, match_digest, new_game, outcome, play
from arena.plans.conditions import Host
from arena.plans.plan import decode_plan, with_host
from arena.records.action_log import ActionLog, Actions, read_actions
from arena.records.results import MatchRecord
from arena_protocols.codec import ProtocolError


def replay(
    game: Game, kept: bytes, walkover: bool = False
) -> Iterator[tuple[Mapping[int, Any], Actions]]:
    """Step `game` through recorded actions. Yields each step's observations and actions first."""
    try:
        for number, recorded in enumerate(read_actions(kept), 1):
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
    if not walkover and game.observe():
        raise MismatchError("its actions end before the game does")


def walkover_scores(game: Game, record: MatchRecord) -> Sequence[float] | None:
    """The scores that `game`, once replayed, gives for a match that a fault ended early."""
    if not record.walkover:
        return None
    faults = (seat.fault for seat in record.seats)
    faulted = {seat for seat, fault in enumerate(faults) if fault and fault.stage != "finish"}
    if not faulted or (scores := game.walkover(faulted)) is None:
        raise MismatchError("its faults do not end the game")
    return scores


def verify(record: MatchRecord, hosts: Hosts, fetch: Fetch, host: Host = "auto") -> None:
    """Raise `MismatchError` unless the rules give this record.

    Where only the actions' hash was kept, the agents play again in `host`.
    """
    try:
        plan = with_host(decode_plan(record.plan), host)
    except ProtocolError as error:
        raise MismatchError(f"its plan is damaged: {error}") from None
    planned = [(seat.entrant.number, seat.entrant.label) for seat in plan.seats]
    place = (plan.id, plan.trial, plan.point, planned)
    seated = [(seat.entrant, seat.label) for seat in record.seats]
    if place != (record.id, record.trial, record.point, seated):
        raise MismatchError("it is not the match that its plan describes")

    results: list[tuple[float, dict[str, float]]]
    if record.actions is None:
        again = play(plan, hosts, fetch)
        actions_hash, results = again.actions_hash, [(seat.score, {}) for seat in again.seats]
    else:
        _, game, forfeit = new_game(plan)
        action_log = ActionLog()
        for _, actions in replay(game, record.actions, record.walkover):
            action_log.add(actions)
        actions_hash, results = action_log.finish()[0], []
        for index, seat in enumerate(record.seats):
            own = outcome(game, index, walkover_scores(game, record))
            results.append((final_score(own.score, seat.fault is not None, forfeit), own.metrics))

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
