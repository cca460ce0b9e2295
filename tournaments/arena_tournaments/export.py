"""A row per seat per match, for spreadsheets and data frames."""

import csv
import os
from collections.abc import Iterator
from typing import Any, TextIO

from msgspec import json

from arena_tournaments.reader import Reader

COLUMNS = ("match", "round", "trial", "seat", "entrant", "house", "score", "fault")


def rows(path: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    """The rows of a results file, in the order of its schedule: `pandas.DataFrame(rows(path))`."""
    with Reader(path) as reader, reader.moment():
        yield from _rows(reader)


def write_jsonl(reader: Reader, stream: TextIO) -> None:
    with reader.moment():
        stream.writelines(json.encode(row).decode() + "\n" for row in _rows(reader))


def write_csv(reader: Reader, stream: TextIO) -> None:
    with reader.moment():
        names = {_column(name) for _, _, metrics in reader.metrics() for name in metrics}
        columns = [*COLUMNS, *sorted(names)]
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(map(_as_text, columns))
        for row in _rows(reader):
            row["entrant"] = _as_text(row["entrant"])
            writer.writerow(map(row.get, columns))


def _rows(reader: Reader) -> Iterator[dict[str, Any]]:
    entrants = reader.entrants()
    for match, round, trial, _, seat, number, score, fault, metrics in reader.seats():
        entrant = entrants[number]
        values = match, round, trial, seat, entrant.label, entrant.house, score, fault
        row = dict(zip(COLUMNS, values, strict=True))
        yield row | {_column(name): value for name, value in metrics.items()}


def _column(metric: str) -> str:
    """An agent that notes `score` must not overwrite its real one."""
    return f"noted {metric}" if metric in COLUMNS else metric


def _as_text(cell: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
