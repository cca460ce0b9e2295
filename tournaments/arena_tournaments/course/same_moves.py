"""Finding entrants who play move for move like another, or like a built-in agent.

Matches of one seed give a seat the same luck, so two agents with the same code make the same
moves wherever they see the same. No submission is run here: its recorded moves are enough.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from msgspec import structs

from arena.entrants.entrant import Entrant
from arena.entrants.source import Blobs
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.match.play import new_game, start_players
from arena.match.referee import decide
from arena.plans.plan import MatchPlan, decode_plan, with_host
from arena.records.action_log import read_actions
from arena.records.results import MatchRecord
from arena_protocols.codec import encode
from arena_tournaments.ranking.scores import FAULTS, in_schedule_order
from arena_tournaments.store.reader import Reader

FEWEST_SURPRISES = 40
"""Shared moves count as a likeness once this many of them do not follow from the last two steps.

Two people who both write tit-for-tat make the same moves, and nobody has copied.
"""
MOST_MATCHES = 24
MOST_STEPS = 2_000
"""How many matches of one entrant are searched for surprises, and how many steps of each."""
MOST_SEATS = 200_000
"""How much of a long schedule is searched for matches that can be compared."""

_ILLEGAL = 1 + FAULTS.index("illegal")
_Position = tuple[int, tuple[int | None, ...]]
"""A trial and a line-up, in which None stands for the entrant itself."""


class Played(NamedTuple):
    """One match that shows an entrant's moves: it had no fault there, or made an illegal move."""

    match: int
    seat: int
    scores: tuple[float, ...]
    illegal: bool


History = dict[_Position, Played]


def histories(reader: Reader, entrants: Iterable[Entrant]) -> dict[int, History]:
    """Give each entrant's matches, by its number."""
    found: dict[int, History] = {entrant.number: {} for entrant in entrants}
    columns = ["match", "trial", "entrant", "score", "fault"]
    rows = in_schedule_order(reader.scores())[columns][:MOST_SEATS].tolist()
    for (match, trial), seats in groupby(rows, key=lambda row: row[:2]):
        _, _, lineup, scores, faults = zip(*seats, strict=True)
        for number in found.keys() & lineup:
            if faults[seat := lineup.index(number)] in (0, _ILLEGAL):
                position = trial, tuple(None if each == number else each for each in lineup)
                found[number][position] = Played(match, seat, scores, faults[seat] == _ILLEGAL)
    return found


def twins(reader: Reader, played: dict[int, History]) -> list[list[int]]:
    """Group the entrants who made the same moves whenever they were in the same position."""
    groups: list[list[int]] = []
    for number, own in played.items():
        for group in groups:
            if _play_alike(reader, own, played[group[0]]):
                group.append(number)
                break
        else:
            groups.append([number])
    return [group for group in groups if len(group) > 1]


def _play_alike(reader: Reader, one: History, other: History) -> bool:
    if any(place in other and other[place].scores != own.scores for place, own in one.items()):
        return False
    shared = [place for place in one if place in other][:MOST_MATCHES]
    return all(
        reader.record(one[place].match).actions_hash
        == reader.record(other[place].match).actions_hash
        for place in shared
    ) and bool(_evidence(reader, [one[place] for place in shared]))


def _evidence(reader: Reader, matches: list[Played]) -> list[Played]:
    """Give the first matches, three at least, that hold enough surprises. There may be none.

    A surprise is a move that differs from the seat's answer when it last met the same two steps.
    After two steps that are new, it is expected to repeat its last move.
    """
    answers: dict[tuple[bytes, ...], bytes] = {}
    surprises = 0
    for count, (match, seat, *_) in enumerate(matches[:MOST_MATCHES], 1):
        recent: deque[bytes] = deque(maxlen=2)
        last = b""
        for step in islice(read_actions(reader.record(match).actions or b""), MOST_STEPS):
            if seat in step:
                move, context = encode(step[seat]), tuple(recent)
                if move != answers.get(context, last):
                    surprises += 1
                if surprises >= FEWEST_SURPRISES:
                    return matches[: max(count, 3)]
                answers[context] = last = move
            rivals = [action for index, action in sorted(step.items()) if index != seat]
            recent.append(encode([step.get(seat), rivals]))
    return []


def imitators(
    reader: Reader, played: dict[int, History], built_ins: Sequence[Entrant]
) -> Iterator[tuple[Entrant, list[int]]]:
    """Yield each built-in agent with the entrants whose moves it makes, given what they saw."""
    evidence = {
        number: _evidence(reader, list(own.values()))
        for number, own in played.items()
        if not any(each.illegal for each in own.values())  # as no built-in agent does
    }
    openings: dict[tuple[int, int, int], dict[int, MatchRecord]] = defaultdict(dict)
    for number, matches in evidence.items():
        if matches:
            record = reader.record(matches[0].match)
            seed = decode_plan(record.plan).seed
            openings[seed, len(record.seats), matches[0].seat][number] = record
    with Hosts() as hosts:
        for agent in built_ins:
            found = [
                number
                for (_, _, seat), records in openings.items()
                for number in _followed(agent, seat, records, hosts)
                if all(
                    _followed(agent, later.seat, {number: reader.record(later.match)}, hosts)
                    for later in evidence[number][1:]
                )
            ]
            if found:
                yield agent, sorted(found)


def _followed(
    agent: Entrant, seat: int, records: dict[int, MatchRecord], hosts: Hosts
) -> list[int]:
    """Give the keys of the records whose every move in `seat` the agent makes too.

    The records are of one seed, so one game follows them all for as long as they agree.
    """
    waiting = {key: record for key, record in records.items() if record.actions}
    found = []
    while waiting:
        plan = _seated(decode_plan(next(iter(waiting.values())).plan), seat, agent)
        logs = {key: read_actions(record.actions or b"") for key, record in waiting.items()}
        _, game, _ = new_game(plan)
        parted: dict[int, MatchRecord] = {}
        with Players() as players:
            start_players(plan, game, players, hosts, Blobs().__getitem__, only=[seat])
            while logs and not players.by_seat[seat].fault and (seen := game.observe()):
                steps = {key: next(log, None) for key, log in logs.items()}
                found += [key for key, step in steps.items() if step is None]  # a walkover
                own = decide(game, players, {seat: seen[seat]}) if seat in seen else {}
                agreed = {
                    key: step
                    for key, step in steps.items()
                    if step and encode(step.get(seat)) == encode(own.get(seat))
                }
                step = next(iter(agreed.values()), {})
                logs = {key: logs[key] for key in agreed if encode(agreed[key]) == encode(step)}
                parted |= {key: waiting[key] for key in agreed.keys() - logs.keys()}
                if step:
                    game.step({index: game.check(index, step[index]) for index in seen})
            if not players.by_seat[seat].fault:
                found += logs
        waiting = parted
    return found


def _seated(plan: MatchPlan, seat: int, agent: Entrant) -> MatchPlan:
    """Put the agent in a seat, with that seat's luck. Nobody practises."""
    seats = [structs.replace(each, practice_seed=None) for each in plan.seats]
    seats[seat] = structs.replace(seats[seat], entrant=agent)
    return with_host(structs.replace(plan, seats=seats), "auto")
