"""Whatever a plugin can implement is in the manual, and every hook is in the example."""

import re
from pathlib import Path

import pytest

from arena import Arena, Game, hooks

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "writing-an-arena.md").read_text(encoding="utf-8")
HOOKS = {name for name, value in vars(hooks).items() if hasattr(value, "arena_spec")}


def members(kind):
    return {name for name in (*vars(kind), *kind.__annotations__) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("heading", "names"),
    [("Hooks", HOOKS), ("The game", members(Game)), ("The arena", members(Arena))],
)
def test_the_table_has_a_row_for_each_and_for_nothing_else(heading, names):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"(?<!\S)`(\w+)", first_cells)) == names


def test_the_example_implements_every_hook():
    source = (ROOT / "examples/arena-nim/arena_nim/__init__.py").read_text(encoding="utf-8")
    assert set(re.findall(r"@hookimpl\ndef (\w+)", source)) == HOOKS
