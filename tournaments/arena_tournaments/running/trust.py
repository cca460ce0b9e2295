"""Checking `--trust`, which lets single entrants run unconfined. No file can ask for that."""

import re
from collections.abc import Collection

from arena.errors import InputError, unknown
from arena.plans.conditions import Host
from arena_tournaments.settings.options import Request
from arena_tournaments.settings.settings import Settings


def trusted_labels(settings: Settings, trust: Collection[str]) -> tuple[str, ...]:
    """Give the labels for `Hosts`: those that were typed, and their variants in a sweep."""
    trust = [trust] if isinstance(trust, str) else trust
    typed = {each.number: each.label for own in settings.tournaments() for each in own.entrants}
    for label in trust:
        if label not in typed.values():
            raise InputError(f"--trust: {unknown('label', label, set(typed.values()))}")
    variants = [each.label for each in settings.entrants if typed.get(each.number) in trust]
    return tuple(sorted({*trust, *variants}))


def check_unambiguous(request: Request, settings: Settings) -> None:
    """Of two files with one name, the first takes the label, and it may be a stranger's."""
    stated = {entry.label for entry in (*request.entrants, *request.house)}
    for label in set(request.trust) - stated:
        for other in settings.tournaments()[0].entrants:
            if other.label not in stated and re.fullmatch(rf"{re.escape(label)}-\d+", other.label):
                raise InputError(
                    f"--trust {label} could mean {label} or {other.label}. Give the entrant that "
                    "you trust a label of its own, as in LABEL=SOURCE."
                )


def check_renewed(settings: Settings, trust: Collection[str], host: Host | None) -> None:
    """An entrant that has played with the network would only fault without it, and for good."""
    playing = {each.label for own in settings.tournaments() for each in own.playing}
    lapsed = [label for label in settings.trusted if label in playing and label not in trust]
    if lapsed and host in (None, "auto"):
        raise InputError(
            f"{lapsed[0]} has played unconfined, and a results file cannot ask for that. Give "
            "--trust with that label if you trust its code, or else give --host confined."
        )
