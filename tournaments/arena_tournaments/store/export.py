"""Rows for spreadsheets and data frames: one per seat per match, or one per entrant."""

import csv
import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, TextIO

from msgspec import json

from arena.entrants.entrant import Entrant
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.standings import Provisional, Standing
from arena_tournaments.settings.class_list import Member
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import spell
from arena_tournaments.store.ranked import read_ranking
from arena_tournaments.store.reader import Reader

COLUMNS = ("match", "round", "trial", "seat", "entrant", "house", "score", "fault")
HISTORY_COLUMNS = ("version", "current", "counts")
"""Which of the agents entered under its label this is, whether it is still in the field, and
whether the match counts in the standings."""
USAGE_COLUMNS = ("mean_move", "longest_move", "cpu_time", "peak_memory")
"""In seconds and bytes. The row of an inline agent does not have them."""
STANDING_COLUMNS = ("rank", "entrant", "score", "low", "high", "separated", "matches", "wins")


def rows(path: str | os.PathLike[str], everything: bool = False) -> Iterator[dict[str, Any]]:
    """The rows of a results file, in the order of its schedule: `pandas.DataFrame(rows(path))`.

    A tournament gives the seats that count, unless `everything` is asked for. A server gives all.
    """
    with Reader(path) as reader, reader.snapshot():
        yield from _rows(reader, everything)


def write_jsonl(reader: Reader, stream: TextIO, everything: bool = False) -> None:
    with reader.snapshot():
        stream.writelines(json.encode(row).decode() + "\n" for row in _rows(reader, everything))


def write_csv(reader: Reader, stream: TextIO, everything: bool = False) -> None:
    with reader.snapshot():
        settings = reader.settings()
        fixed = [*COLUMNS, *_swept(settings)[0]]
        if everything or settings.kind == "server":
            fixed += HISTORY_COLUMNS
        usage = USAGE_COLUMNS if reader.usage() else ()
        metrics = _metric_names(reader)
        names = {
            _column(name, [*fixed, *USAGE_COLUMNS]) for own in metrics.values() for name in own
        }
        theirs = "entrant", *fixed[len(COLUMNS) :]
        columns = [*fixed, *sorted(names), *usage]
        write_table(stream, columns, _rows(reader, everything, metrics), theirs)


def write_standings(
    standings: Sequence[Standing],
    unranked: Sequence[str],
    stream: TextIO,
    class_list: Sequence[Member] = (),
    provisional: Sequence[Provisional] = (),
) -> None:
    """Write a mark sheet in CSV, with each student's id if there is a class list.

    Those who are `unranked`, and the rest of the class, follow with empty cells. So do those
    who are `provisional`, whose scores are no marks. A further column says what they lack.
    """
    members = {member.label: member for member in class_list}
    about = ["id", "email", "note"] if members else []
    lacks = {line.entrant: f"lacks {line.lacks}" for line in provisional}
    if lacks:
        about.insert(0, "provisional")
    fixed = [*STANDING_COLUMNS, "faults", *about]
    names = {_column(name, fixed) for line in standings for name in line.metrics}
    table: list[dict[str, Any]] = [
        {name: line[name] for name in STANDING_COLUMNS}
        | {"faults": sum(line.faults.values())}
        | {_column(name, fixed): value for name, value in line.metrics.items()}
        for line in standings
    ]
    ranked = {line.entrant for line in standings}
    absent = dict.fromkeys(label for label in [*lacks, *unranked, *members] if label not in ranked)
    table += [{"entrant": label, "matches": 0} for label in absent]
    for row in table if lacks else ():
        label = row["entrant"]
        newer = "its newest agent " if label in ranked else ""
        row["provisional"] = newer + lacks[label] if label in lacks else ""
    if members:
        for row in table:
            member = members.get(row["entrant"], Member(row["entrant"]))
            row.update(
                id=member.id,
                email=member.email,
                note=member.status(member.label in ranked or member.label in lacks),
            )
    write_table(stream, [*fixed, *sorted(names)], table, ["entrant", *about])


def write_table(
    stream: TextIO, columns: list[str], table: Iterable[dict[str, Any]], theirs: Sequence[str]
) -> None:
    """Write CSV. `theirs` are the columns that may hold users' text."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    for row in table:
        for name in theirs:
            if not isinstance(row[name], int | float | None):
                row[name] = _as_text(spell(row[name]))
        writer.writerow(map(row.get, columns))


def _metric_names(reader: Reader) -> dict[int, set[str]]:
    """The metrics that become columns, by entrant."""
    means = MetricMeans(reader.metrics())
    return {number: set(means.names(number)) for number in reader.entrants()}


def _rows(
    reader: Reader, everything: bool, metrics: dict[int, set[str]] | None = None
) -> Iterator[dict[str, Any]]:
    metrics = metrics or _metric_names(reader)
    entrants, settings = reader.entrants(), reader.settings()
    swept, versions = _swept(settings), _versions(entrants, settings)
    everything = everything or settings.kind == "server"
    counted = read_ranking(reader, with_metrics=False).counted
    counts_as = {
        (m, seat): score for m, seat, score in counted[["match", "seat", "score"]].tolist()
    }
    labels = {number: entrant.label for number, entrant in entrants.items()}
    for point in settings.points:
        labels |= point.labels
    for each in reader.seats():
        counts = (each.match, each.seat) in counts_as
        if not (counts or everything):
            continue
        who = labels[each.entrant], entrants[each.entrant].house
        score = counts_as.get((each.match, each.seat), each.score)
        values = each.id, each.round, each.trial, each.seat, *who, score, each.fault
        row = dict(zip(COLUMNS, values, strict=True)) | swept[each.point]
        if everything:
            row.update(zip(HISTORY_COLUMNS, (*versions[each.entrant], counts), strict=True))
        if used := each.usage:
            figures = used.mean_move, used.longest_move, used.cpu, used.memory
            row.update(zip(USAGE_COLUMNS, figures, strict=True))
        own = {name: value for name, value in each.metrics.items() if name in metrics[each.entrant]}
        taken = {*row, *USAGE_COLUMNS}
        yield row | {_column(name, taken): value for name, value in own.items()}


def _versions(entrants: dict[int, Entrant], settings: Settings) -> dict[int, tuple[int, bool]]:
    """Each entrant's version under its label, and whether it is current."""
    current, seen, columns = {each.number for each in settings.entrants}, Counter[str](), {}
    for number, entrant in entrants.items():
        seen[entrant.label] += 1
        columns[number] = seen[entrant.label], number in current
    return columns


def _swept(settings: Settings) -> list[dict[str, Any]]:
    """The columns that each point of a sweep adds."""
    return [
        {"point": number}
        | {
            f"rules.{name}" if name in (*COLUMNS, "point") else name: value
            for name, value in point.values.items()
        }
        for number, point in enumerate(settings.points)
    ] or [{}]


def _column(metric: str, taken: Container[str]) -> str:
    """An agent that notes `score` must not overwrite its real one."""
    return f"noted {metric}" if metric in taken else metric


def _as_text(cell: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
