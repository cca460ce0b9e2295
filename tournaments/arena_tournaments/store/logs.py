"""Choosing the logs that are worth a look."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from msgspec import Struct

from arena.entrants.entrant import Entrant
from arena.errors import unknown
from arena.records.results import Fault, Usage
from arena_tournaments.store.reader import LogEntry, Reader

SHOWN = 3


class Logs(Struct):
    """Some of one entrant's logs."""

    label: str
    entries: list[LogEntry]
    left_out: int = 0
    usage: Usage | None = None
    """What it used in all its matches."""


def selected_logs(reader: Reader, label: str | None, everything: bool = False) -> Iterator[Logs]:
    """For one label or all: every log, or a few with distinct faults first."""
    entrants = reader.entrants()
    if label is not None and all(each.label != label for each in entrants.values()):
        raise unknown("entrant", label, {each.label for each in entrants.values()})
    own = [number for number, each in entrants.items() if each.label == label]
    wanted = chain.from_iterable(map(reader.logs, own)) if own else reader.logs()
    used = reader.usage(own or None)
    if everything:
        yield from (Logs(entrants[entry.entrant].label, [entry]) for entry in wanted)
        chosen = {}
    else:
        chosen = {each.entries[0].entrant: each for each in a_few_each(wanted, entrants)}
    for number in sorted(chosen.keys() | used.keys()):
        logs = chosen.get(number, Logs(entrants[number].label, []))
        logs.usage = used.get(number)
        yield logs


def a_few_each(wanted: Iterable[LogEntry], entrants: Mapping[int, Entrant]) -> Iterator[Logs]:
    """Choose a few logs of each entrant, with its distinct faults first."""
    faults: dict[int, dict[Fault, LogEntry]] = defaultdict(dict)
    others: dict[int, list[LogEntry]] = defaultdict(list)
    counts: dict[int, int] = defaultdict(int)
    for entry in wanted:
        counts[entry.entrant] += 1
        distinct = faults[entry.entrant]
        # A fault in practice is repeated by each match, which has no traceback of its own.
        if entry.fault and len(distinct) < SHOWN:
            distinct.setdefault(entry.fault, entry)
        elif not entry.fault and len(others[entry.entrant]) < SHOWN:
            others[entry.entrant].append(entry)
    for number, count in sorted(counts.items()):
        entries = [*faults[number].values(), *others[number]][:SHOWN]
        yield Logs(entrants[number].label, entries, count - len(entries))


def first_faults(reader: Reader) -> dict[str, Fault]:
    """By label."""
    entrants = reader.entrants(retired=False)
    found: dict[str, Fault] = {}
    for entry in reader.logs(faults_only=True):
        if entry.fault and entry.entrant in entrants:
            found.setdefault(entrants[entry.entrant].label, entry.fault)
    return found
