"""The colours of a theme, and of the entrants in it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rich.color import Color, blend_rgb

from arena_tournaments.views.entrant_colours import Badge, Badges


class CellStyle(NamedTuple):
    """This is how a cell looks. None leaves a colour to whatever the cell had."""

    colour: str | None = None
    bold: bool = False
    ground: str | None = None


@dataclass(frozen=True)
class Palette:
    dark: bool
    paper: str
    band: str
    """This colour lies behind the top and bottom lines."""
    text: str
    faint: str
    rule: str
    accent: str
    alert: str


DARK = Palette(True, "#10141c", "#1f2736", "#e8ecf3", "#94a0b4", "#465268", "#5cb0ff", "#ff6b6b")
LIGHT = Palette(False, "#ffffff", "#e6ebf3", "#1c2330", "#5f6a7c", "#b3bccb", "#0b66c3", "#c81e3a")


@dataclass(frozen=True)
class Theme:
    palette: Palette = DARK
    badges: Badges = field(default_factory=Badges)

    @property
    def faint(self) -> CellStyle:
        return CellStyle(self.palette.faint)

    @property
    def rule(self) -> CellStyle:
        return CellStyle(self.palette.rule)

    @property
    def accent(self) -> CellStyle:
        return CellStyle(self.palette.accent, bold=True)

    @property
    def alert(self) -> CellStyle:
        return CellStyle(self.palette.alert, bold=True)

    def of(self, badge: Badge | None) -> CellStyle:
        return CellStyle(badge.colour(self.palette.dark) if badge else None, bold=True)

    def toned(self, seat: int | None, tone: str) -> CellStyle:
        """Give the style of a mark, a node or a path."""
        own = self.of(self.badges.seated(seat))
        if tone == "alert":
            return (
                self.alert._replace(ground=self.shade(0.6, self.palette.alert))
                if own.colour
                else self.alert
            )
        if tone == "faint":
            return own._replace(bold=False) if own.colour else self.faint
        return own

    def shade(self, depth: float, colour: str | None = None) -> str:
        """Give a background, from the paper at 0 to the deepest that text can be read on at 1."""
        return _blend(self.palette.paper, colour or self.palette.accent, round(depth * 0.48, 2))

    def named(self, label: str) -> tuple[str, CellStyle]:
        """Put an entrant's label after its shape and in its colour. Other text stays plain."""
        badge = self.badges.named(label)
        return (f"{badge.shape} {label}", self.of(badge)) if badge else (label, CellStyle())


@lru_cache(maxsize=4096)
def _blend(under: str, over: str, share: float) -> str:
    return blend_rgb(
        Color.parse(under).get_truecolor(), Color.parse(over).get_truecolor(), share
    ).hex
