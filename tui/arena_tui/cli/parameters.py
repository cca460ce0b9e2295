"""Arguments and options that several commands share."""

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
    from arena.validation import literal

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
    *(
        click.option(f"--{name}-time", type=float, metavar="SECONDS", help=f"The limit {text}.")
        for name, text in [
            ("move", "for one move"),
            ("match", "for all of a seat's moves in a match"),
            ("start", "for loading and start()"),
            ("practice", "for a learner's practice"),
        ]
    ),
)
seating = together(
    click.option("--seats", type=int, metavar="K", help="Seats in a match, the house's included."),
    click.option("--house", metavar="ENTRANT", multiple=True, help="An unranked opponent."),
)
seed = click.option("--seed", metavar="S", help="The master seed.  [default: 128 random bits]")
out = click.option("--out", metavar="RESULTS", help="[default: results/ARENA-TIME.db]")
