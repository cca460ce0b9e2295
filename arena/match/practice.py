"""A learner's practice, and what its matches need from it."""

import socket
import time
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from arena.entrants.source import Blobs, Fetch
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.inputs.rules import public_rules
from arena.plans.plan import MatchPlan, PracticePlan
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
NO_PRODUCT = encode(PracticeResult(None, {}, None))
"""The blob of an agent that does not practise."""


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


def due_practices(
    matches: Iterable[MatchPlan], is_done: Callable[[str], bool]
) -> list[PracticePlan]:
    """The practices that must come before these matches. `is_done` knows a practice by its id."""
    wanted = {each.id: each for plan in matches for each in plan.practices().values()}
    return [practice for key, practice in wanted.items() if not is_done(key)]


def practise_for(plan: MatchPlan, hosts: Hosts, blobs: Blobs) -> dict[int, PracticeRecord]:
    """Add to `blobs` the practices that a match lacks. Gives their records by entrant number."""
    records = {}
    for practice in due_practices([plan], blobs.__contains__):
        record = records[practice.entrant.number] = practise(practice, hosts, blobs.__getitem__)
        blobs[practice.id] = practice_blob(record)
    return records
