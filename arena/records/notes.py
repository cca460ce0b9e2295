"""The numbers that one seat notes, checked and kept within the limits."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from arena import limits
from arena.actions import as_numbers
from arena.errors import IllegalActionError
from arena.records.downsample import Downsampled
from arena.records.view import Note, Notes
from arena.text import show


def check_note(name: str, value: object) -> Any:
    """The value as a float or a new float64 array."""
    if not name.isidentifier() or len(name) > limits.LABEL:
        raise IllegalActionError(f"note {show(name)} needs a short name of letters and digits")
    if type(value) is float:
        return value
    array = as_numbers(value, f"note {name} =")
    if array.size > limits.NOTE_NUMBERS:
        raise IllegalActionError(f"note {name} has over {limits.NOTE_NUMBERS:,} numbers, the limit")
    return array.astype(np.float64) if array.ndim else float(array)


def last_numbers(notes: Notes) -> dict[str, float]:
    """The notes that count as metrics."""
    latest = {name: series[-1].value for name, series in notes.items()}
    return {
        name: value
        for name, value in latest.items()
        if isinstance(value, float) and math.isfinite(value)
    }


class _Series(Downsampled[Note]):
    last: Note
    count = 0
    due = 0


class NoteLog:
    """Stamps each note with `clock`."""

    def __init__(self, clock: Callable[[], int], on_note: Callable[[], None] | None = None) -> None:
        self._clock = clock
        self._on_note = on_note
        self._series: dict[str, _Series] = {}

    def add(self, name: str, value: object) -> None:
        checked = check_note(name, value)
        series = self._series.get(name)
        if series is None:
            if len(self._series) == limits.NOTE_NAMES:
                raise IllegalActionError(
                    f"note {name} is past the {limits.NOTE_NAMES} names allowed"
                )
            series = self._series[name] = _Series(limits.NOTES_KEPT)
        series.last = Note(self._clock(), series.count, checked)
        if series.count == series.due:
            if type(checked) is not float:
                series.most = min(series.most, limits.NOTE_NUMBERS_KEPT // max(checked.size, 1))
            series.due += series.keep(series.last)
        series.count += 1
        if self._on_note:
            self._on_note()

    def notes(self) -> Notes:
        """What is kept. Past the limit on numbers, the largest series gives way first.

        Another thread may ask for this while the seat goes on noting.
        """
        notes = {
            name: series.items + ([] if series.items[-1] is series.last else [series.last])
            for name, series in list(self._series.items())
            if series.items
        }
        sizes = {name: _numbers_in(series) for name, series in notes.items()}
        while sum(sizes.values()) > limits.NOTE_NUMBERS_KEPT:
            # A last value goes only when nothing else can, and the latest name's goes first.
            name = max(reversed(notes), key=lambda each: (len(notes[each]) > 1, sizes[each]))
            *earlier, last = notes[name]
            if earlier:
                notes[name] = [*earlier[: len(earlier) - 1 : 2], last]
                sizes[name] = _numbers_in(notes[name])
            else:
                del notes[name], sizes[name]
        return notes


def _numbers_in(series: list[Note]) -> int:
    return sum(getattr(note.value, "size", 1) for note in series)
