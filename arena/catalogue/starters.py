"""The source that `arena new` writes.

Each language other than Python has one template, which plays any arena whose actions have a fixed
form. Another arena replaces the template's `act` part with `starters/act.SUFFIX` in its package.
"""

import re
from pathlib import Path
from typing import Any

from arena.catalogue.locations import location
from arena.definition import Arena
from arena.errors import InputError
from arena.inputs.rules import resolve_rules, typed_rules

SUFFIXES = (".py", ".js", ".java", ".c", ".cpp", ".rs")

_TEMPLATES = Path(__file__).with_name("templates")
_ACT = re.compile(r"^ *// <act>\n(.*?)^ *// </act>\n", re.MULTILINE | re.DOTALL)


def starter_source(arena: Arena[Any], file: Path) -> str:
    """Give a short working agent for a file of this name, whose suffix picks the language."""
    if file.suffix not in SUFFIXES:
        raise InputError(
            f"an agent's file ends in .py, as in {file.stem or 'mine'}.py, or for another language "
            f"in one of {', '.join(SUFFIXES[1:])}"
        )
    source = arena.starter() if file.suffix == ".py" else _program(arena, file.suffix)
    if source is None:
        raise InputError(
            f"{arena.name} has no agent to start from: its package holds no starter.py"
        )
    # The name stands in a docstring or a comment, which an odd one could end.
    name = file.name if file.stem.replace("-", "_").isidentifier() else "FILE"
    return source.replace("THIS_FILE", name).replace("THIS_ARENA", arena.name)


def _program(arena: Arena[Any], suffix: str) -> str:
    template = (_TEMPLATES / f"agent{suffix}").read_text(encoding="utf-8")
    package = location(type(arena).__module__.partition(".")[0])
    if package and (own := package / "starters" / f"act{suffix}").is_file():
        return _ACT.sub(lambda part: own.read_text(encoding="utf-8"), template)
    rules = typed_rules(arena, resolve_rules(arena, brief=True))
    if getattr(arena.game(rules, arena.seat_range(rules)[0], 0), "choices", None) is None:
        raise InputError(
            f"{arena.name} has no {suffix} agent to start from, since its actions have no fixed "
            f"form. A program can still play it: `arena list {arena.name} --json` has the schemas."
        )
    return _ACT.sub(r"\1", template)
