"""The loop of a tournament: ask the format for a round, play what the store lacks, and repeat."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import structs

from arena.plans.plan import MatchPlan
from arena.plans.trial import practises
from arena_tournaments.formats.format import Round
from arena_tournaments.formats.schedule import next_round
from arena_tournaments.ranking.scores import Scores, in_schedule_order
from arena_tournaments.running.matches import play_matches
from arena_tournaments.running.pool import Pool, cores
from arena_tournaments.running.screening import screen
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.writer import Store

Progress = Callable[[str, int, int], None]
"""Hears the stage, `practice` or `matches`, with how many are done and how many are planned."""


def play_rounds(store: Store, settings: Settings, pool: Pool, progress: Progress) -> None:
    """Play a tournament to its end. `settings` are the store's, with the host to use."""
    finished: list[Scores] = []
    earlier = 0
    learners = any(
        practises(own.conditions, each) for own in settings.tournaments() for each in own.entrants
    )

    def play(plans: Callable[[], Iterable[MatchPlan]], upcoming: Round) -> None:
        played, planned = store.positions(len(finished)), earlier + upcoming.size
        done = earlier + len(played)
        if planned > (store.get("planned") or 0):
            store.put(planned=planned)

        def missing() -> Iterator[MatchPlan]:
            return (plan for plan in plans() if plan.position not in played)

        def on_matches(new: int) -> None:
            nonlocal done
            done = min(done + new, planned)  # a cluster may deliver a match twice
            progress("matches", done, planned)

        if done < planned:
            on_matches(0)
            play_matches(missing, store, pool, partial(progress, "practice"), on_matches, learners)

    def play_some(plans: Sequence[MatchPlan], upcoming: Round) -> None:
        play({plan.position: plan for plan in plans}.values, upcoming)

    if settings.nonfinishers is None:
        nonfinishers = screen(store, settings, play_some, cores())
        store.set_nonfinishers(nonfinishers)
        settings = structs.replace(settings, nonfinishers=tuple(nonfinishers))
    settings = structs.replace(settings, format_1=False)
    while upcoming := next_round(settings, finished):
        store.place(upcoming.plans())
        play(upcoming.plans, upcoming)
        finished.append(in_schedule_order(store.scores(len(finished))))
        earlier += upcoming.size
    store.put(finished=True, planned=earlier)
