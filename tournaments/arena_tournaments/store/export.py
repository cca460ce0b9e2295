"""Rows for spreadsheets and data frames: one per seat per match, or one per entrant."""

import csv
import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, TextIO

from msgspec import json

from arena.entrants.entrant import Entrant
from arena_tournaments.ranking.mean_by_opponent import counted_matches
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import spell
from arena_tournaments.store.reader import Reader

COLUMNS = ("match", "round", "trial", "seat", "entrant", "house", "score", "fault")
SERVER_COLUMNS = ("version", "current", "counts")
"""Which of the agents entered under its label this is, whether it is still in the field, and
whether the match counts in the standings."""
STANDING_COLUMNS = ("rank", "entrant", "score", "low", "high", "separated", "matches", "wins")


def rows(path: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    """The rows of a results file, in the order of its schedule: `pandas.DataFrame(rows(path))`."""
    with Reader(path) as reader, reader.snapshot():
        yield from _rows(reader)


def write_jsonl(reader: Reader, stream: TextIO) -> None:
    with reader.snapshot():
        stream.writelines(json.encode(row).decode() + "\n" for row in _rows(reader))


def write_csv(reader: Reader, stream: TextIO) -> None:
    with reader.snapshot():
        settings = reader.settings()
        fixed = [*COLUMNS, *_swept(settings)[0], *SERVER_COLUMNS * (settings.seed is None)]
        names = {_column(name, fixed) for _, _, metrics in reader.metrics() for name in metrics}
        _write(stream, [*fixed, *sorted(names)], _rows(reader), ("entrant", *fixed[len(COLUMNS) :]))


def write_standings(standings: Sequence[Standing], unranked: Sequence[str], stream: TextIO) -> None:
    """As CSV. Those who are `unranked` follow with empty cells, so that no student is missed."""
    fixed = [*STANDING_COLUMNS, "faults"]
    names = {_column(name, fixed) for line in standings for name in line.metrics}
    table = [
        {name: line[name] for name in STANDING_COLUMNS}
        | {"faults": sum(line.faults.values())}
        | {_column(name, fixed): value for name, value in line.metrics.items()}
        for line in standings
    ]
    table += [{"entrant": label, "matches": 0} for label in unranked]
    _write(stream, [*fixed, *sorted(names)], table, ["entrant"])


def _write(
    stream: TextIO, columns: list[str], table: Iterable[dict[str, Any]], theirs: Sequence[str]
) -> None:
    """`theirs` are the columns that may hold users' text."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    for row in table:
        for name in theirs:
            if not isinstance(row[name], int | float | None):
                row[name] = _as_text(spell(row[name]))
        writer.writerow(map(row.get, columns))


def _rows(reader: Reader) -> Iterator[dict[str, Any]]:
    entrants, settings = reader.entrants(), reader.settings()
    swept = _swept(settings)
    served = _versions(entrants, settings) if settings.seed is None else {}
    counted = _counted(reader, settings) if served else set()
    labels = {number: entrant.label for number, entrant in entrants.items()}
    for each in settings.points:
        labels |= each.labels
    for match, round, trial, point, seat, number, score, fault, metrics in reader.seats():
        values = match, round, trial, seat, labels[number], entrants[number].house, score, fault
        row = dict(zip(COLUMNS, values, strict=True)) | swept[point]
        if served:
            row.update(zip(SERVER_COLUMNS, (*served[number], match in counted), strict=True))
        yield row | {_column(name, row): value for name, value in metrics.items()}


def _versions(entrants: dict[int, Entrant], settings: Settings) -> dict[int, tuple[int, bool]]:
    """Each entrant's version on a server, and whether it is current."""
    current, seen, columns = {each.number for each in settings.entrants}, Counter[str](), {}
    for number, entrant in entrants.items():
        seen[entrant.label] += 1
        columns[number] = seen[entrant.label], number in current
    return columns


def _counted(reader: Reader, settings: Settings) -> set[str]:
    """The ids of the matches that a server's standings rest on."""
    ids, scores = reader.ids(), counted_matches(reader.scores(), settings.entrants)
    return {ids[place] for place in scores[["round", "position"]].tolist()}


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
