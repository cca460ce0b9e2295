"""A row per seat per match, for spreadsheets and data frames."""

import csv
import os
from collections import Counter
from collections.abc import Container, Iterator
from typing import Any, TextIO

from msgspec import json

from arena.entrants import Entrant
from arena_tournaments.reader import Reader
from arena_tournaments.settings import Settings
from arena_tournaments.sweeps import spell

COLUMNS = ("match", "round", "trial", "seat", "entrant", "house", "score", "fault")
SERVER_COLUMNS = ("version", "current")
"""Which of the agents entered under its label this is, and whether it is still in the field."""


def rows(path: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    """The rows of a results file, in the order of its schedule: `pandas.DataFrame(rows(path))`."""
    with Reader(path) as reader, reader.moment():
        yield from _rows(reader)


def write_jsonl(reader: Reader, stream: TextIO) -> None:
    with reader.moment():
        stream.writelines(json.encode(row).decode() + "\n" for row in _rows(reader))


def write_csv(reader: Reader, stream: TextIO) -> None:
    with reader.moment():
        settings = reader.settings()
        fixed = [*COLUMNS, *_swept(settings)[0], *SERVER_COLUMNS * (settings.seed is None)]
        names = {_column(name, fixed) for _, _, metrics in reader.metrics() for name in metrics}
        columns = [*fixed, *sorted(names)]
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(map(_as_text, columns))
        for row in _rows(reader):
            for name in ("entrant", *fixed[len(COLUMNS) :]):
                if not isinstance(row[name], int | float | None):
                    row[name] = _as_text(spell(row[name]))
            writer.writerow(map(row.get, columns))


def _rows(reader: Reader) -> Iterator[dict[str, Any]]:
    entrants, settings = reader.entrants(), reader.settings()
    swept = _swept(settings)
    served = _versions(entrants, settings) if settings.seed is None else {}
    labels = {number: entrant.label for number, entrant in entrants.items()}
    for each in settings.points:
        labels |= each.labels
    for match, round, trial, point, seat, number, score, fault, metrics in reader.seats():
        values = match, round, trial, seat, labels[number], entrants[number].house, score, fault
        row = dict(zip(COLUMNS, values, strict=True)) | swept[point] | served.get(number, {})
        yield row | {_column(name, row): value for name, value in metrics.items()}


def _versions(entrants: dict[int, Entrant], settings: Settings) -> dict[int, dict[str, Any]]:
    """The columns that a server adds, by entrant."""
    current, seen, columns = {each.number for each in settings.entrants}, Counter[str](), {}
    for number, entrant in entrants.items():
        seen[entrant.label] += 1
        values = seen[entrant.label], number in current
        columns[number] = dict(zip(SERVER_COLUMNS, values, strict=True))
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
