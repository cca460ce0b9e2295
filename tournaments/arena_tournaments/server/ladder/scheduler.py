"""Decides what is played next, for the threads that play it."""

import logging
import secrets
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from arena.entrants.entrant import Entrant
from arena.plans.plan import MatchPlan
from arena_tournaments.formats.schedule import format_of
from arena_tournaments.ranking.mean_by_opponent import Encounters, counted_matches
from arena_tournaments.ranking.metrics import no_metrics
from arena_tournaments.server.ladder import pairing
from arena_tournaments.store.reader import Reader

log = logging.getLogger("arena.server")


@dataclass(eq=False)
class PlannedRound:
    """One round: many groups of local entrants, or one match with a remote seat."""

    groups: list[list[Entrant]]
    matches: Iterator[list[MatchPlan]]
    """Those of each group. They hold the round's seed, which is written nowhere else."""
    field: int
    """How often the entrants had changed when it was drawn."""
    table: int | None

    @property
    def remote(self) -> list[Entrant]:
        return [each for each in self.groups[0] if each.source.kind == "remote"]


class Scheduler:
    """Rounds overlap, so that no remote player's pace holds up another match.

    All that it knows comes from the results, so after a crash it draws whatever is missing.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._signal = threading.Condition()
        """Never held for long, since the network loop takes it."""
        self._news = self._field = 0
        self._online: frozenset[int] = frozenset()
        self._planning = threading.Lock()
        self._rng = np.random.default_rng()
        self._out: list[PlannedRound] = []
        self._field_read, self._judged, self._resting = -1, False, False
        with Reader(path) as reader:
            self._round, self._practice_seed = reader.rounds(), reader.get("practice_seed")

    def field_changed(self) -> None:
        """Somebody has entered or left."""
        with self._signal:
            self._field += 1
            self._tell()

    def set_online(self, entrant: int, online: bool) -> None:
        with self._signal:
            self._online = self._online | {entrant} if online else self._online - {entrant}
            self._tell()

    def is_outdated(self, draw: PlannedRound) -> bool:
        return draw.field != self._field

    def draw(self, table: int | None, patience: float) -> PlannedRound | None:
        """The next match for a table or, with none, the next round of local entrants.

        It gives up after `patience` seconds without news.
        """
        while True:
            seen = self._news
            with self._planning:
                found = self._try(table)
            with self._signal:
                if found:
                    self._tell()
                    return found
                if seen == self._news and not self._signal.wait(patience):
                    return None

    def settle(self, draw: PlannedRound, whole: bool) -> None:
        """A round is over. If it was not `whole`, the results say what is still owed."""
        with self._planning:
            self._out.remove(draw)
            self._judged = False
            if whole:
                # The last count may hold some of it already. That is put right before a rest.
                self._met += self._meetings(draw)
            else:
                self._field_read = -1
        with self._signal:
            self._tell()

    def _tell(self) -> None:
        self._news += 1
        self._signal.notify_all()

    def _try(self, table: int | None) -> PlannedRound | None:
        online, remote = self._online, table is not None
        # Tables fill in order, so that no more of them start a worker than are needed.
        if remote and not (online and {each.table for each in self._out} >= set(range(table or 0))):
            return None
        if self._field_read != self._field:
            self._read(judge=False)
        ranked = self._ranked
        local = np.array([each.source.kind != "remote" for each in ranked], bool)
        here = local | np.array([each.number in online for each in ranked], bool)
        size = pairing.ranked_seats(self._settings, [ranked[place] for place in here.nonzero()[0]])
        met = sum(map(self._meetings, self._out), self._met)
        wanted = pairing.owed(met, self._goals, size) & np.outer(here, here) & (size > 0)
        if not wanted.any():
            if not (self._out or self._judged):
                self._read(judge=True)
                with self._signal:
                    self._tell()
                return self._try(table)
            if not (self._out or self._resting):
                log.info("The ladder rests until somebody enters or connects.")
                self._resting = True
            return None

        free = local
        if remote:
            busy = {each.number for draw in self._out for each in draw.remote}
            free = here & np.array([each.number not in busy for each in ranked])
            if local.sum() >= size:
                wanted &= ~np.outer(local, local)
            if not (free & ~local).any():
                return None
        drawn = pairing.draw_groups(met, wanted, free, size, self._rng)
        most = 1 if remote else pairing.MOST_GROUPS
        groups = [[ranked[place] for place in group] for group in islice(drawn, most)]
        if not groups:
            return None
        master, self._round, self._resting = secrets.token_hex(16), self._round + 1, False
        plans = pairing.group_plans(
            self._settings, groups, master, self._round - 1, self._practice_seed
        )
        self._out.append(PlannedRound(groups, plans, self._field_read, table))
        return self._out[-1]

    def _read(self, judge: bool) -> None:
        """Count the meetings anew. To `judge` is to see who needs more seeds than the rest."""
        field = self._field
        with Reader(self._path) as reader, reader.snapshot():
            settings, scores = reader.settings(), reader.scores()
        self._settings, self._ranked = settings, settings.ranked
        met = Encounters(counted_matches(scores, settings.entrants), self._ranked)
        self._met, self._places = met.seeds, met.places
        close = set()
        if judge:
            close = pairing.unsettled(format_of(settings).rank(scores, no_metrics).standings)
        times = [pairing.OVERTIME if each.label in close else 1 for each in self._ranked]
        self._goals = settings.seeds * np.array(times, np.int64)
        self._field_read, self._judged = field, judge

    def _meetings(self, draw: PlannedRound) -> pairing.Counts:
        met = np.zeros_like(self._met)
        for group in draw.groups:
            if all(each.number in self._places for each in group):
                places = np.array([self._places[each.number] for each in group])
                met[places[:, None], places] = 1 - (len(group) > 1) * np.eye(len(group))
        return met
