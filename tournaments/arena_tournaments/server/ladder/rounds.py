"""Pairing where entrants play alone or at larger tables, so that all must share their seeds.

A round fixes its field and then draws its seed. Whoever comes meanwhile waits for the next round,
and shares it with all who came too. A round's field can only shrink, so every round ends.
"""

import math
from collections.abc import Sequence

from msgspec import structs

from arena.plans.trial import Trial
from arena_tournaments.formats.seating import groups_of
from arena_tournaments.server.ladder.history import Group, Played
from arena_tournaments.server.ladder.situation import Need, Situation, Step
from arena_tournaments.settings.ladder import LadderRound, Settled

SCREENING_MATCHES = 20
"""An entrant that finishes none of its first so many matches in a round is not tried further."""


def step(now: Situation) -> Step:
    """Give a changed state if there is one to move to, and otherwise what has to be played."""
    state = now.settings.ladder
    round, settled = state.round, state.settled
    under_way = bool(round.field) and round.number != settled.round
    if not under_way and (following := _following_round(now)):
        return structs.replace(state, round=following), []
    if not round.field:
        return state, []

    field = tuple(number for number in round.field if number in now.listed)
    complete = len(settled.seeds) >= now.settings.seeds
    if under_way and complete and {*field} <= {*settled.field} <= now.current.keys():
        # All for whom the round began have left it, and they must not move anybody.
        settled = structs.replace(settled, nonfinishers=round.nonfinishers)
        return structs.replace(state, round=LadderRound(round.number), settled=settled), []
    same_field = not under_way and field == settled.field
    if same_field and complete:
        return state, []
    if same_field:
        stages = [range(len(settled.seeds), now.next_depth)]
    else:
        seeds, seatings = now.ladder.seeds_needed, _seatings(now, field) if _size(now, field) else 1
        stages = [range(min(seeds, math.ceil(SCREENING_MATCHES / seatings))), range(seeds)]
    for trials in stages:
        if unfinished := _play(now, field, trials):
            return unfinished
    played = _played(now, field, stages[-1].stop)
    counted = tuple(tuple(match.number for match in trial) for trial in played)
    settled = Settled(round.number, field, counted, round.nonfinishers)
    return structs.replace(state, settled=settled), []


def _play(now: Situation, field: tuple[int, ...], trials: range) -> Step | None:
    """Give the next step towards these trials, or None once this field has finished them."""
    state, round = now.settings.ladder, now.settings.ladder.round
    needs = _needs(now, field, trials) if _size(now, field) else []
    missing = {number for need in needs for number in need.group} & now.gone
    field = tuple(number for number in field if number not in missing)
    if not _size(now, field):
        return structs.replace(state, round=LadderRound(round.number)), []
    if field != round.field:
        return structs.replace(state, round=structs.replace(round, field=field)), []
    if needs:
        return state, _remote_first(now, needs) if now.ladder.shape == "alone" else needs
    matches = [match for trial in _played(now, field, trials.stop) for match in trial]
    if failed := now.nonfinishers(field, matches):
        field = tuple(number for number in field if number not in failed)
        round = structs.replace(round, field=field, nonfinishers=round.nonfinishers | failed)
        return structs.replace(state, round=round), []
    return None


def _played(now: Situation, field: Sequence[int], seeds: int) -> list[list[Played]]:
    """The matches of each of the round's first trials."""
    seatings = _seatings(now, field)
    return [now.history.matches(_groups(now, field, n), n, seatings) for n in range(seeds)]


def _following_round(now: Situation) -> LadderRound | None:
    """Give a new round if somebody is waiting, or if the last cannot update the standings."""
    round, settled = now.settings.ladder.round, now.settings.ladder.settled
    failed = {
        number: matches
        for number, matches in (settled.nonfinishers | round.nonfinishers).items()
        if number in now.current
    }
    field = [
        number
        for number in now.current
        if number not in failed
        and (now.can_play(number) or (number in settled.field and number not in now.away))
    ]
    outdated = len(settled.seeds) < now.settings.seeds or not now.listed >= set(settled.field)
    waiting = set(field) - set(round.field or settled.field)
    if _size(now, field) and (waiting or (outdated and not round.field)):
        return now.next_round(field, failed)
    return None


def _needs(now: Situation, field: Sequence[int], trials: range) -> list[Need]:
    """What a round lacks. At a table, a remote player's earlier matches with that group stand.

    They had seeds of their own, and so nobody can lose bad results by leaving and coming back.
    """
    round, seatings, needs = now.settings.ladder.round.number, _seatings(now, field), []
    for trial in trials:
        for group in _groups(now, field, trial):
            stands = now.ladder.shape == "tables" and any(map(now.is_remote, group))
            since = 0 if stands else round
            if not all(now.history.has(group, trial, each, since) for each in range(seatings)):
                needs.append(Need(group, range(trial, trial + 1), since))
    return needs


def _remote_first(now: Situation, needs: list[Need]) -> list[Need]:
    """A local match can be watched, so it waits until every remote player has played its seed."""
    unplayed = {need.trials.start for need in needs if now.is_remote(need.group[0])}
    return [
        need for need in needs if now.is_remote(need.group[0]) or need.trials.start not in unplayed
    ]


def _size(now: Situation, field: Sequence[int]) -> int:
    return now.ladder.group_size(now.entrants(field))


def _seatings(now: Situation, field: Sequence[int]) -> int:
    return now.ladder.seatings(now.entrants(field[: _size(now, field)]))


def _groups(now: Situation, field: Sequence[int], number: int) -> list[Group]:
    """The groups of a tournament between this field, on one of the round's trials."""
    trial = Trial(now.settings.conditions, now.settings.ladder.round.seed, number)
    groups = groups_of(now.entrants(field), _size(now, field), trial)
    return [tuple(sorted(each.number for each in group)) for group in groups]
