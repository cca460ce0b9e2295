"""Running one agent again on what it saw in a recorded match."""

from dataclasses import dataclass

from msgspec import structs

from arena.entrants.source import Fetch
from arena.errors import InputError, MismatchError
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.match.play import new_game, outcome, play, start_players
from arena.match.referee import decide
from arena.match.replay import replay, walkover_scores
from arena.plans.conditions import Host
from arena.plans.plan import decode_plan, with_host
from arena.records.results import MatchRecord, SeatResult
from arena.text import show
from arena_protocols.codec import encode


@dataclass(frozen=True)
class Rerun:
    """What one agent did when it was run again."""

    result: SeatResult
    change: str | None = None
    """Its first move that differs from the record."""
    crash: BaseException | None = None
    """Its exception, if it ran inline."""


def seat_to_debug(record: MatchRecord, label: str) -> int | None:
    """Give an entrant's first seat that faulted, or else its first, if it had one."""
    seats = [index for index, seat in enumerate(record.seats) if seat.label == label]
    return min(seats, key=lambda index: not record.seats[index].fault, default=None)


def debug(record: MatchRecord, seat: int, hosts: Hosts, fetch: Fetch, host: Host = "auto") -> Rerun:
    """Run one seat's agent on what it saw."""
    plan = with_host(decode_plan(record.plan), host)
    if record.actions is None:
        return Rerun(play(plan, hosts, fetch).seats[seat])
    _, game, _ = new_game(plan)
    change = None
    with Players() as players:
        start_players(plan, game, players, hosts, fetch, only=[seat])
        player = players.by_seat[seat]
        try:
            for observations, recorded in replay(game, record.actions, record.walkover):
                if seat in observations and player.fault is None:
                    action = decide(game, players, {seat: observations[seat]})[seat]
                    if not (change or player.fault) and encode(action) != encode(recorded[seat]):
                        was = show(recorded[seat])
                        change = f"move {player.moves}: it played {show(action)}, not {was}"
            walkover = walkover_scores(game, record)
            # The move at which a fault ended the match is not in the record.
            faulted = record.seats[seat].fault and player.fault is None
            if walkover and faulted and seat in (observations := game.observe()):
                decide(game, players, {seat: observations[seat]})
        except MismatchError as error:
            raise InputError(f"match {record.id} cannot be replayed: {error}") from None
        players.send_all({seat: outcome(game, seat, walkover)}, "finish")
    result = structs.replace(record.seats[seat], fault=player.fault, log=player.log.text())
    return Rerun(result, change, player.crash)
