"""What viewers get of a match: a bounded number of frames, and what the agents noted."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct, structs

PRACTICE = -1
"""The time of a note that was made in practice."""


class Frame(Struct, array_like=True, gc=False):
    """One moment of a game."""

    time: int
    scores: Sequence[float]
    snapshot: Any


class Note(Struct, array_like=True, gc=False):
    """One value that an agent noted."""

    time: int
    """The game's clock, or `PRACTICE`."""
    count: int
    """How many values it had noted under this name before, for curves within one moment."""
    value: Any
    """A float, or a float64 array."""


Notes = dict[str, list[Note]]
"""A seat's notes by name. A long series is thinned evenly, and keeps its last value."""


class View(Struct):
    """A match from its start to some moment. Snapshots come back with lists for tuples."""

    labels: list[str]
    backdrop: Any
    frames: list[Frame]
    """Never empty: the first is from before the first step."""
    notes: list[Notes]
    """By seat."""

    def until(self, index: int) -> "View":
        """The match as far as frame `index`."""
        now = self.frames[index].time
        notes = [
            {
                name: past
                for name, series in noted.items()
                if (past := [note for note in series if note.time <= now])
            }
            for noted in self.notes
        ]
        return structs.replace(self, frames=self.frames[: index + 1 or None], notes=notes)

    def after_practice(self, practised: Mapping[int, Notes]) -> "View":
        """The view with each seat's notes from practice before those from the match."""
        notes = [dict(noted) for noted in self.notes]
        for seat, earlier in practised.items():
            for name, series in earlier.items():
                notes[seat][name] = series + notes[seat].get(name, [])
        return structs.replace(self, notes=notes)


class LiveMatch(Struct):
    """A match that is being played. Its result will have the same `id`."""

    id: str
    view: View
    visible: Literal["everything", "snapshots", "scores", "clock"]
    """What the view holds. `snapshots` lacks the notes, and `scores` lacks the snapshots too.

    With `clock` there is one frame, whose scores are empty. See `Game.public`.
    """
