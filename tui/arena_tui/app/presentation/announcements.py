"""What a banner says at the end of a match, of a tie and of a tournament."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from arena.records.results import SeatResult
from arena_tournaments.feed import State
from arena_tournaments.views.bracket import Tie
from arena_tournaments.views.numbers import digits_for, figure

MOST_NAMED = 3


class Announcement(NamedTuple):
    headline: str
    detail: str
    winner: str | None = None
    """The banner takes this entrant's colour."""


def by_entrant(labels: Sequence[str], scores: Sequence[float]) -> dict[str, float]:
    """Give each entrant the mean score of its seats, since it may hold several."""
    own = defaultdict(list)
    for label, score in zip(labels, scores, strict=True):
        own[label].append(score)
    return {label: fmean(each) for label, each in own.items()}


def match_result(seats: Sequence[SeatResult]) -> Announcement:
    """The highest score wins, but an entrant that has faulted never does."""
    scores = by_entrant([seat.label for seat in seats], [seat.score for seat in seats])
    faults = {seat.label: seat.fault.kind for seat in seats if seat.fault}
    sound = {label: score for label, score in scores.items() if label not in faults}
    digits = digits_for(scores.values())
    if faults:
        detail = "Faults: " + _listed([f"{label} ({kind})" for label, kind in faults.items()])
    else:
        best = sorted(scores.values(), reverse=True)[:2]
        detail = " to ".join(figure(score, digits) for score in best)
    if not sound:
        return Announcement("Nobody finishes the match", detail)
    winners = [label for label, score in sound.items() if score == max(sound.values())]
    if len(scores) == 1:
        return Announcement(f"{winners[0]} scores {detail}", "", winners[0])
    if len(winners) == 1:
        return Announcement(f"{winners[0]} wins the match", detail, winners[0])
    if len(winners) == len(scores):
        return Announcement("The match is drawn", detail)
    return Announcement(f"{_listed(winners)} share the match", detail)


def tie_result(tie: Tie, final: bool) -> Announcement:
    (loser,) = (label for label in tie.labels if label != tie.winner)
    best, other = (figure(each, digits_for(tie.scores)) for each in sorted(tie.scores)[::-1])
    if tie.scores[0] == tie.scores[1]:
        detail = f"It is level with {loser} at {best}, and wins on faults or seeding."
    else:
        detail = f"It beats {loser} by {best} to {other}, on average over the tie."
    outcome = "wins the knockout" if final else "goes through"
    return Announcement(f"{tie.winner} {outcome}", detail, tie.winner)


def tournament_result(state: State) -> Announcement | None:
    """There is none before the end, nor for a sweep, which ranks within each of its points."""
    if not (state.finished and state.standings and state.pairwise.entrants):
        return None
    first, *others = state.standings
    score = f"The mean score is {figure(first.score)}."
    if level := [line.entrant for line in others if line.rank == first.rank]:
        return Announcement(f"{_listed([first.entrant, *level])} share first place", score)
    if not first.separated:
        doubt = f"These seeds do not separate it from {others[0].entrant}."
        return Announcement(f"{first.entrant} comes first", doubt, first.entrant)
    return Announcement(f"{first.entrant} wins the tournament", score, first.entrant)


def _listed(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
