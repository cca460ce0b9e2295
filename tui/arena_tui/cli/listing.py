"""The command that shows what is installed."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

from arena_tui.cli import options


@click.command("list")
@click.argument("arena", required=False)
@options.as_json
def list_(arena: str | None, as_json: bool) -> None:
    """Show the arenas, or one arena's agents, presets and rules."""
    from arena.catalogue.describe import describe, describe_all
    from arena.catalogue.registry import registry
    from arena.catalogue.unpackaged import find_arena
    from arena_tui.cli.output import print_json, remark, say

    document = describe(find_arena(arena), schemas=as_json) if arena else describe_all()
    for warning in registry().warnings:
        remark(warning)
    if as_json:
        print_json(document)
    else:
        say(_one_arena(document) if arena else _all_arenas(document))


def _all_arenas(document: dict[str, Any]) -> str:
    rows = []
    for arena in document["arenas"]:
        rows += [(arena["name"], arena["summary"]), ("", "agents: " + ", ".join(arena["agents"]))]
    return _section("Arenas", rows) + "\n`arena list ARENA` shows its agents, presets and rules."


def _one_arena(arena: dict[str, Any]) -> str:
    from msgspec import json

    def typed(value: Any) -> str:
        text = value if isinstance(value, str) else json.encode(value).decode()
        return text if len(text) <= 24 else text[:23] + "…"

    fewest, most = arena["seats"]
    times = ", ".join(f"{name} {seconds:g} s" for name, seconds in arena["time_limits"].items())
    defaults = [
        ("seats", f"{fewest} to {most}" if most > fewest else str(most)),
        ("format", f"{arena['format']}, {arena['seeds']} seeds"),
        ("field", " ".join(arena["field"])),
        ("time limits", times),
        ("forfeit", f"{arena['forfeit']:g}"),
    ]
    presets = [
        (name, " ".join(f"{rule}={typed(value)}" for rule, value in values.items()))
        for name, values in arena["presets"].items()
    ]
    rules = []
    for name, rule in arena["rules"].items():
        mark = " (hidden)" if rule["hidden"] else ""
        rules.append((f"{name}={typed(rule['default'])}", rule["description"] + mark))
    sections = [
        _section(f"{arena['name']}, version {arena['version']}: {arena['summary']}", defaults),
        _section("Agents", arena["agents"].items()),
    ]
    if presets:
        sections.append(_section("Presets", presets))
    sections.append(_section("Rules", rules))
    return "\n".join(sections).rstrip()


def _section(title: str, rows: Iterable[Sequence[str]]) -> str:
    formatter = click.HelpFormatter(max_width=120)
    with formatter.indentation():
        formatter.write_dl([(name, text) for name, text in rows] or [("none", "")])
    return f"{title}\n{formatter.getvalue()}"
