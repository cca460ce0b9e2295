"""Text, scenes and replays as one HTML page. It loads nothing, and escapes all text."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import resources

from arena.scene import Part, Scene
from arena_tournaments.report.markup import Html, escape
from arena_tournaments.report.scenes import scene_html
from arena_tournaments.views.entrant_colours import Badges

OPENING = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
style-src 'unsafe-inline'; img-src data:"""
"""How every such page begins, in every release."""


@dataclass(frozen=True)
class Code:
    """Text whose lines and spaces matter, such as a command or a log."""

    text: str


Block = str | Code | Html | Part | Scene
"""A string is a paragraph. The parts of a scene stand side by side where there is room."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def asset(name: str) -> str:
    """The text of `style.css` or `replay.js`."""
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def page(
    title: str, sections: Iterable[Section], subtitle: str = "", labels: Sequence[str] = ()
) -> str:
    """A whole document. A line or a row that is named after one of `labels` gets its badge.

    Its policy lets one script run, the player's, and only a page with a replay has that.
    """
    badges, script = Badges(labels), asset("replay.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    body, scripted = [], False
    for section in sections:
        blocks = [_block(block, badges) for block in section.blocks]
        scripted = scripted or any(block.scripted for block in blocks)
        content = "\n".join(block.markup for block in blocks)
        body.append(f"<section><h2>{escape(section.title)}</h2>\n{content}</section>\n")
    if scripted:
        body.append(f"<script>{script}</script>\n")
    return f"""{OPENING}; script-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{asset("style.css")}</style></head>
<body class="report"><header><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>
{"".join(body)}</body></html>
"""


def _block(block: Block, badges: Badges) -> Html:
    if isinstance(block, str):
        return Html(f"<p>{escape(block)}</p>")
    if isinstance(block, Code):
        return Html(f"<pre>{escape(block.text)}</pre>")
    if isinstance(block, Html):
        return block
    return scene_html(block if isinstance(block, list) else [block], badges)
