"""A learner's practice, and what its matches need from it."""

import socket
import time
from collections.abc import Callable, Mapping

from msgspec import Struct

from arena.entrants.source import Fetch
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.inputs.rules import public_rules
from arena.plans.plan import PracticePlan
from arena.records.notes import NoteLog, last_numbers
from arena.records.results import Fault, PracticeRecord
from arena.records.view import PRACTICE
from arena_protocols.agent_messages import VERSION, Practise, Practised
from arena_protocols.codec import Decoder, encode

Remote = Mapping[int, socket.socket]
"""For each remote seat, a stream to whatever relays its messages. Practice has seat 0."""
PROGRESS_SECONDS = 0.5


class PracticeResult(Struct):
    """What a match needs from a practice. It is the blob under the practice's id."""

    product: bytes | None
    metrics: dict[str, float]
    fault: Fault | None


decode_practice_result = Decoder(PracticeResult)


def practice_blob(record: PracticeRecord) -> bytes:
    return encode(PracticeResult(record.product, last_numbers(record.notes), record.fault))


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
            progress(PracticeRecord(plan.id, number, note_log.notes(), finished=False))
            due = time.monotonic() + PROGRESS_SECONDS

    note_log = NoteLog(lambda: PRACTICE, report)
    rules = public_rules(terms.playable_arena(), terms.rules)
    with Players() as players:
        stream = (remote or {}).get(0)
        player = hosts.open(terms, plan.entrant, plan.seed, fetch, note_log, stream, learner=True)
        players.seat(0, player)
        players.load()
        question = Practise(VERSION, terms.arena, rules, plan.seed)
        answer = players.send_all({0: question}, "practice").get(0)
    product = answer.product if isinstance(answer, Practised) else None
    return PracticeRecord(
        plan.id, number, note_log.notes(), True, product, player.fault, player.log.text()
    )
