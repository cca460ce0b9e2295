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
@options.results
@click.argument("match")
@click.argument("entrant")
@options.host
@options.trust
@options.trust_arena
def debug(results: Path, match: str, entrant: str, host: Any, trust: tuple[str, ...]) -> None:
    """Rerun one agent on what it saw in a match.

    MATCH is the start of a match's id. With --host inline, a crash opens Python's debugger there.
    """
    import pdb

    from arena.errors import unknown
    from arena.hosting.hosts import Hosts
    from arena.match.debug import debug as run_again
    from arena_tournaments.store.reader import Reader
    from arena_tui.cli.output import say

    with Reader(results) as reader, Hosts(trust) as hosts:
        record = reader.record(reader.find(match))
        seats = [index for index, seat in enumerate(record.seats) if seat.label == entrant]
        if not seats:
            raise unknown("entrant of this match", entrant, {seat.label for seat in record.seats})
        seat = next((index for index in seats if record.seats[index].fault), seats[0])
        again = run_again(record, seat, hosts, reader.blob, host or "auto")
        where, fault = f"{entrant}, match {record.id}", again.result.fault
        if again.result.log:
            say(again.result.log.rstrip("\n"))
        if again.change:
            say(f"{where}, {again.change}")
        say(f"{where}, {fault.reason} ({fault.kind})" if fault else f"{where}: no fault")
        if again.crash and sys.stdin.isatty():
            pdb.post_mortem(again.crash.__traceback__)
