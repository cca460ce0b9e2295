"""Carrying out a plan. A local pool, a cluster and the server all call `perform`."""

import hashlib
import math
import socket
import time
from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec import Raw, Struct

from arena.definition import Arena
from arena.errors import StoppedError
from arena.game import Game
from arena.hosting.hosts import Hosts
from arena.hosting.switchboard import Switchboard
from arena.hosting.template import TemplateLostError
from arena.notebook import Notebook, last_numbers
from arena.plans import MatchPlan, Plan, PracticePlan
from arena.recording import Film, Tape, pack_view
from arena.records import Fault, MatchRecord, PracticeRecord, Record, SeatResult
from arena.referee import officiate
from arena.replay import PRACTICE, View
from arena.rules import public_rules, typed_rules
from arena.sources import Fetch
from arena_protocols.agent_messages import VERSION, Finish, Message, Practise, Practised, Start
from arena_protocols.codec import Decoder, encode

Remote = Mapping[int, socket.socket]
"""For each remote seat, a stream to whatever relays its messages. Practice has seat 0."""

PROGRESS_SECONDS = 0.5
ATTEMPTS = 3


class Lesson(Struct):
    """What a match needs from a practice. It is the blob under the practice's id."""

    product: bytes | None
    metrics: dict[str, float]
    fault: Fault | None


_decode_lesson = Decoder(Lesson)


def lesson_blob(record: PracticeRecord) -> bytes:
    return encode(Lesson(record.product, last_numbers(record.notes), record.fault))


def perform(
    plan: Plan,
    hosts: Hosts,
    fetch: Fetch,
    progress: Callable[[PracticeRecord], None] = lambda record: None,
    remote: Remote | None = None,
) -> Record:
    """Play or practise. Local work starts again if the host's template process is killed."""
    attempts = 1 if remote else ATTEMPTS
    while True:
        try:
            if isinstance(plan, MatchPlan):
                return play(plan, hosts, fetch, remote)
            return practise(plan, hosts, fetch, progress, remote)
        except TemplateLostError:
            if not (attempts := attempts - 1):
                raise


def practise(
    plan: PracticePlan,
    hosts: Hosts,
    fetch: Fetch,
    progress: Callable[[PracticeRecord], None] = lambda record: None,
    remote: Remote | None = None,
) -> PracticeRecord:
    """Let one entrant train. `progress` hears of its notes now and then."""
    terms, number = plan.conditions, plan.entrant.number
    due = time.monotonic() + PROGRESS_SECONDS

    def report() -> None:
        nonlocal due
        if time.monotonic() >= due:
            progress(PracticeRecord(plan.id, number, notebook.notes(), finished=False))
            due = time.monotonic() + PROGRESS_SECONDS

    notebook = Notebook(lambda: PRACTICE, report)
    rules = public_rules(terms.playable_arena(), terms.rules)
    with Switchboard() as board:
        stream = (remote or {}).get(0)
        player = hosts.open(terms, plan.entrant, plan.seed, fetch, notebook, stream, learner=True)
        board.seat(0, player)
        board.load()
        question = Practise(VERSION, terms.arena, rules, plan.seed)
        answer = board.tell({0: question}, "practice").get(0)
    product = answer.product if isinstance(answer, Practised) else None
    return PracticeRecord(
        plan.id, number, notebook.notes(), True, product, player.fault, player.log.text()
    )


def new_game(plan: MatchPlan) -> tuple[Arena[Any], Game, float]:
    """The plan's arena, its game before the first step, and the forfeit."""
    arena = plan.conditions.playable_arena()
    rules = typed_rules(arena, plan.conditions.rules)
    return arena, arena.game(rules, len(plan.seats), plan.seed), float(arena.forfeit(rules))


def start_players(
    plan: MatchPlan,
    game: Game,
    board: Switchboard,
    hosts: Hosts,
    fetch: Fetch,
    remote: Remote | None = None,
    only: Collection[int] | None = None,
) -> dict[int, Lesson]:
    """Seat, load and start every agent, or `only` some. Gives what they bring from practice."""
    terms = plan.conditions
    rules = public_rules(terms.playable_arena(), terms.rules)
    lessons = {seat: _decode_lesson(fetch(each.id)) for seat, each in plan.practices().items()}
    choices = getattr(game, "choices", None)
    form = choices and (choices.count, choices.shape, choices.first)
    starts: dict[int, Message] = {}
    for index, seat in enumerate(plan.seats):
        if only is not None and index not in only:
            continue
        lesson = lessons.get(index)
        product = lesson.product if lesson else None
        notebook, stream = Notebook(lambda: game.time), (remote or {}).get(index)
        player = hosts.open(
            terms, seat.entrant, seat.seed, fetch, notebook, stream, learner=product is not None
        )
        board.seat(index, player)
        if lesson and lesson.fault:
            player.fail(lesson.fault)
        setup = Raw(encode(game.setup(index)))
        starts[index] = Start(
            VERSION, terms.arena, rules, seat.seed, index, len(plan.seats), setup, product, form
        )
    board.load()
    board.tell(starts, "start")
    return lessons


def outcome(game: Game, seat: int) -> Finish:
    """A seat's own result in a finished game."""
    metrics = {name: float(value) for name, value in game.metrics(seat).items()}
    score = float(game.scores()[seat])
    for name, value in [("score", score), *metrics.items()]:
        if not math.isfinite(value):
            raise StoppedError(f"{type(game).__name__} has a bug: seat {seat}'s {name} is {value}")
    return Finish(score, metrics)


def play(plan: MatchPlan, hosts: Hosts, fetch: Fetch, remote: Remote | None = None) -> MatchRecord:
    """Play one match. Whatever the agents do, it ends in a record."""
    arena, game, forfeit = new_game(plan)
    tape, film = Tape(), Film(arena.snapshots - 2)
    with Switchboard() as board:
        lessons = start_players(plan, game, board, hosts, fetch, remote)
        officiate(game, board, tape, film)
        outcomes = {seat: outcome(game, seat) for seat in board.players}
        board.tell(outcomes, "finish")

    results, notes = [], []
    for index, seat in enumerate(plan.seats):
        player, own = board.players[index], outcomes[index]
        notes.append(player.notebook.notes())
        practised = lessons[index].metrics if index in lessons else {}
        # The arena's metrics come first, and no note replaces one.
        metrics = own.metrics | practised | last_numbers(notes[-1]) | own.metrics
        score = min(own.score, forfeit) if player.fault else own.score
        who = seat.entrant.number, seat.entrant.label
        results.append(SeatResult(*who, score, metrics, player.fault, player.log.text()))

    actions_hash, actions = tape.finish()
    view = View([seat.label for seat in results], game.backdrop(), film.finish(game), notes)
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
    )


def match_digest(plan: MatchPlan, actions_hash: bytes, results: list[SeatResult]) -> bytes:
    """A hash of the match's place in the schedule, its actions and its scores."""
    # Adding 0.0 turns -0.0 into 0.0, as SQLite does.
    seats = [(seat.label, seat.score + 0.0, seat.fault and seat.fault.kind) for seat in results]
    return hashlib.sha256(
        encode((plan.round, plan.position, plan.seed, actions_hash, seats))
    ).digest()
