"""A match as HTML: one moment of it, or all its frames for the player in `replay.js`."""

import base64
import gzip
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct, json

from arena.records.results import SeatResult
from arena.records.view import View
from arena.scene import Scene, Series
from arena_tournaments.feed import Feed, Query, Replay, State
from arena_tournaments.report.markup import Html, escape, ink, labelled
from arena_tournaments.report.scenes import figure_html
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.match_scene import main_scene, match_scene
from arena_tournaments.views.numbers import digits_for, figure

MOST_FRAMES = 256
FEWEST_FRAMES = 24
MOST_CHARACTERS = 2_000_000
"""A replay with large pictures keeps fewer frames, so that they stay near this size in all."""
PLOT_DRAWINGS = 48
"""About how often a replay draws each plot. Plots are large, and soon change very little."""
MOST_SCORES = 12
MOST_PARTS = 12


class Frames(Struct):
    """What the player gets. A piece of markup is stored once, however many frames show it."""

    pieces: list[str]
    times: list[int]
    frames: list[list[int]]
    """Each frame's pieces, by their places in `pieces`."""


class Figures:
    """Draws the scenes of successive frames. Each plot is drawn once, and then repeated."""

    def __init__(self, badges: Badges) -> None:
        self.badges = badges
        self._plots: dict[tuple[int, str], str] = {}

    def draw(self, scene: Scene) -> list[str]:
        figures = []
        for place, part in enumerate(scene[:MOST_PARTS]):
            figures.append(self._plots.get((place, part.title)) or figure_html(part, self.badges))
            if isinstance(part, Series):
                self._plots[place, part.title] = figures[-1]
        return figures


def chosen_matches(feed: Feed, state: State, most: int) -> list[int]:
    """The entrants take turns, from the best down, to add their next newest match."""

    def newest(label: str) -> Iterator[int]:
        for offset in range(0, most, 500):
            page = feed.matches(Query(entrant=label, offset=offset, limit=min(most, 500)))
            yield from (line.number for line in page.lines)

    labels = [line.entrant for line in state.standings] or state.labels
    chosen: dict[int, None] = {}
    turns = deque(map(newest, labels))
    while turns and len(chosen) < most:
        own = turns.popleft()
        if number := next((number for number in own if number not in chosen), None):
            chosen[number] = None
            turns.append(own)
    return list(chosen)


def replay_html(
    arena: str, replay: Replay, labels: Sequence[str] = (), notes: bool = False
) -> Html:
    """An animated replay that carries its own frames, as a block for `page`.

    `labels` are the tournament's entrants, which fix the colours. `notes` adds plots of what the
    agents noted. It holds no logs and no reasons for faults.
    """
    packed = base64.b64encode(packed_frames(arena, replay, labels, notes)).decode()
    return player_html(arena, replay, labels, f'data-frames="{packed}"', notes)


def player_html(
    arena: str, replay: Replay, labels: Sequence[str], source: str, notes: bool = False
) -> Html:
    """The last frame, which the script brings to life. `source` says where the frames are."""
    badges = Badges(labels, replay.view.labels)
    figures = Figures(badges).draw(_scene(arena, replay.view, notes))
    pieces = [final_scores(replay.seats, badges), *figures]
    return Html(
        f'<div class="replay" {source}><div class="scene moment">{"".join(pieces)}</div></div>',
        scripted=True,
    )


def packed_frames(
    arena: str, replay: Replay, labels: Sequence[str] = (), notes: bool = False
) -> bytes:
    """Evenly spaced frames with the first and the last, as JSON in gzip."""
    view, badges = replay.view, Badges(labels, replay.view.labels)
    chosen = _chosen_frames(view, _scene(arena, view, notes), badges)
    stride, digits = -(-len(chosen) // PLOT_DRAWINGS), digits_for(view.frames[-1].scores)
    places: dict[str, int] = {}
    frames = []
    for order, index in enumerate(chosen):
        so_far, is_last = view.until(index), index == chosen[-1]
        if is_last or order < 4 * stride or order % stride == 0:
            figures = Figures(badges)
        pieces = [final_scores(replay.seats, badges) if is_last else scores(so_far, badges, digits)]
        pieces += figures.draw(_scene(arena, so_far, notes))
        frames.append([places.setdefault(piece, len(places)) for piece in pieces])
    times = [view.frames[index].time for index in chosen]
    return gzip.compress(json.encode(Frames(list(places), times, frames)), 6, mtime=0)


def _scene(arena: str, view: View, notes: bool) -> Scene:
    return match_scene(arena, view)[0] if notes else main_scene(arena, view)


def _chosen_frames(view: View, last: Scene, badges: Badges) -> list[int]:
    pictures = [part for part in last[:MOST_PARTS] if not isinstance(part, Series)]
    size = sum(len(figure_html(part, badges)) for part in pictures)
    most = max(FEWEST_FRAMES, min(MOST_FRAMES, MOST_CHARACTERS // max(size, 1)))
    count = len(view.frames)
    return [round(place) for place in np.linspace(0, count - 1, min(count, most)).tolist()]


def scores(view: View, badges: Badges, digits: int | None = None) -> str:
    """Each seat's score in the last frame of a view. It gives away nothing that comes later."""
    now = view.frames[-1].scores
    return _scoreboard(view.labels, now, ["" for _ in view.labels], badges, digits)


def final_scores(seats: Sequence[SeatResult], badges: Badges) -> str:
    """Each seat's result, with the winner and the kinds of fault."""
    results, remarks = [seat.score for seat in seats], []
    best = [seat for seat in seats if seat.score == max(results)]
    for seat in seats:
        if seat.fault:
            remarks.append(f'<em class="alert">{escape(seat.fault.kind)}</em>')
        elif len(seats) > 1 and len(best) == 1 and seat is best[0]:
            remarks.append('<em class="winner">winner</em>')
        else:
            remarks.append("")
    return _scoreboard([seat.label for seat in seats], results, remarks, badges)


def _scoreboard(
    labels: Sequence[str],
    values: Sequence[float],
    remarks: Sequence[str],
    badges: Badges,
    digits: int | None = None,
) -> str:
    """With no `values`, the scores are hidden and it only names the seats."""
    seats = list(range(len(labels)))
    if values and len(seats) > MOST_SCORES:
        seats.sort(key=lambda seat: -values[seat])
    if all(value % 1 == 0 for value in values):
        digits = 0
    elif digits is None:
        digits = digits_for(values)
    shown = seats if len(seats) <= MOST_SCORES else seats[: MOST_SCORES - 1]
    items = []
    for seat in shown:
        badge = badges.seated(seat)
        score = figure(values[seat], digits) if values else "?"
        items.append(
            f"<li{ink(badge)}><span>{labelled(labels[seat], badge)}</span>"
            f"<div><b>{score}</b>{remarks[seat]}</div></li>"
        )
    if len(shown) < len(seats):
        items.append(f'<li class="faint"><span>and {len(seats) - len(shown)} more</span></li>')
    return f'<ul class="{"scores many" if len(seats) > 4 else "scores"}">{"".join(items)}</ul>'
