"""Commands for whoever writes an agent."""

import sys
from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options


@click.command()
@click.argument("arena")
@click.argument("file", type=click.Path(path_type=Path))
def new(arena: str, file: Path) -> None:
    """Write a short working agent to start from.

    The suffix of FILE picks the language: .py, .js, .java, .c, .cpp or .rs.
    """
    from arena.catalogue.starters import starter_source
    from arena.catalogue.unpackaged import find_arena
    from arena.errors import InputError
    from arena_tui.cli.output import command, say

    source = starter_source(find_arena(arena), file)
    try:
        if not file.parent.exists():
            file.parent.mkdir(parents=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(source)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    say(f"Wrote {file}. Try it with: {command('run', arena, file)}")


@click.command()
@click.argument("results", metavar="[RESULTS]")
@click.argument("match", required=False, metavar="MATCH")
@click.argument("entrant", required=False)
@options.ticket()
@options.host
@options.trust
@options.trust_arena
def debug(
    results: str,
    match: str | None,
    entrant: str | None,
    ticket: str | None,
    host: Any,
    trust: tuple[str, ...],
) -> None:
    """Rerun one agent on what it saw in a match.

    MATCH is the start of a match's id. With --host inline, a crash opens Python's debugger there.
    With a ticket in place of RESULTS, your own agent runs on this machine, or else ENTRANT does.
    """
    import pdb

    from arena.errors import unknown
    from arena.hosting.hosts import Hosts
    from arena.match.debug import debug as run_again
    from arena.match.debug import seat_to_debug
    from arena_tournaments.store.reader import Reader
    from arena_tui.cli.output import say

    if not (entrant or ticket):
        raise click.UsageError("Give RESULTS, MATCH and ENTRANT, or MATCH and --ticket.")
    ticket = options.ticket_or_results(ticket, Path(results) if entrant else None)
    with Hosts(trust) as hosts:
        if ticket:
            from arena_tournaments.client.connection import Client

            match, entrant = results, match  # RESULTS has been left out
            with Client(ticket) as client:
                told, again = client.rerun(match, entrant, hosts, host or "auto")
            match = told.match
            if not again.result.fault and (then := told.result.fault):
                say(f"On the server, whose game also checks actions: {then.reason} ({then.kind})")
        else:
            assert match is not None
            assert entrant is not None
            with Reader(results) as reader:
                record = reader.record(reader.find(match))
                if (seat := seat_to_debug(record, entrant)) is None:
                    labels = {seat.label for seat in record.seats}
                    raise unknown("entrant of this match", entrant, labels)
                again = run_again(record, seat, hosts, reader.blob, host or "auto")
            match = record.id
        where, fault = f"{again.result.label}, match {match}", again.result.fault
        if again.result.log:
            say(again.result.log.rstrip("\n"))
        if again.change:
            say(f"{where}, {again.change}")
        say(f"{where}, {fault.reason} ({fault.kind})" if fault else f"{where}: no fault")
        if again.crash and sys.stdin.isatty():
            pdb.post_mortem(again.crash.__traceback__)
