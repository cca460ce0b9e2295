"""Checking a whole results file against the rules and the schedule."""

from collections.abc import Callable, Iterator
from itertools import chain

from arena.errors import MismatchError
from arena.hosting.hosts import Hosts
from arena.match.replay import verify
from arena.plans.conditions import Host
from arena.text import counted
from arena_protocols.codec import ProtocolError
from arena_tournaments.formats.schedule import format_of, next_round
from arena_tournaments.ranking.scores import SCREENING, Scores, in_schedule_order
from arena_tournaments.store import format_1
from arena_tournaments.store.reader import Reader


def mismatches(
    reader: Reader, host: Host = "auto", progress: Callable[[int, int], None] = lambda *_: None
) -> Iterator[str]:
    """A line for each way in which the file is not what playing its settings would give."""
    with reader.snapshot():
        format_of(reader.settings())  # it refuses an excerpt, whose plans are not the played ones
        yield from chain(_schedule(reader), _matches(reader, host, progress))


def _schedule(reader: Reader) -> Iterator[str]:
    settings, stored, is_finished = reader.settings(), reader.places(), reader.get("finished")
    if settings.kind == "server" or settings.nonfinishers is None:
        return  # there is no fixed schedule, or not yet
    if settings.format_1:
        if (missing := reader.get("planned") - len(stored)) > 0:
            yield f"{counted(missing, 'match is', 'matches are')} missing"
        return
    stored = {place: name for place, name in stored.items() if place[0] != SCREENING}
    finished: list[Scores] = []
    while upcoming := next_round(settings, finished):
        whole = True
        for plan in upcoming.plans():
            found = stored.pop((plan.round, plan.position), None)
            whole &= found is not None
            if found not in (None, plan.id):
                yield f"match {found}: the settings schedule match {plan.id} in its place"
            elif found is None and is_finished:
                yield f"match {plan.id} is missing"
        if not whole:
            break
        finished.append(in_schedule_order(reader.scores(len(finished))))
    yield from (f"match {extra} is not in the schedule" for extra in stored.values())


def _matches(reader: Reader, host: Host, progress: Callable[[int, int], None]) -> Iterator[str]:
    names = reader.names()
    numbers = sorted(names)
    remote = {number for number, each in reader.entrants().items() if each.source.kind == "remote"}
    with Hosts() as hosts:
        for done, number in enumerate(numbers, 1):
            record = reader.record(number)
            try:
                if record.actions is None and any(seat.entrant in remote for seat in record.seats):
                    raise MismatchError("its actions were too long to keep, and a seat was remote")
                checked = record
                if record.id != names[number]:
                    checked = format_1.checked_record(record, names[number])
                verify(checked, hosts, reader.blob, host)
            except (MismatchError, ProtocolError) as error:
                yield f"match {record.id}: {error}"
            progress(done, len(numbers))
