"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator that applies several, listed in the order of the help."""

    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def assignments(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, Any]:
    """`NAME=VALUE` texts as a table."""
    from arena.inputs.convert import literal

    table = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}")
        table[name.strip().replace("-", "_")] = literal(value)
    return table


results = click.argument("results", type=click.Path(path_type=Path))
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
workers = click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Matches at once.  [default: one per core]",
)
host = click.option(
    "--host",
    type=click.Choice(["auto", "confined", "process", "inline"], case_sensitive=False),
    help="Where agents run. The default, auto, confines all but Arena's own.",
)
trust = click.option(
    "--trust",
    metavar="LABEL",
    multiple=True,
    help="Run this entrant unconfined, with the network and your environment.",
)
rules = together(
    click.option("--preset", metavar="NAME", help="A named set of rule values."),
    click.option(
        "--set",
        "rules",
        metavar="RULE=VALUE",
        multiple=True,
        callback=assignments,
        help="Set a rule. `arena list ARENA` shows them.",
    ),
)
hosting = together(
    host,
    click.option(
        "--built-ins/--no-built-ins",
        default=None,
        help="Whether submissions may import built-in agents.  [default: they may]",
    ),
    *(
        click.option(f"--{name}-time", type=float, metavar="SECONDS", help=f"The limit {text}.")
        for name, text in [
            ("move", "for one move"),
            ("match", "for all of a seat's moves in a match"),
            ("start", "for loading and start()"),
            ("practice", "for a learner's practice"),
        ]
    ),
    *(
        click.option(f"--{name}", metavar="SIZE", help=f"The limit {text}.  [default: {usual}]")
        for name, text, usual in [
            ("memory", "on a confined agent's memory", "2GiB"),
            ("scratch", "on the files that it writes", "128MiB"),
            ("submission-size", "on a packed submission", "32MiB"),
        ]
    ),
)
against = click.option(
    "--against",
    metavar="ENTRANT",
    multiple=True,
    help="An opponent that each entrant meets.  [default: the arena's field]",
)
seating = together(
    click.option("--seats", type=int, metavar="K", help="Seats in a match, the house's included."),
    click.option("--house", metavar="ENTRANT", multiple=True, help="An unranked opponent."),
)
seed = click.option("--seed", metavar="S", help="The master seed.  [default: 128 random bits]")
out = click.option("--out", metavar="RESULTS", help="[default: results/ARENA-TIME.db]")


def _axes(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    """`NAME=V1,V2,...` texts as a sweep's table."""
    from arena.inputs.convert import literal

    axes = {}
    for text in texts:
        name, _, values = (part.strip() for part in text.partition("="))
        if not values:
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}")
        if name in axes:
            raise click.BadParameter(f"{name} is given twice")
        whole = literal(values if values.startswith("[") else f"[{values}]")
        axes[name] = whole if isinstance(whole, list) else list(map(literal, values.split(",")))
    return axes


sweep = click.option(
    "--sweep",
    metavar="NAME=V1,V2,...",
    multiple=True,
    callback=_axes,
    help="Play at each value of a rule or a LABEL.parameter. Several make a grid.",
)


def trust_arena(command: Callable[..., None]) -> Callable[..., None]:
    """Add the option that loads an arena's code from the command's RESULTS."""

    @click.option(
        "--trust-arena",
        "trusts_arena",
        is_flag=True,
        help="Run the arena's code that the results hold, unconfined.",
    )
    @functools.wraps(command)
    def load_first(trusts_arena: bool, **given: Any) -> None:
        if trusts_arena:
            from arena_tournaments import trust_arena

            if given["results"] is None:
                raise click.UsageError("--trust-arena needs RESULTS.")
            trust_arena(given["results"])
        command(**given)

    return load_first


def ticket(required: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--ticket",
        metavar="T",
        envvar="ARENA_TICKET",
        show_envvar=True,
        required=required,
        help="What `arena invite` printed.",
    )


cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."
)


def ticket_or_results(ticket: str | None, results: Path | None) -> str | None:
    """The ticket, if that is what to read. Results that are named beat ARENA_TICKET."""
    source = click.get_current_context().get_parameter_source("ticket")
    if results and source is click.core.ParameterSource.COMMANDLINE:
        raise click.UsageError("Give RESULTS or --ticket, not both.")
    if not (results or ticket):
        raise click.UsageError("Give RESULTS or --ticket.")
    return None if results else ticket
