"""Users' own code: each arena's starter, confined, beside the same code inline and the floor."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from arena.catalogue.registry import registry
from arena.errors import InputError
from arena.hosting.admission import admit
from arena.hosting.hosts import Hosts
from arena.inputs.rules import resolve_rules
from arena.match.play import practise_and_play
from arena.plans.conditions import Host, conditions
from arena.plans.trial import Trial
from arena.records.results import MatchRecord
from benchmarks.measure import Row, cpu_of, cpu_seconds

ROUND_TRIPS = 20_000
TARGETS = {"appraisal": 0.6, "gridworld": 3.5}
SEATS = {"appraisal": 25}
LEAST_SECONDS = 1.0


def round_trip(cores: set[int]) -> float:
    """The microseconds of a bare exchange of JSON lines with a child, on these cores."""

    def exchange() -> None:
        (questions, into_questions), (answers, into_answers) = os.pipe(), os.pipe()
        if (child := os.fork()) == 0:
            for _ in range(ROUND_TRIPS):
                json.loads(os.read(questions, 4096))
                os.write(into_answers, json.dumps({"action": 0}).encode())
            os._exit(0)
        for number in range(ROUND_TRIPS):
            os.write(into_questions, json.dumps({"round": number}).encode())
            json.loads(os.read(answers, 4096))
        os.waitpid(child, 0)
        for descriptor in (questions, into_questions, answers, into_answers):
            os.close(descriptor)

    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        return cpu_seconds(exchange) / ROUND_TRIPS * 1e6
    finally:
        os.sched_setaffinity(0, allowed)


def match_of_starters(
    name: str, host: Host, rules: Mapping[str, Any] | None = None
) -> tuple[float, MatchRecord]:
    """The CPU seconds of one more match with the starter in every seat, and its record.

    The first match is not timed, since it starts the fork server, compiles and practises.
    """
    arena = registry().arenas[name]
    terms = conditions(arena, resolve_rules(arena, rules), host)
    seats = SEATS.get(name, terms.seat_range()[0])
    with tempfile.TemporaryDirectory() as folder, Hosts() as hosts:
        (starter := Path(folder, "mine.py")).write_text(arena.starter(), encoding="utf-8")
        seating, blobs = admit(terms, [f"seat{n}={starter}" for n in range(seats)], hosts)
        plan = Trial(terms, "1", 0).plan(seating)
        record, _ = practise_and_play(plan, hosts, blobs)
        assert not any(seat.fault for seat in record.seats), record.seats
        played, before = 0, cpu_of(os.getpid())
        while (spent := cpu_of(os.getpid()) - before) < LEAST_SECONDS:
            record, _ = practise_and_play(plan, hosts, blobs)
            played += 1
    return spent / played, record


def rows() -> Iterator[Row]:
    cores = os.sched_getaffinity(0)
    floor = "the floor: a bare round trip of JSON over pipes"
    yield Row(f"{floor}, on one core", round_trip({min(cores)}), "µs")
    yield Row(f"{floor}, on any core", round_trip(cores), "µs")
    seconds, _ = match_of_starters("dilemma", "confined", {"rounds": 25_000})
    yield Row("a decision of the confined `dilemma` starter", seconds * 20, "µs", 17, "process")

    for name in sorted(registry().arenas.items):
        try:
            seconds, record = match_of_starters(name, "confined")
        except InputError:  # Its optional library is not installed.
            continue
        seats = len(record.seats)
        work = f"`{name}`, a match of {seats} confined starter{'s' if seats > 1 else ''}"
        target = TARGETS[name] * 1e3 if name in TARGETS else None
        yield Row(work, seconds * 1e3, "ms", target)
        yield Row("the same inline", match_of_starters(name, "inline")[0] * 1e3, "ms")
        if name == "appraisal":
            own = sum(seat.usage.cpu or 0 for seat in record.seats if seat.usage)
            yield Row("the confined agents' own processes, without the referee", own * 1e3, "ms")
            size = len(record.actions or b"") + len(record.view) + len(record.plan)
            yield Row("its size in the results", size / 1e6, "MB", 0.4)
