"""All that one seat was told in a match, so that its author can rerun it without the game.

A transcript holds no seed of the game, no hidden rule and nothing of a rival's.
"""

from typing import Any, cast

from msgspec import Raw, Struct, structs

from arena import limits
from arena.entrants.entrant import Entrant
from arena.entrants.source import Fetch
from arena.errors import InputError, MismatchError
from arena.game import Game
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.inputs.rules import public_rules
from arena.match.debug import Rerun
from arena.match.play import new_game, outcome, start_message
from arena.match.practice import decode_practice_result
from arena.match.referee import decide
from arena.match.replay import replay, walkover_scores
from arena.plans.conditions import Conditions
from arena.plans.plan import decode_plan
from arena.records.notes import NoteLog
from arena.records.results import MatchRecord, SeatResult
from arena_protocols.agent_messages import Finish, Start
from arena_protocols.codec import Decoder, encode

LONGEST = 64 * limits.MIB
"""The most bytes of observations in a transcript."""


class Transcript(Struct):
    match: str
    entrant: Entrant
    start: Start
    observations: list[Raw]
    """They end with the one on which the seat faulted, if it did."""
    finish: Finish
    result: SeatResult


def transcribe(record: MatchRecord, seat: int, fetch: Fetch) -> Transcript:
    """Replay a match through the rules, and note what one seat saw."""
    plan, result = decode_plan(record.plan), record.seats[seat]
    too_long = InputError(f"match {record.id} is too long to rerun through a ticket")
    if record.actions is None:
        raise too_long
    if result.fault and result.fault.stage == "practice":
        raise InputError("this agent failed in its practice. `arena check` runs that again.")
    practice = plan.practices().get(seat)
    product = decode_practice_result(fetch(practice.id)).product if practice else None
    arena, game, _ = new_game(plan)
    start = start_message(plan, game, seat, public_rules(arena, plan.conditions.rules), product)
    seen, size = [], 0
    try:
        for observations, _ in replay(game, record.actions, record.walkover):
            if seat in observations:
                seen.append(Raw(encode(observations[seat])))
                if (size := size + len(seen[-1])) > LONGEST:
                    raise too_long
        walkover = walkover_scores(game, record)
    except MismatchError as error:
        raise InputError(f"match {record.id} cannot be replayed: {error}") from None
    # The move at which a fault ended the match is not in the record.
    if walkover and result.fault and seat in (observations := game.observe()):
        seen.append(Raw(encode(observations[seat])))
    if result.fault and result.usage:
        del seen[max(1, result.usage.moves) :]
    entrant, finish = plan.seats[seat].entrant, outcome(game, seat, walkover)
    return Transcript(record.id, entrant, start, seen, finish, result)


class _Unchecked:
    """It stands in for the game, and takes any action."""

    def check(self, seat: int, action: Any) -> Any:
        return action

    def idle(self, seat: int) -> None:
        return None


def rerun(
    transcript: Transcript, terms: Conditions, entrant: Entrant, hosts: Hosts, fetch: Fetch
) -> Rerun:
    """Tell an agent what the transcript holds. Without the game, no action can be found illegal."""
    start, game, moves = transcript.start, cast(Game, _Unchecked()), 0
    decode: Decoder[Any] = Decoder(terms.playable_arena().observation)
    with Players() as players:
        learner, note_log = start.product is not None, NoteLog(lambda: moves)
        player = hosts.open(terms, entrant, start.seed, fetch, note_log, None, learner=learner)
        players.seat(start.index, player)
        players.load()
        players.send_all({start.index: start}, "start")
        for observation in transcript.observations:
            decide(game, players, {start.index: decode(observation)})
            moves += 1
        players.send_all({start.index: transcript.finish}, "finish")
    result = structs.replace(transcript.result, fault=player.fault, log=player.log.text())
    return Rerun(result, crash=player.crash)
