"""Who plays next, and when the standings change. Nothing here reads a clock, a file or a socket."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import product

from msgspec import structs

from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena.seeds import derive
from arena_tournaments.formats.ladder import MOST_SEATINGS
from arena_tournaments.formats.seating import rotation_count, shuffled
from arena_tournaments.server.ladder import pairs, rounds
from arena_tournaments.server.ladder.situation import Need, Situation


def advance(now: Situation) -> tuple[Situation, list[Need]]:
    """Bring the ladder's state up to date. Gives it, with the matches that it then waits for."""
    step = pairs.step if now.ladder.shape == "pairs" else rounds.step
    while True:
        state, needs = step(now)
        if state == now.settings.ladder:
            return now, needs
        now = replace(now, settings=structs.replace(now.settings, ladder=state))


def missing_matches(
    now: Situation,
    needs: Iterable[Need],
    practice_seed: int,
    serials: Iterator[int],
    new_seed: Callable[[], str],
) -> Iterator[MatchPlan]:
    """Plan the matches of these needs. Each takes a number from `serials` for its position.

    A remote agent could remember a seed, so each of its matches takes one from `new_seed`. Only one
    that plays alone has the round's seeds, since it meets each of them once.
    """
    ladder, round, terms = now.ladder, now.settings.ladder.round, now.settings.conditions
    each_seed = terms.playable_arena().practice == "seed"

    def trial_of(master: str, number: int) -> Trial:
        """A practice tells nothing about a match, so one practice serves in every round."""
        trial = Trial(terms, master, number)
        trial.practice_seed = derive(practice_seed, number) if each_seed else practice_seed
        return trial

    for need in needs:
        group, remote = now.entrants(need.group), any(map(now.is_remote, need.group))
        members, seatings = ladder.members(group), ladder.seatings(group)
        rotated = seatings == rotation_count(members)
        for number, seating in product(need.trials, range(seatings)):
            if now.history.has(need.group, number, seating, need.since):
                continue
            master = f"{round.seed} {round.number}"
            trial = trial_of(master if rotated else f"{master} {seating}", number)
            # A remote group's rotations must fit together, in whichever rounds they are played.
            steady = remote and rotated and ladder.shape != "alone"
            order = shuffled(trial_of("seating", number) if steady else trial, members)
            if remote and (ladder.shape != "alone" or (rotated and seating)):
                trial = trial_of(new_seed(), number)
            plan = trial.plan([*order[seating:], *order[:seating]])
            position = next(serials) * MOST_SEATINGS + seating
            yield structs.replace(plan, round=round.number, position=position)
