"""What a site says about its contest: the title, and the rules that every agent is told."""

import re
from dataclasses import dataclass
from pathlib import Path

from msgspec import json

from arena.catalogue.describe import describe
from arena.definition import TimeLimits
from arena.errors import InputError
from arena.inputs.rules import public_rules
from arena_tournaments.store.reader import Reader
from arena_tournaments.web.options import SiteOptions


@dataclass(frozen=True)
class About:
    title: str
    summary: str
    paragraphs: list[str]
    rules: list[tuple[str, str, str]]
    """Each public rule's name, value and description."""
    limits: TimeLimits


def read_about(results: Path, options: SiteOptions) -> About:
    """Without the arena nobody can tell which rules are hidden, and so none is shown."""
    with Reader(results) as reader:
        settings = reader.settings()
    terms = settings.conditions
    kind = "contest" if settings.kind == "server" else "tournament"
    title = options.title or f"The {terms.arena} {kind}"
    paragraphs = [text.strip() for text in re.split(r"\n\s*\n", options.about) if text.strip()]
    try:
        arena = terms.playable_arena()
    except InputError:
        return About(title, "", paragraphs, [], terms.limits)
    described = describe(arena)["rules"]
    rules = [
        (name, _text(value), described[name]["description"])
        for name, value in public_rules(arena, terms.rules).items()
    ]
    return About(title, arena.summary, paragraphs, rules, terms.limits)


def _text(value: object) -> str:
    if value is None:
        return "none"
    return value if isinstance(value, str) else json.format(json.encode(value), indent=0).decode()
