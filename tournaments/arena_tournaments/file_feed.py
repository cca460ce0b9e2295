"""The feed of a results file, finished or still being written."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena.errors import InputError, unknown
from arena.records.results import Fault
from arena.records.view import LiveMatch, Notes
from arena_tournaments.feed import (
    Details,
    Faults,
    LostError,
    MatchLine,
    Page,
    Practice,
    Query,
    Replay,
    Split,
    State,
)
from arena_tournaments.formats.ladder import Ladder
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.ranking.curves import score_curves
from arena_tournaments.ranking.metrics import MetricMeans, no_metrics
from arena_tournaments.ranking.pairwise import head_to_head
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import FAULTS, ROW, SCREENING, Scores, in_schedule_order
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store import schema
from arena_tournaments.store.logs import Logs, selected_logs
from arena_tournaments.store.ranked import rank
from arena_tournaments.store.reader import Reader

PRACTICES_SHOWN = 8


class FileFeed:
    """Reads each match once. A `public` feed gives out no logs and no reasons for faults.

    Nor does it show a match whose seed a remote player has yet to play.

    The file is open only during a call, so that a spectator never keeps a run from closing it.
    """

    def __init__(self, path: str | os.PathLike[str], public: bool = False) -> None:
        self._public = public
        self._last_ranking: Ranking | None = None
        with Reader(path) as reader:
            self.path = reader.path
            self._start_over(reader.settings(), reader.get("revision"))

    def _start_over(self, settings: Settings, revision: int | None) -> None:
        self._settings, self._revision = settings, revision
        self._entrants: dict[int, Entrant] = {}
        self._scores: Scores = np.empty(0, ROW)
        self._ranked: tuple[State, Ranking] | None = None
        self._reasons: dict[tuple[int, int], str] = {}

    def state(self) -> State:
        with self._reading() as reader:
            ranked, _ = self._rank(reader)
            practices = [
                Practice(self._entrants[each.entrant].label, _single_numbers(each.notes))
                for each in reader.practices()[:PRACTICES_SHOWN]
            ]
            return structs.replace(
                ranked,
                planned=reader.get("planned"),
                finished=bool(reader.get("finished")),
                practices=practices,
            )

    def matches(self, query: Query) -> Page:
        with self._reading() as reader:
            tests = [self._fits(word, reader) for word in query.text.casefold().split()]
        scores = self._scores
        if query.entrant is not None:
            tests.append(scores["entrant"] == self._number(query.entrant))
        wanted = np.zeros(self._latest + 1, bool)
        wanted[self._shown_matches()] = True
        for seats in tests:
            wanted &= np.bincount(scores["match"][seats], minlength=len(wanted)) > 0
        numbers = np.flatnonzero(wanted)[::-1]
        shown = scores[np.isin(scores["match"], numbers[query.offset :][: query.limit])]
        rows = shown[["match", "entrant", "score", "fault"]].tolist()
        lines = [self._line(list(seats)) for _, seats in groupby(rows, lambda row: row[0])]
        return Page(lines[::-1], len(numbers))

    def match(self, number: int) -> Replay:
        with self._reading() as reader:
            if not (self._shown_matches() == number).any():
                raise InputError(f"there is no match number {number}")
            record, view = reader.record(number), reader.view(number)
        if self._public:
            for seat in record.seats:
                seat.log, seat.fault = "", seat.fault and Fault(seat.fault.kind, "")
        return Replay(number, record.id, record.seats, view)

    def entrant(self, label: str, own: bool = False) -> Details:
        """`own` says that the viewer may read this entrant's logs, even from a public feed."""
        with self._reading() as reader:
            self._rank(reader)
            number, mine, _ = self._counted_rows(label)
            details = self.splits(label)
            details.metrics = MetricMeans(reader.metrics(mine["match"].tolist(), number)).of(number)
            if own or not self._public:
                details.logs = [Logs(label, []), *selected_logs(reader, label)][-1]
        return details

    def splits(self, label: str) -> Details:
        """`entrant` without metrics and logs, as of the last state. It reads and ranks nothing."""
        number, mine, scores = self._counted_rows(label)
        played, totals = np.bincount(mine["seat"]), np.bincount(mine["seat"], mine["score"])
        seats = [
            Split(f"seat {seat}", count, float(totals[seat]) / count)
            for seat, count in enumerate(played.tolist())
            if count
        ]
        opponents = self._opponents(
            number, scores.compress(np.isin(scores["match"], mine["match"]))
        )
        return Details(label, opponents, seats, {}, None)

    def live(self, following: str | None = None) -> LiveMatch | None:
        """It does not open the results, and so any thread may call it at any time."""
        return LiveFolder.beside(self.path).match(following)

    def close(self) -> None:
        """Nothing stays open between calls."""

    @property
    def _latest(self) -> int:
        return int(self._scores["match"][-1]) if len(self._scores) else 0

    def _counted_rows(self, label: str) -> tuple[int, Scores, Scores]:
        """An entrant's number in the last ranking, with its own rows and all rows that count."""
        if self._last_ranking is None:
            self.state()
        assert self._last_ranking
        number = self._last_ranking.numbers.get(label, self._number(label))
        scores = self._last_ranking.counted
        return number, scores.compress(scores["entrant"] == number), scores

    def _shown_matches(self) -> NDArray[np.int64]:
        """The number of the match of each seat that the viewer may see, in rising order."""
        scores = self._scores
        if self._public and self._settings.kind == "server":
            return scores["match"].compress(~Ladder(self._settings).withheld(scores))
        return np.asarray(scores["match"])

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        """The file at one moment, with `_scores` brought up to that moment."""
        try:
            reader = Reader(self.path)
        except InputError as error:
            raise LostError(str(error)) from None
        with reader:
            try:
                with reader.snapshot():
                    self._catch_up(reader)
                    yield reader
            except schema.DAMAGE as error:
                raise LostError(f"cannot read {self.path}: {error}") from None

    def _catch_up(self, reader: Reader) -> None:
        settings, revision = reader.settings(), reader.get("revision")
        replaced_file = revision != self._revision or reader.count() < self._latest
        if replaced_file or settings != self._settings:
            # A server only ever adds matches. Elsewhere another field means another schedule.
            kept = settings.kind == "server" and settings.conditions == self._settings.conditions
            scores = self._scores if kept and not replaced_file else self._scores[:0]
            self._start_over(settings, revision)
            self._scores = scores
        if len(new := reader.scores(after=self._latest)):
            self._scores = np.concatenate([self._scores, new]) if self._latest else new
            self._ranked = None
        # Someone may have entered, played and left since the last call.
        if len(new) or not self._entrants:
            self._entrants = reader.entrants()

    def _rank(self, reader: Reader) -> tuple[State, Ranking]:
        """The state and the ranking, which are worked out once for each change."""
        if self._ranked:
            return self._ranked
        settings, scores = self._settings, self._scores
        ranking = rank(reader, settings, scores, no_metrics)
        curved = [] if settings.points else [line.entrant for line in ranking.standings]
        numbers = {each.label: each.number for each in settings.entrants} | ranking.numbers
        state = State(
            arena=settings.conditions.arena,
            format=settings.format,
            seed=settings.seed,
            labels=list(dict.fromkeys(each.label for each in self._entrants.values())),
            matches=ranking.matches,
            planned=None,
            finished=False,
            latest=int(self._shown_matches().max(initial=0)) or None,
            standings=ranking.standings,
            pairwise=ranking.pairwise,
            curves=score_curves(
                ranking.counted, {label: numbers[label] for label in curved}, ranking.weights
            ),
            faults=list(self._faults(scores, reader)),
            scene=ranking.scene,
            remarks=ranking.remarks,
            played=int(np.count_nonzero((scores["seat"] == 0) & (scores["round"] != SCREENING))),
            kind=settings.kind,
            provisional=ranking.provisional,
            bracket=ranking.details.get("bracket", []),
        )
        self._ranked, self._last_ranking = (state, ranking), ranking
        return self._ranked

    def _faults(self, scores: Scores, reader: Reader) -> Iterator[Faults]:
        current = [each.number for each in self._settings.entrants]
        rows = in_schedule_order(scores.compress(scores["fault"] > 0))
        rows = rows[np.isin(rows["entrant"], current)]
        rows = rows[np.isin(rows["match"], self._shown_matches())]
        left_out = np.isin(rows["entrant"], self._settings.nonfinishers or ())
        rows = rows[left_out | (rows["round"] != SCREENING)]
        kinds = rows["entrant"] * (len(FAULTS) + 1) + rows["fault"]
        _, firsts, counts = np.unique(kinds, return_index=True, return_counts=True)
        for row, count in zip(rows[firsts], counts.tolist(), strict=True):
            match, seat = place = int(row["match"]), int(row["seat"])
            if place not in self._reasons:
                fault = None if self._public else reader.results(match)[seat].fault
                self._reasons[place] = fault.reason if fault else ""
            label = self._entrants[int(row["entrant"])].label
            yield Faults(label, FAULTS[row["fault"] - 1], count, match, self._reasons[place])

    def _number(self, label: str) -> int:
        """The entrant that has this label now, or else the last that had it."""
        everyone = *self._entrants.values(), *self._settings.entrants
        numbers = {each.label: each.number for each in everyone}
        if label not in numbers:
            raise unknown("entrant", label, numbers)
        return numbers[label]

    def _fits(self, word: str, reader: Reader) -> NDArray[np.bool_]:
        """Which seats a word of a query picks out."""
        scores = self._scores
        named = [number for number, each in self._entrants.items() if word in each.label.casefold()]
        fits = np.isin(scores["entrant"], named)
        if word in ("fault", "faults"):
            fits |= scores["fault"] > 0
        elif word in FAULTS:
            fits |= scores["fault"] == 1 + FAULTS.index(word)
        elif re.fullmatch(r"#[0-9]{1,12}", word):
            fits |= scores["match"] == int(word[1:])
        elif re.fullmatch(r"[0-9a-f]{6,}", word):
            with suppress(InputError):
                fits |= scores["match"] == reader.find(word)
        return fits

    def _line(self, seats: list[tuple[Any, ...]]) -> MatchLine:
        numbers, entrants, scores, faults = zip(*seats, strict=True)
        return MatchLine(
            numbers[0],
            [self._entrants[number].label for number in entrants],
            list(scores),
            [FAULTS[fault - 1] if fault else None for fault in faults],
        )

    def _opponents(self, number: int, scores: Scores) -> list[Split]:
        everyone = *self._settings.entrants, *self._settings.replaced
        rivals = [each for each in everyone if each.number != number]
        tables = head_to_head(scores, [number, *(each.number for each in rivals)])
        return [
            Split(each.label, int(met), total / met, won / met)
            for each, met, won, total in zip(rivals, *tables[:, 0, 1:].tolist(), strict=True)
            if met
        ]


def _single_numbers(notes: Notes) -> Notes:
    return {
        name: series
        for name, series in notes.items()
        if all(isinstance(note.value, float) for note in series)
    }
