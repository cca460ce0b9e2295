"""What a viewer adds to an arena's own scene: plots of the scores and of whatever agents note."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from arena.catalogue.registry import registry
from arena.errors import InputError
from arena.records.view import PRACTICE, LiveMatch, Note, Notes, View
from arena.scene import Line, Matrix, Part, Scene, Series, Table
from arena_tournaments.feed import Practice
from arena_tournaments.views.numbers import MOST_LINES, cut_title

MOST_LEADERS = 8
"""The plot of scores has a line for this many seats at most."""
MOST_NOTES = 48
FULL_PAGE = 3
_PROGRESS = re.compile("score|fitness|return|reward")
"""Notes with such names are learning curves, and come first."""


def match_scene(arena: str, view: View) -> tuple[Scene, int]:
    """Draw the last frame and then the notes. Also say how many parts belong on the first pages.

    Notes fill a bare first page only in a match of one or two seats.
    """
    scene = main_scene(arena, view)
    main = max(len(scene), FULL_PAGE) if len(view.labels) <= 2 else len(scene)
    return [*scene, *_noted(view.labels, view.notes)], main


def main_scene(arena: str, view: View) -> Scene:
    """Give the arena's own pictures of the last frame, and a plot of scores unless it has one."""
    scene, scores = _arenas_own(arena, view), _scores(view)
    plots = [part.lines for part in scene if isinstance(part, Series) and part.lines]
    if not any(all(line in scores.lines for line in lines) for lines in plots):
        scene.append(scores)
    return scene


def live_scene(arena: str, match: LiveMatch) -> Scene:
    """Draw as much of `main_scene` as viewers may see while the match is played."""
    if match.visible in ("everything", "snapshots"):
        return main_scene(arena, match.view)
    hidden = "The scores and the picture are" if match.visible == "clock" else "The picture is"
    why = [[f"{hidden} hidden until the match ends,"], ["since a player could be watching."]]
    notice = Table(f"Step {match.view.frames[-1].time:,}", [""], why)
    return [notice] if match.visible == "clock" else [_scores(match.view), notice]


def practice_scene(practices: Sequence[Practice]) -> Scene:
    """Draw a curve for each number that the learners have noted so far."""
    labels = [each.label for each in practices]
    curves: Scene = [*_curves(labels, [each.notes for each in practices])]
    return curves or [Table("Practice", ["practising"], [[label] for label in labels])]


def _arenas_own(name: str, view: View) -> Scene:
    try:
        scene = list(registry().arenas[name].draw(view))
        if not all(isinstance(part, Part) for part in scene):
            raise TypeError("a scene is a list of parts from arena.scene")
    except InputError:
        problem = f"The arena {name} is not installed here. For one in a file, see --trust-arena."
    except Exception as error:  # a plugin's mistake must not end the app
        problem = f"{type(error).__name__}: {error}"
    else:
        return scene
    return [Table("No picture of this match", ["why"], [[problem]])]


def _scores(view: View) -> Series:
    times, now = [frame.time for frame in view.frames], view.frames[-1].scores
    leaders = sorted(range(len(now)), key=lambda seat: -now[seat])[:MOST_LEADERS]
    lines = [
        Line(view.labels[seat], times, [frame.scores[seat] for frame in view.frames], seat)
        for seat in sorted(leaders)
    ]
    title = "Scores" if len(lines) == len(now) else f"Scores of the leading {len(lines)}"
    return Series(title, lines, "step")


def _noted(labels: Sequence[str], notes: Sequence[Notes]) -> Scene:
    arrays = [
        (f"{label} noted {name}", series)
        for label, own in zip(labels, notes, strict=True)
        for name, series in own.items()
        if np.ndim(series[-1].value) and np.size(series[-1].value)
    ]
    single: list[list[str | float]] = [
        [label, name, f"{series[0].value:.6g}"]
        for label, own in zip(labels, notes, strict=True)
        for name, series in own.items()
        if len(series) == 1 and not np.ndim(series[0].value)
    ]
    scene: Scene = [*_curves(labels, notes), *(_array(*each) for each in arrays[:MOST_NOTES])]
    if single:
        scene.append(Table("Noted once", ["entrant", "note", "value"], single))
    return scene


def _curves(labels: Sequence[str], notes: Sequence[Notes]) -> Iterator[Series]:
    """Draw a plot for each name of a single number, with a line for each who noted it."""
    plots: dict[tuple[str, bool], list[Line]] = {}
    for label, own in zip(labels, notes, strict=True):
        for name, series in own.items():
            numbers = [note for note in series if isinstance(note.value, float)]
            if len(numbers) > 1:
                # Notes from practice, or from `start`, all have one time.
                timed = PRACTICE < numbers[0].time < numbers[-1].time
                x = [note.time if timed else n + 1 for note, n in _counted(numbers)]
                line = Line(label, x, [note.value for note in numbers])
                plots.setdefault((name, timed), []).append(line)
    order = sorted(plots.items(), key=lambda plot: not _PROGRESS.search(plot[0][0]))
    for (name, timed), lines in order[:MOST_NOTES]:
        yield Series(
            cut_title(name, len(lines)), lines[:MOST_LINES], "step" if timed else "times noted"
        )


def _counted(notes: Sequence[Note]) -> Iterator[tuple[Note, int]]:
    """Number the notes so that the count goes on from practice into the match."""
    before = max((note.count + 1 for note in notes if note.time == PRACTICE), default=0)
    return ((note, note.count + before * (note.time != PRACTICE)) for note in notes)


def _array(title: str, series: Sequence[Note]) -> Series | Matrix:
    """Draw a line for each element of a short list, and otherwise the latest numbers."""
    latest = series[-1].value
    alike = [note for note in series if np.shape(note.value) == latest.shape]
    if latest.ndim == 1 and len(latest) <= MOST_LINES and alike[0].time < alike[-1].time:
        times, values = [note.time for note in alike], np.array([note.value for note in alike])
        lines = [Line(f"[{n}]", times, column) for n, column in enumerate(values.T.tolist())]
        return Series(title, lines, "step")
    step = 1
    if latest.ndim == 1:
        step = min(len(latest), 5 if len(latest) <= 50 else 10)
        latest = np.append(latest, [np.nan] * (-len(latest) % step)).reshape(-1, step)
    rows = latest.reshape(len(latest), -1)
    names = [str(row * step) for row in range(len(rows))]
    return Matrix(title, names, [str(column) for column in range(rows.shape[1])], rows.tolist())
