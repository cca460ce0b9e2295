"""The remark on standings that mix agents that practised with agents that did not."""

from collections.abc import Collection, Sequence

from arena.entrants.entrant import Entrant
from arena_tournaments.ranking.standings import Standing

MOST_NAMED = 5


def remark_on_practice(
    standings: Sequence[Standing], entrants: Sequence[Entrant], practised: Collection[int]
) -> list[str]:
    """`practised` holds the numbers of the entrants whose practice gave a product."""
    labels = list(dict.fromkeys(line.entrant for line in standings))
    learners = {each.label for each in entrants if each.number in practised}
    named = [label for label in labels if label in learners]
    if len(named) in (0, len(labels)):
        return []
    if len(named) > MOST_NAMED:
        named[MOST_NAMED - 1 :] = [f"{len(named) - MOST_NAMED + 1:,} more"]
    who = f"{', '.join(named[:-1])} and {named[-1]}" if len(named) > 1 else named[0]
    return [f"Only {who} practised before the matches, on the task's true rewards."]
