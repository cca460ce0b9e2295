"""The smallest pieces of a page: escaped text, an entrant's badge and a table."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.text import printable
from arena_tournaments.views.entrant_colours import Badge


@dataclass(frozen=True)
class Html:
    """Markup that this package made, and so may go into a page as it is."""

    markup: str
    scripted: bool = False
    """Whether it holds a replay, which needs the player's script."""

    def __html__(self) -> str:
        """Templates look for this method before they escape a value."""
        return self.markup


def escape(text: str) -> str:
    return html.escape(printable(text, keep="\n\t"))


def ink(badge: Badge | None) -> str:
    """The attribute that gives an element an entrant's colour, in the light and the dark theme."""
    if badge is None:
        return ""
    return f' style="color:light-dark({badge.colour()},{badge.colour(dark=True)})"'


def labelled(text: str, badge: Badge | None) -> str:
    """Text after its entrant's shape."""
    if badge is None:
        return escape(text)
    return f'<span class="badge" aria-hidden="true"{ink(badge)}>{badge.shape}</span>{escape(text)}'


def scrolling(markup: str) -> str:
    """A box that scrolls sideways if a screen is too narrow for what it holds."""
    return f'<div class="scroll">{markup}</div>'


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool]) -> str:
    """The cells are markup already. `right` says which columns hold figures."""

    def line(tag: str, row: Sequence[str]) -> str:
        cells = (
            f'<{tag} class="figure">{cell}</{tag}>' if flush else f"<{tag}>{cell}</{tag}>"
            for flush, cell in zip(right, row, strict=False)
        )
        return f"<tr>{''.join(cells)}</tr>\n"

    body = "".join(line("td", row) for row in rows)
    return scrolling(f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>")
