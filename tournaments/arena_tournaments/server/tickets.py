"""Giving out tickets, extending them, and taking them back."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec import structs

from arena.entrants.entrant import check_label
from arena.errors import InputError, unknown
from arena_protocols.tickets import Ticket
from arena_tournaments.course.roster import Student, read_roster
from arena_tournaments.results import Results
from arena_tournaments.server.closing import parse_closing, spell_time
from arena_tournaments.server.keys import FILE, Holder, Keyring
from arena_tournaments.server.storage import ContestStore
from arena_tournaments.settings.class_list import Member
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store


def invite(folder: Path, name: str, spectator: bool = False) -> Ticket:
    """Give a new ticket, which works at once."""
    name = check_label(name)
    with Keyring(folder) as keyring, Reader(folder) as reader:
        _refuse_own_entrants([name], reader, keyring)
        return keyring.invite(Holder(name, spectator))


def invite_roster(folder: Path, roster: Path) -> tuple[list[tuple[Member, Ticket]], list[str]]:
    """Invite each student who has never had a ticket. Gives their tickets, and the others' labels.

    The class is kept with the results, so that the mark sheet has its ids.
    """
    students = read_roster(roster)
    with Keyring(folder) as keyring, Store(folder) as store:
        stored = store.get("settings", Settings)
        members = _members(students, stored.class_list)
        labels, invited = [member.label for member in members], keyring.names()
        _refuse_own_entrants(labels, store, keyring)
        if watching := set(labels) & (invited - keyring.names(spectators=False)):
            raise InputError(f"{min(watching)} is the name on a spectator's ticket")
        others = [member for member in stored.class_list if member.label not in labels]
        store.put(settings=structs.replace(stored, class_list=(*others, *members)))
        new = [member for member in members if member.label not in invited]
        tickets = [(member, keyring.invite(Holder(member.label, False))) for member in new]
    return tickets, [label for label in labels if label in invited]


def _members(students: Sequence[Student], known: Sequence[Member]) -> list[Member]:
    """A student's label is their name, with their id if another has that name. It never changes."""
    labels = {member.id or member.email: member.label for member in known}
    names = Counter(student.name.casefold() for student in students)
    taken = {label.casefold() for key, label in labels.items() if key}
    members = []
    for student in students:
        key, label = student.id or student.email, student.name
        if key and key in labels:
            label = labels[key]
        elif key and (names[label.casefold()] > 1 or label.casefold() in taken):
            label = f"{label} ({key})"
        members.append(Member(check_label(label), student.id, student.email, handed_in=False))
    for label, count in Counter(member.label for member in members).items():
        if count > 1:
            raise InputError(f"two students would play as {label}. Give each an id in the roster.")
    return members


def _refuse_own_entrants(names: Sequence[str], results: Reader, keyring: Keyring) -> None:
    own = {each.label for each in results.entrants().values()} - keyring.names()
    if taken := own.intersection(names):
        raise InputError(f"{min(taken)} is one of the server's own entrants. Choose another name.")


def extend(folder: Path, name: str, until: str | None) -> datetime | None:
    """Let one player upload after the close, or take that back. Gives when it closes for them."""
    name, time = check_label(name), parse_closing(until) if until else None
    if until and not time:
        raise InputError("an extension needs a time. To end one, give --cancel.")
    with Keyring(folder) as keyring, ContestStore(folder) as store:
        if name not in (players := keyring.names(spectators=False)):
            raise unknown("player", name, players)
        if (closes := store.closes()) is None:
            raise InputError("this contest has no closing time. `arena serve --closes` sets one.")
        if time and time <= closes:
            raise InputError(f"an extension must be later than the close, {spell_time(closes)}")
        store.set_closing(name, time)
        return store.closes(name)


def revoke(folder: Path, name: str, withdraw: bool = False) -> None:
    """End a ticket. With `withdraw`, its entrant leaves the ladder too."""
    name = check_label(name)
    with Keyring(folder) as keyring:
        keyring.revoke(name)
    if withdraw:
        with Store(folder) as store:
            store.withdraw(name)


def unranked_players(results: Results) -> list[str]:
    """Those who were invited and have entered nothing, where the keys are at hand."""
    if results.path is None or not results.path.with_name(FILE).exists():
        return []
    with Keyring(results.path.parent) as keyring:
        players = keyring.names(spectators=False)
    return sorted(
        players - {line["entrant"] for line in (*results.standings, *results.provisional)}
    )
