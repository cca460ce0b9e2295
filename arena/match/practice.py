"""A learner's practice, and what its matches need from it."""

import socket
import time
from collections.abc import Callable, Mapping

from msgspec import Struct

from arena.entrants.source import Fetch
from arena.hosting.hosts import Hosts
from arena.hosting.players import Switchboard
from arena.inputs.rules import public_rules
from arena.plans.plan import PracticePlan
from arena.records.notes import Notebook, last_numbers
from arena.records.results import Fault, PracticeRecord
from arena.records.view import PRACTICE
from arena_protocols.agent_messages import VERSION, Practise, Practised
from arena_protocols.codec import Decoder, encode

Remote = Mapping[int, socket.socket]
"""For each remote seat, a stream to whatever relays its messages. Practice has seat 0."""
PROGRESS_SECONDS = 0.5


class Lesson(Struct):
    """What a match needs from a practice. It is the blob under the practice's id."""

    product: bytes | None
    metrics: dict[str, float]
    fault: Fault | None


decode_practice_result = Decoder(Lesson)


def lesson_blob(record: PracticeRecord) -> bytes:
    return encode(Lesson(record.product, last_numbers(record.notes), record.fault))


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
