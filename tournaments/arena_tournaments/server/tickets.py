"""Giving out tickets, and taking them back."""

from pathlib import Path

from arena.entrants.entrant import check_label
from arena.errors import InputError
from arena_protocols.tickets import Ticket
from arena_tournaments.results import Results
from arena_tournaments.server.keys import FILE, Holder, Keyring
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store


def invite(folder: Path, name: str, spectator: bool = False) -> Ticket:
    """A new ticket, which works at once."""
    name = check_label(name)
    with Keyring(folder) as keyring, Reader(folder) as reader:
        own = {each.label for each in reader.entrants().values()} - keyring.names()
        if name in own:
            raise InputError(f"{name} is one of the server's own entrants. Choose another name.")
        return keyring.invite(Holder(name, spectator))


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
