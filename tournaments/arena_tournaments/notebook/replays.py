"""A match that plays inside a notebook."""

import html
import os
from dataclasses import dataclass, field

from arena.errors import InputError
from arena_tournaments.feed import Query, Replay
from arena_tournaments.figures.sources import match_number
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.report.html import Section, page
from arena_tournaments.report.markup import Html
from arena_tournaments.report.replays import chosen_matches, replay_html
from arena_tournaments.store.reader import Reader

_FIT = (
    "const body = this.contentDocument.body; "
    "new ResizeObserver(() => this.style.height = `${body.offsetHeight}px`).observe(body)"
)
"""Gives the frame its page's height. Where a notebook will not run this, the frame scrolls."""
_COMPACT = "<style>.report { padding: .5rem; } header, h2 { display: none; }</style>"


@dataclass(frozen=True)
class InlineReplay:
    """A notebook shows this as a player. The output holds all its frames, and needs no kernel."""

    arena: str
    match: Replay = field(repr=False)
    labels: list[str] = field(repr=False)
    notes: bool = False

    def __repr__(self) -> str:
        scores = ", ".join(f"{seat.label} {seat.score:g}" for seat in self.match.seats)
        return f"Match {self.match.number} of {self.arena}, with the id {self.match.id}: {scores}"

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and script apart from the notebook's."""
        player = replay_html(self.arena, self.match, self.labels, self.notes)
        block = Html(f"{_COMPACT}<div data-autoplay>{player.markup}</div>", scripted=True)
        title = f"Match {self.match.number}"
        document = page(title, [Section("", [block])], labels=self.labels)
        return (
            f'<div><iframe title="{title}" style="width:100%;height:600px;border:0" '
            f'onload="{html.escape(_FIT)}" srcdoc="{html.escape(document)}"></iframe></div>'
        )


def replay(
    results: str | os.PathLike[str],
    match: str | int | None = None,
    *,
    entrant: str | None = None,
    notes: bool = False,
) -> InlineReplay:
    """A match by its id or its number, or else the newest of `entrant`, by default the leader.

    `notes` adds plots of what the agents noted.
    """
    feed = FileFeed(results)
    state = feed.state()
    if match is not None:
        with Reader(results) as reader:
            numbers = [match_number(reader, match)]
    elif entrant is not None:
        numbers = [line.number for line in feed.matches(Query(entrant=entrant, limit=1)).lines]
    else:
        numbers = chosen_matches(feed, state, 1)
    if not numbers:
        raise InputError("there is no match to show yet")
    return InlineReplay(state.arena, feed.match(numbers[0]), state.labels, notes)
