"""Playing one match, from its plan to its record."""

import hashlib
import math
from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Raw

from arena.definition import Arena
from arena.entrants.source import Blobs, Fetch
from arena.errors import StoppedError
from arena.game import Game
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.inputs.rules import public_rules, typed_rules
from arena.match.practice import (
    PracticeResult,
    Remote,
    decode_practice_result,
    practise_for,
)
from arena.match.referee import run_game
from arena.match.under_way import MatchUnderWay, Watch
from arena.plans.plan import MatchPlan
from arena.records.action_log import ActionLog
from arena.records.frames import FrameSampler, pack_view
from arena.records.notes import NoteLog, last_numbers
from arena.records.results import MatchRecord, SeatResult
from arena.records.view import Notes, View
from arena_protocols.agent_messages import VERSION, Finish, Message, Start
from arena_protocols.codec import encode


def new_game(plan: MatchPlan) -> tuple[Arena[Any], Game, float]:
    """The plan's arena, its game before the first step, and the forfeit."""
    arena = plan.conditions.playable_arena()
    rules = typed_rules(arena, plan.conditions.rules)
    return arena, arena.game(rules, len(plan.seats), plan.seed), float(arena.forfeit(rules))


def start_players(
    plan: MatchPlan,
    game: Game,
    players: Players,
    hosts: Hosts,
    fetch: Fetch,
    remote: Remote | None = None,
    only: Collection[int] | None = None,
) -> dict[int, PracticeResult]:
    """Seat, load and start every agent, or `only` some. Gives what they bring from practice."""
    terms = plan.conditions
    practices = {
        seat: decode_practice_result(fetch(each.id)) for seat, each in plan.practices().items()
    }
    rules = public_rules(terms.playable_arena(), terms.rules)
    starts: dict[int, Message] = {}
    for index, seat in enumerate(plan.seats):
        if only is not None and index not in only:
            continue
        practice = practices.get(index)
        product = practice.product if practice else None
        note_log, stream = NoteLog(lambda: game.time), (remote or {}).get(index)
        player = hosts.open(
            terms, seat.entrant, seat.seed, fetch, note_log, stream, learner=product is not None
        )
        players.seat(index, player)
        if practice and practice.fault:
            player.fail(practice.fault)
        starts[index] = start_message(plan, game, index, rules, product)
    players.load()
    players.send_all(starts, "start")
    return practices


def start_message(
    plan: MatchPlan, game: Game, seat: int, rules: dict[str, Any], product: bytes | None
) -> Start:
    """What a seat is told before its first move. `rules` are the public ones."""
    choices = getattr(game, "choices", None)
    form = choices and (choices.count, choices.shape, choices.first)
    arena, seed, setup = plan.conditions.arena, plan.seats[seat].seed, Raw(encode(game.setup(seat)))
    return Start(VERSION, arena, rules, seed, seat, len(plan.seats), setup, product, form)


def outcome(game: Game, seat: int, walkover: Sequence[float] | None = None) -> Finish:
    """A seat's own result. A game that ended in a `walkover` is not over, and has no metrics."""
    if walkover is None:
        metrics = {name: float(value) for name, value in game.metrics(seat).items()}
        score = float(game.scores()[seat])
    else:
        metrics, score = {}, float(walkover[seat])
    for name, value in [("score", score), *metrics.items()]:
        if not math.isfinite(value):
            raise StoppedError(f"{type(game).__name__} has a bug: seat {seat}'s {name} is {value}")
    return Finish(score, metrics)


def play(
    plan: MatchPlan,
    hosts: Hosts,
    fetch: Fetch,
    remote: Remote | None = None,
    watch: Watch | None = None,
) -> MatchRecord:
    """Play one match. Whatever the agents do, it ends in a record."""
    arena, game, forfeit = new_game(plan)
    action_log, frames = ActionLog(game), FrameSampler(arena.snapshots - 2)
    with Players(share_core=True) as players:
        practices = start_players(plan, game, players, hosts, fetch, remote)
        try:
            if watch:
                watch(MatchUnderWay(plan, hosts, game, players, frames))
            walkover = run_game(game, players, action_log, frames)
        finally:
            if watch:
                watch(None)
        outcomes = {seat: outcome(game, seat, walkover) for seat in players.by_seat}
        players.send_all(outcomes, "finish")

    results, notes = [], []
    for index, seat in enumerate(plan.seats):
        player, own = players.by_seat[index], outcomes[index]
        notes.append(player.note_log.notes())
        practised = practices[index].metrics if index in practices else {}
        # The arena's metrics come first, and no note replaces one.
        metrics = own.metrics | practised | last_numbers(notes[-1]) | own.metrics
        score = final_score(own.score, player.fault is not None, forfeit)
        who = seat.entrant.number, seat.entrant.label
        log = player.log.text()
        results.append(SeatResult(*who, score, metrics, player.fault, log, player.usage))

    actions_hash, actions = action_log.finish()
    view = View([seat.label for seat in results], game.backdrop(), frames.finish(game), notes)
    if walkover:
        view.frames[-1].scores = walkover
    return MatchRecord(
        plan.id,
        plan.round,
        plan.position,
        plan.trial,
        plan.point,
        results,
        actions_hash,
        match_digest(plan, actions_hash, results),
        encode(plan),
        actions,
        pack_view(view),
        walkover is not None,
    )


def match_digest(plan: MatchPlan, actions_hash: bytes, results: list[SeatResult]) -> bytes:
    """A hash of the match's seed, its actions and its scores."""
    # Adding 0.0 turns -0.0 into 0.0, as SQLite does.
    seats = [(seat.label, seat.score + 0.0, seat.fault and seat.fault.kind) for seat in results]
    return hashlib.sha256(encode((plan.seed, actions_hash, seats))).digest()


def practise_and_play(
    plan: MatchPlan, hosts: Hosts, blobs: Blobs
) -> tuple[MatchRecord, dict[int, Notes]]:
    """Play a match in this process, after any practice that `blobs` lacks.

    What a new practice printed comes first in its seat's log. Its notes are given by seat.
    """
    practices = practise_for(plan, hosts, blobs)
    record, notes = play(plan, hosts, blobs.__getitem__), {}
    for index, seat in enumerate(record.seats):
        if practice := practices.pop(seat.entrant, None):
            seat.log, notes[index] = practice.log + seat.log, practice.notes
    return record, notes


def final_score(score: float, faulted: bool, forfeit: float) -> float:
    """A seat that has faulted scores the forfeit at most."""
    return min(score, forfeit) if faulted else score
