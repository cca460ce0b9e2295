"""The standings of a ladder that was played under format 1, where anybody met anybody at any time.

The largest field whose matches can be compared stays ranked. The others are provisional until the
server has played them.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from arena.entrants.entrant import Entrant
from arena_tournaments.settings.ladder import LadderState, Settled

Group = frozenset[int]
Samples = dict[Group, dict[int, list[int]]]
"""The numbers of each group's matches, by trial."""


def ladder_state(
    db: sqlite3.Connection, entrants: Mapping[int, Entrant], seeds: int
) -> LadderState:
    current = {number for (number,) in db.execute("SELECT number FROM entrants WHERE NOT retired")}
    current -= {number for number, each in entrants.items() if each.house}
    labels, samples = {entrants[number].label for number in current}, _samples(db, entrants)

    def worth(settled: Settled) -> tuple[int, int]:
        """The most players ranked is best, and then the most on their current agents."""
        ranked = {entrants[number].label for number in settled.field}
        return len(ranked & labels), len(current.intersection(settled.field))

    found: list[Settled] = []
    while seeds and not found:
        found, seeds = list(_candidates(samples, current, seeds)), seeds // 2
    (first,) = db.execute("SELECT ifnull(max(round) + 1, 0) FROM matches").fetchone()
    return LadderState(settled=max(found, key=worth, default=Settled()), first_round=first)


def _samples(db: sqlite3.Connection, entrants: Mapping[int, Entrant]) -> Samples:
    """A seed on which a group played only some of its rotations is left out."""
    samples: Samples = defaultdict(lambda: defaultdict(list))
    query = """SELECT number, trial, group_concat(entrant) FROM matches JOIN seats ON match = number
               GROUP BY number"""
    for number, trial, seated in db.execute(query):
        group = frozenset(n for n in map(int, seated.split(",")) if not entrants[n].house)
        samples[group][trial].append(number)
    for group, trials in samples.items():
        whole = max(map(len, trials.values()))
        samples[group] = {trial: each for trial, each in trials.items() if len(each) == whole}
    return dict(samples)


def _candidates(samples: Samples, current: set[int], seeds: int) -> Iterator[Settled]:
    """Fields that have played at least so many seeds, the later ones first."""
    for size in sorted({len(group) for group in samples}, reverse=True):
        own = {g: trials for g, trials in samples.items() if len(g) == size and g <= current}
        if settled := _on_shared_seeds(own, seeds) if size == 1 else _having_met(own, seeds):
            yield settled
    for group, trials in reversed(samples.items()):
        if len(group) > 2 and len(trials) >= seeds:
            yield _settled(group, list(trials.values()))


def _on_shared_seeds(samples: Samples, seeds: int) -> Settled | None:
    """The most entrants who have each played the same seeds alone."""
    players: dict[int, set[int]] = defaultdict(set)
    for group, trials in samples.items():
        for trial in trials:
            players[trial] |= group
    for field in sorted({frozenset(each) for each in players.values()}, key=_largest_first):
        shared = sorted(trial for trial, each in players.items() if field <= each)
        if len(shared) >= seeds:
            own = [samples[frozenset([number])] for number in field]
            return _settled(field, [[n for each in own for n in each[trial]] for trial in shared])
    return None


def _having_met(samples: Samples, seeds: int) -> Settled | None:
    """Leave out whoever has met the fewest, until all have met all on enough seeds."""
    field = {number for group in samples for number in group}
    while samples := {group: trials for group, trials in samples.items() if group <= field}:
        met: Counter[tuple[int, int]] = Counter()
        for group, trials in samples.items():
            met.update(dict.fromkeys(combinations(sorted(group), 2), len(trials)))
        pairs = list(combinations(sorted(field), 2))
        if lacking := Counter(number for pair in pairs if met[pair] < seeds for number in pair):
            field.remove(max(lacking, key=lambda number: (lacking[number], number)))
            continue
        count = min(met[pair] for pair in pairs)
        order = sorted({trial for trials in samples.values() for trial in trials})
        places = {trial: place for place, trial in enumerate(order)}
        merged: list[list[int]] = [[] for _ in range(count)]
        for group, trials in samples.items():
            for index, (trial, matches) in enumerate(sorted(trials.items())):
                merged[(index if len(group) == 2 else places[trial]) % count] += matches
        return _settled(frozenset(field), merged)
    return None


def _largest_first(field: Group) -> tuple[int, list[int]]:
    return -len(field), sorted(field)


def _settled(field: Group, seeds: list[list[int]]) -> Settled:
    return Settled(field=tuple(sorted(field)), seeds=tuple(map(tuple, seeds)), format_1=True)
