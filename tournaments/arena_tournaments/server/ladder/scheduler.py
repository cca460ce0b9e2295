"""Hands out the matches that pairing asks for, to the threads that play them."""

import logging
import secrets
import threading
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path

from arena.entrants.entrant import Entrant
from arena.plans.plan import MatchPlan
from arena_tournaments.formats.ladder import MOST_SEATINGS
from arena_tournaments.server.ladder.history import History
from arena_tournaments.server.ladder.pairing import advance, missing_matches
from arena_tournaments.server.ladder.situation import Need, Situation
from arena_tournaments.server.storage import ContestReader, ContestStore

BATCH = 200
"""The most local matches that are handed out at once."""
GRACE_SECONDS = 8.0
"""A player who has left is waited for this long, in which its client reconnects after a break."""
MOST_DEPARTURES, PAUSE_SECONDS = 3, 60.0
"""One who leaves so many matches in a row before they begin is taken to be away for a while."""

log = logging.getLogger("arena.server")

_new_seed = partial(secrets.token_hex, 16)


@dataclass(eq=False)
class Batch:
    """Many matches between local entrants, or one match with a remote seat."""

    plans: list[MatchPlan]
    table: int | None
    field_changes: int
    """How often the field had changed when it was drawn."""
    live: bool
    """Whether viewers may watch it."""

    @property
    def remote(self) -> list[Entrant]:
        seated = {each.number: each for each in self.plans[0].entrants()}
        return [each for each in seated.values() if each.source.kind == "remote"]


class Scheduler:
    """All that it knows comes from the results, so after a crash it draws whatever is missing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._signal = threading.Condition()
        """It guards the counters and who is online. The network loop takes it too."""
        self._news = self._changes = self._field_changes = 0
        self._online: set[int] = set()
        self._left: dict[int, float] = {}
        self._departures: Counter[int] = Counter()
        self._paused: dict[int, float] = {}
        self._out: list[Batch] = []
        self._planning = threading.Lock()
        self._planned: tuple[object, Situation, list[Need]] | None = None
        self._rested_at = -1
        with ContestReader(path) as reader:
            self._settings, self._practice_seed = reader.settings(), reader.get("practice_seed")
            house = [each.number for each in self._settings.house]
            self._history = History(house, self._settings.ladder.first_round)
            self._history.add(reader.scores(), reader.walkovers())
        self._field_read = 0
        self._serials = count(self._history.next_position // MOST_SEATINGS + 1)

    def field_changed(self) -> None:
        """Somebody has entered or has been withdrawn."""
        with self._signal:
            self._field_changes += 1
            self._notify()

    def set_online(self, entrant: int, online: bool) -> None:
        with self._signal:
            if online == (entrant in self._online):
                return
            self._online ^= {entrant}
            if not online:
                self._left[entrant] = time.monotonic()
                if entrant in self._playing():
                    self._departures[entrant] += 1
            self._notify()

    def is_outdated(self, batch: Batch) -> bool:
        return batch.field_changes != self._field_changes

    def draw(self, table: int | None, patience: float) -> Batch | None:
        """Give the next match for a table or, with no table, the next local matches.

        It gives up after `patience` seconds without any.
        """
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            seen = self._news
            with self._planning:
                if batch := self._try(table):
                    with self._signal:
                        self._out.append(batch)
                        self._notify(changed=False)
                    return batch
            with self._signal:
                if seen == self._news:  # the time alone can make a player count as away
                    self._signal.wait(min(patience, GRACE_SECONDS / 8))
        return None

    def finish(self, batch: Batch, played: bool) -> None:
        """A batch is over. The results say what it leaves to be played."""
        with self._planning, self._signal:
            self._out.remove(batch)
            for number in (each.number for each in batch.remote):
                if played or self._departures[number] >= MOST_DEPARTURES:
                    del self._departures[number]
                    self._paused[number] = 0 if played else time.monotonic() + PAUSE_SECONDS
            self._notify()

    def _notify(self, changed: bool = True) -> None:
        self._news += 1
        if changed:
            self._changes += 1
        self._signal.notify_all()

    def _playing(self) -> set[int]:
        return {each.number for batch in self._out for each in batch.remote}

    def _try(self, table: int | None) -> Batch | None:
        # Tables fill in order, so that no more of them start a worker than are needed.
        in_use = {batch.table for batch in self._out}
        if table is not None and not (self._online and in_use >= set(range(table))):
            return None
        changes = self._changes
        now, needs = self._plan()
        if not (needs or self._out) and self._rested_at != changes:
            log.info("The ladder rests until somebody enters or connects.")
            self._rested_at = changes
        remote, free = table is not None, set(now.online) - self._playing()

        def fits(need: Need) -> bool:
            players = set(filter(now.is_remote, need.group))
            return bool(players) == remote and players <= free

        missing = missing_matches(
            now, filter(fits, needs), self._practice_seed, self._serials, _new_seed
        )
        if not (plans := list(islice(missing, 1 if remote else BATCH))):
            return None
        return Batch(plans, table, self._field_read, not (remote and now.ladder.shape == "alone"))

    def _plan(self) -> tuple[Situation, list[Need]]:
        """Pair anew if anything has changed. A new state is on disk before anything is played."""
        changes, field_changes = self._changes, self._field_changes
        if self._planned and self._planned[0] == (changes, self._presence()):
            return self._planned[1:]
        with ContestReader(self._path) as reader, reader.snapshot():
            if field_changes != self._field_read:
                self._settings, self._field_read = reader.settings(), field_changes
            latest = self._history.latest
            self._history.add(reader.scores(after=latest), reader.walkovers(latest))
        online, away = presence = self._presence()
        now, needs = advance(Situation(self._settings, self._history, online, away, _new_seed()))
        if now.settings.ladder != self._settings.ladder:
            with ContestStore(self._path) as store:
                store.put(ladder=now.settings.ladder)
        self._settings, self._planned = now.settings, ((changes, presence), now, needs)
        return now, needs

    def _presence(self) -> tuple[set[int], set[int]]:
        """The remote entrants that are online, and those that are away."""
        moment, online, away = time.monotonic(), set(), set()
        with self._signal:
            for entrant in self._settings.entrants:
                number = entrant.number
                if moment < self._paused.get(number, 0):
                    away.add(number)
                elif number in self._online:
                    online.add(number)
                elif entrant.source.kind != "remote":
                    continue
                elif moment - self._left.setdefault(number, moment) >= GRACE_SECONDS:
                    away.add(number)
        return online, away
