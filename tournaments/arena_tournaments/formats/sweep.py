"""Any format at every point of a sweep. A round holds that round of each point in turn."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import structs

from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena_tournaments.formats.seating import Round
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import caption


def across_points(
    format: Callable[[Settings, Sequence[Scores]], Round | None],
    settings: Settings,
    finished: Sequence[Scores],
) -> Round | None:
    """All points share the master seed, so they differ by the swept values and not by luck."""
    rounds: dict[int, Round] = {}
    for number, point in enumerate(settings.points):
        own = [rows for scores in finished if len(rows := scores[scores["point"] == number])]
        try:
            if upcoming := format(settings.at(point), own):
                rounds[number] = upcoming
        except InputError as error:
            raise InputError(f"sweep, at {caption(point.values)}: {error}") from None

    def plans() -> Iterator[MatchPlan]:
        first = 0
        for number, upcoming in rounds.items():
            for plan in upcoming.plans():
                yield structs.replace(plan, point=number, position=first + plan.position)
            first += upcoming.size

    return Round(sum(each.size for each in rounds.values()), plans) if rounds else None
