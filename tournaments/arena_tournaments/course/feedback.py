"""What each student gets back: a page on their own agent, and matches to debug it on."""

import shlex
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.records.frames import unpack_view
from arena.records.results import Usage
from arena.records.usage import describe_usage
from arena.scene import Table
from arena.text import counted
from arena_tournaments.course.folders import folder_names, new_folder
from arena_tournaments.feed import Replay
from arena_tournaments.ranking.scores import Scores, in_schedule_order
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.report.html import Block, Code, Section, page
from arena_tournaments.report.replays import replay_html
from arena_tournaments.results import Results, summarise
from arena_tournaments.store.excerpt import without_rivals, write_excerpt
from arena_tournaments.store.logs import Logs, a_few_each
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.numbers import digits_for, figure

PAGE = "index.html"
EXCERPT = "matches.db"


def write_feedback(results: Path, folder: Path) -> list[str]:
    """Write a folder for each entrant but the house, and give the folders' names.

    Each holds nothing of anybody else's but their labels, and their moves and scores in the
    matches that it shows.
    """
    with Reader(results) as reader, reader.snapshot():
        settings = reader.settings()
        if settings.points:
            raise InputError(f"{results} holds a sweep. Feedback is for a single tournament.")
        outcome, scores = summarise(reader), in_schedule_order(reader.scores())
        entrants = [each for each in settings.entrants if not each.house]
        usages: dict[int, list[Usage | None]] = {each.number: [] for each in entrants}
        for seat in reader.seats():
            if seat.entrant in usages:
                usages[seat.entrant].append(seat.usage)
        names = folder_names([entrant.label for entrant in entrants])
        with new_folder(folder) as draft:
            for entrant, name in zip(entrants, names, strict=True):
                (draft / name).mkdir()
                own = scores[scores["entrant"] == entrant.number]
                _write(reader, outcome, entrant, own, usages[entrant.number], draft / name)
    return names


def _write(
    reader: Reader,
    outcome: Results,
    entrant: Entrant,
    scores: Scores,
    usages: list[Usage | None],
    folder: Path,
) -> None:
    found = a_few_each(reader.logs(entrant.number), {entrant.number: entrant})
    logs = next(found, Logs(entrant.label, []))
    shown = _best_and_worst(scores)
    logged = [reader.find(entry.match) for entry in logs.entries if entry.match]
    write_excerpt(reader, entrant, sorted({*shown.values(), *logged}), folder / EXCERPT)

    line = next((each for each in outcome.standings if each.entrant == entrant.label), None)
    times = describe_usage(usages, reader.settings().conditions.limits)
    sections = [
        Section("Standing", list(_standing(line, outcome.standings))),
        Section("Faults and logs", list(_logs(entrant, line, logs))),
        Section("Times", [f"Over all its matches: {times}." if times else "None was measured."]),
        *(Section(title, _match(reader, entrant, number)) for title, number in shown.items()),
    ]
    subtitle = f"Feedback from a tournament in {outcome.arena}"
    if not outcome.finished:
        subtitle += ", which has not finished"
    text = page(entrant.label, sections, subtitle, [entrant.label])
    (folder / PAGE).write_text(text, encoding="utf-8")


def _best_and_worst(scores: Scores) -> dict[str, int]:
    """Give two matches' numbers by title. A fault is worse than any score."""
    seats = scores[["fault", "score", "match"]].tolist()
    order = [match for _, _, match in sorted(seats, key=lambda seat: (not seat[0], seat[1]))]
    if not order:
        return {}
    if order[0] == order[-1] or scores["fault"].all():
        return {"A match": order[0]}
    return {"Best match": order[-1], "Worst match": order[0]}


def _standing(line: Standing | None, standings: Sequence[Standing]) -> Iterator[Block]:
    if line is None:
        yield "It is not ranked, since too few of its matches have been played."
        return
    digits = digits_for([each.score for each in standings])
    rows: list[list[str | float]] = [
        ["rank", f"{line.rank} of {len(standings)}"],
        ["mean score", figure(line.score, digits)],
    ]
    if line.low is not None and line.high is not None:
        rows.append(["95% interval", f"{figure(line.low, digits)} to {figure(line.high, digits)}"])
    median = statistics.median(each.score for each in standings)
    rows += [
        ["median of all entrants", figure(median, digits)],
        ["matches", f"{line.matches:,}"],
        ["wins", f"{line.wins:,}"],
    ]
    tables = [Table("Result", ["", "value"], rows)]
    if line.metrics:
        means = [[name, figure(mean)] for name, mean in line.metrics.items()]
        tables.append(Table("Means over its matches", ["", "value"], means))
    yield list(tables)


def _logs(entrant: Entrant, line: Standing | None, logs: Logs) -> Iterator[Block]:
    faults = line.faults if line else {}
    kinds = ", ".join(f"{kind} in {counted(n, 'seat')}" for kind, n in faults.items())
    yield f"Its faults: {kinds}." if faults else "It had no fault in a match that counts."
    for entry in logs.entries:
        where = f"Match {entry.match}" if entry.match else "Practice"
        why = f", {entry.fault.reason} ({entry.fault.kind})" if entry.fault else " printed this:"
        yield where + why
        if entry.log:
            yield Code(entry.log)
        if entry.fault and entry.match and entrant.source.kind == "submission":
            yield from _debug_command(entrant, entry.match)
    if logs.left_out:
        yield f"It has {counted(logs.left_out, 'more log')}."


def _match(reader: Reader, entrant: Entrant, number: int) -> list[Block]:
    record = without_rivals(reader.record(number), entrant.number)
    replay = Replay(number, record.id, record.seats, unpack_view(record.view))
    arena = reader.settings().conditions.arena
    blocks: list[Block] = [replay_html(arena, replay, [entrant.label], notes=True)]
    if entrant.source.kind == "submission" and record.actions:
        blocks += _debug_command(entrant, record.id)
    return blocks


def _debug_command(entrant: Entrant, match: str) -> list[Block]:
    words = ["--", entrant.label] if entrant.label.startswith("-") else [entrant.label]
    return [
        "In this folder, this command runs your agent again on what it saw in the match:",
        Code(shlex.join(["arena", "debug", EXCERPT, match, *words])),
    ]
