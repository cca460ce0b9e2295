"""The feed that every public page is made from."""

import threading
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from msgspec import structs

from arena.catalogue.registry import registry
from arena.records.view import LiveMatch, View
from arena_tournaments.feed import Details, Page, Query, Replay, State
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.server.storage import EVERYONE, ContestReader
from arena_tournaments.store.reader import Reader
from arena_tournaments.web.aliases import Aliases


class PublicFeed:
    """It gives out no seed, log or reason for a fault, and aliases in place of labels if asked.

    Any thread may call it.
    """

    def __init__(self, results: Path, aliases: Mapping[str, str] | None) -> None:
        self._feed, self._lock = FileFeed(results, public=True), threading.Lock()
        self.path = self._feed.path
        self._aliases = None if aliases is None else _aliases_for(self.path, aliases)
        self._labels: dict[str, str] = {}
        self._last: tuple[State, State] | None = None
        """The last state, with real labels and with aliases."""

    def state(self) -> State:
        with self._lock:
            state = structs.replace(self._feed.state(), seed=None, practices=[])
            if self._aliases is None:
                return state
            if self._last is None or self._last[0] != state:
                self._aliases.learn(state.labels)
                aliased = self._aliases.replace(state)
                self._labels = dict(zip(aliased.labels, state.labels, strict=True))
                # The order of entry is often that of the real names.
                self._last = state, structs.replace(aliased, labels=sorted(aliased.labels))
            return self._last[1]

    def matches(self, query: Query) -> Page:
        """The query's text is matched against real labels, so it must not come from a visitor."""
        with self._lock:
            label = query.entrant and self._labels.get(query.entrant, query.entrant)
            page = self._feed.matches(structs.replace(query, entrant=label))
            if self._aliases is None:
                return page
            self._aliases.learn(label for line in page.lines for label in line.labels)
            return self._aliases.replace(page)

    def match(self, number: int) -> Replay:
        with self._lock:
            replay = self._feed.match(number)
        view = self._aliased(replay.view)
        seats = [
            structs.replace(seat, label=label)
            for seat, label in zip(replay.seats, view.labels, strict=True)
        ]
        return structs.replace(replay, seats=seats, view=view)

    def entrant(self, label: str) -> Details:
        """It has no metrics, since agents choose the names of some."""
        with self._lock:
            details = self._feed.splits(self._labels.get(label, label))
            if self._aliases is None:
                return details
            self._aliases.learn(each.name for each in details.opponents)
            opponents = self._aliases.replace(details.opponents)
            return structs.replace(details, label=label, opponents=opponents)

    def live(self, following: str | None = None) -> LiveMatch | None:
        match = self._feed.live(following)  # it shares nothing with the other calls
        return match and structs.replace(match, view=self._aliased(match.view))

    def closes(self) -> datetime | None:
        """When the contest closes for those who have no extension, if it does."""
        with ContestReader(self.path) as reader:
            return reader.closes(EVERYONE)

    def close(self) -> None:
        self._feed.close()

    def alias(self, label: str) -> str:
        """The name under which the public sees an entrant."""
        return self._names([label])[0]

    def real_labels(self) -> dict[str, str]:
        """By alias, as of the last state."""
        return dict(self._labels)

    def _aliased(self, view: View) -> View:
        return structs.replace(view, labels=self._names(view.labels))

    def _names(self, labels: list[str]) -> list[str]:
        if self._aliases is None:
            return labels
        with self._lock:
            self._aliases.learn(labels)
            return self._aliases.replace(labels)


def _aliases_for(results: Path, given: Mapping[str, str]) -> Aliases:
    with Reader(results) as reader:
        settings = reader.settings()
        secret = settings.seed or reader.get("practice_seed")
    arena = registry().arenas.items.get(settings.conditions.arena)
    return Aliases(given, list(registry().agents(arena).items) if arena else [], str(secret))
