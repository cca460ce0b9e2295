"""Any format at every point of a sweep. A round holds that round of each point in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs, to_builtins

from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import caption, label_at
from arena_tournaments.views.sweep_scene import draw_sweep

MOST_REMARKS = 4


class Sweep(Format[FormatOptions]):
    """All points share the master seed, so they differ by the swept values and not by luck."""

    def __init__(self, settings: Settings, format: type[Format[Any]]) -> None:
        super().__init__(structs.replace(settings, format_options={}))
        self._formats = [format(own) for own in settings.tournaments()]

    def check(self) -> None:
        self._formats[0].check()

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        rounds: dict[int, Round] = {}
        for number, format in enumerate(self._formats):
            own = [rows for scores in finished if len(rows := scores[scores["point"] == number])]
            try:
                if upcoming := format.next_round(own):
                    rounds[number] = upcoming
            except InputError as error:
                values = self.settings.points[number].values
                raise InputError(f"sweep, at {caption(values)}: {error}") from None

        def plans() -> Iterator[MatchPlan]:
            stored = {each.number: each for each in self.settings.entrants}
            for number, upcoming in rounds.items():
                for plan in upcoming.plans():
                    seats = [
                        structs.replace(seat, entrant=stored[seat.entrant.number])
                        for seat in plan.seats
                    ]
                    yield structs.replace(plan, seats=seats, point=number)

        return Round(sum(each.size for each in rounds.values()), plans) if rounds else None

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        """Points are never pooled. Their standings come in turn, with no pairwise table."""
        values = [point.values for point in self.settings.points]
        scores = scores[np.argsort(scores["point"], kind="stable")]
        by_point = np.split(scores, np.searchsorted(scores["point"], range(1, len(values))))
        rankings = [
            format.rank(rows, metrics) for format, rows in zip(self._formats, by_point, strict=True)
        ]
        points = list(zip(values, rankings, strict=True))
        standings = [
            replace(line, entrant=label_at(line.entrant, own, number))
            for number, (own, ranking) in enumerate(points)
            for line in ranking.standings
        ]
        details = [
            to_builtins({"values": own, "standings": ranking.standings, **ranking.details})
            for own, ranking in points
        ]
        remarks = [
            f"At {caption(own)}: {remark}" for own, ranking in points for remark in ranking.remarks
        ]
        if len(remarks) > MOST_REMARKS:
            remarks[MOST_REMARKS:] = [f"{len(remarks) - MOST_REMARKS:,} such remarks are left out."]
        return Ranking(
            standings,
            Pairwise([], [], []),
            np.concatenate([ranking.counted for ranking in rankings]),
            remarks,
            scene=draw_sweep(points),
            scene_only=True,
            details={"points": details},
        )
